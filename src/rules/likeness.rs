//! Whether two rules files describe one puzzle in different words.

mod outline;
mod pairing;

use self::outline::Outline;
use super::{Definition, Form, Rules};
use crate::hash::Map;

/// What some rules call the things that a model calls by other names. See [`Rules::likeness`].
///
/// Each method takes the model's word, and gives `None` if the model has no such word.
#[derive(Clone, Debug)]
pub struct Likeness {
    moves: Dictionary,
    pieces: Dictionary,
    members: Dictionary,
    marks: Dictionary,
    counters: Dictionary,
}

#[derive(Clone, Debug)]
struct Dictionary(Map<String, String>);

impl Dictionary {
    fn new<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        Self(pairs.map(|(model, own)| (model.to_owned(), own.to_owned())).collect())
    }

    fn get(&self, word: &str) -> Option<&str> {
        self.0.get(word).map(String::as_str)
    }
}

impl Likeness {
    /// The name of the move that the model calls `name`.
    pub fn move_name(&self, name: &str) -> Option<&str> {
        self.moves.get(name)
    }

    /// The name of the piece, family or body that the model calls `name`.
    pub fn piece_name(&self, name: &str) -> Option<&str> {
        self.pieces.get(name)
    }

    /// The glyph of the member of a family that the model draws as `glyph`.
    pub fn member_glyph(&self, glyph: &str) -> Option<&str> {
        self.members.get(glyph)
    }

    /// The name of the mark that the model calls `name`.
    pub fn mark_name(&self, name: &str) -> Option<&str> {
        self.marks.get(name)
    }

    /// The name of the counter that the model calls `name`.
    pub fn counter_name(&self, name: &str) -> Option<&str> {
        self.counters.get(name)
    }

    fn between(model: &Definition, own: &Definition) -> Option<Self> {
        if declaration_counts(model) != declaration_counts(own) {
            return None;
        }
        let pairing = pairing::find(&Outline::of(model), &Outline::of(own))?;
        let (from, to) = (&model.vocabulary, &own.vocabulary);
        let (first_mark, first_counter) = outline::first_symbols(from);
        let partners = |first: usize| pairing.symbols[first..].iter().map(move |at| at - first);
        let moves = model.moves.iter().zip(pairing.sentences.iter().map(|&at| &own.moves[at]));
        let pieces = || from.pieces.iter().zip(partners(0)).map(|(a, at)| (a, &to.pieces[at]));
        let members = pieces().filter(|(piece, _)| piece.form == Form::FamilyMember);
        let glyphs = members.flat_map(|(a, b)| a.glyphs.iter().zip(&b.glyphs));
        let marks = from.marks.iter().zip(partners(first_mark));
        let counters = from.counters.iter().zip(partners(first_counter));
        Some(Self {
            moves: Dictionary::new(moves.map(|(a, b)| (&*a.name, &*b.name))),
            pieces: Dictionary::new(pieces().map(|(a, b)| (&*a.name, &*b.name))),
            members: Dictionary::new(glyphs.map(|(a, b)| (&**a, &**b))),
            marks: Dictionary::new(marks.map(|(a, at)| (&*a.name, &*to.marks[at].name))),
            counters: Dictionary::new(counters.map(|(a, at)| (&*a.name, &*to.counters[at].name))),
        })
    }
}

fn declaration_counts(rules: &Definition) -> [usize; 4] {
    let words = &rules.vocabulary;
    [rules.moves.len(), words.pieces.len(), words.marks.len(), words.counters.len()]
}

impl Rules {
    /// Whether these are the rules of `model` in other words, and if so, in which words.
    ///
    /// These may differ: the title, names, glyphs, the layout, `let`s, styles, heuristics, `levels`
    /// lines, levels, and the order of declarations. These may not: the grid, the families and
    /// bodies, the ranges and starts of counters, the steps, cost and chain of each move, `after`,
    /// the goal and the objective. Expressions are compared as written, so `a == b` is unlike
    /// `b == a`.
    ///
    /// `Some` is a proof. The work is bounded, so rules with hundreds of declarations that are
    /// nearly but not quite interchangeable may give `None` although they are alike.
    ///
    /// ```
    /// use gridrule::Rules;
    ///
    /// let marbles = Rules::parse(
    ///     r#"
    /// piece marble "o"
    /// empty "-"
    /// move hop: [marble marble empty] -> [empty empty marble]
    /// move roll: [marble empty] -> [empty marble]
    /// goal count(marble) == 1
    /// "#,
    /// )?;
    /// let likeness = marbles.likeness(&Rules::builtin("gameball")?).expect("the same game");
    /// assert_eq!(likeness.move_name("jump"), Some("hop"));
    /// assert_eq!(likeness.piece_name("ball"), Some("marble"));
    /// assert!(marbles.likeness(&Rules::builtin("peg-solitaire")?).is_none());
    /// # Ok::<(), gridrule::Error>(())
    /// ```
    pub fn likeness(&self, model: &Rules) -> Option<Likeness> {
        Likeness::between(model.definition(), self.definition())
    }
}
