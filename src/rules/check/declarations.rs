//! The declarations that make up the vocabulary: pieces, bodies, marks, legends and counters.

use super::scope::Symbol;
use super::{Checked, Checker};
use crate::rules::syntax::{self, Glyphs, Span, Spanned, Word};
use crate::rules::{
    Counter, CounterId, Form, Kind, KindSet, Label, MAX_KINDS, MAX_MARKS, Mark, MarkId, MarkSet,
    Meaning, Piece, Tile,
};
use crate::source::Diagnostic;

const DEFAULT_RANGE: (i64, i64) = (0, i32::MAX as i64);

fn showing(kind: Kind, label: Label) -> Meaning {
    Meaning::Cell(Tile { kind: Some(kind), label, marks: MarkSet::default() })
}

impl<'a> Checker<'a> {
    pub(super) fn declare_piece(
        &mut self,
        name: Word<'a>,
        ranges: &[Spanned<Glyphs>],
    ) -> Checked<()> {
        let glyphs = self.spell_out(ranges)?;
        self.make_room(glyphs.len().max(1), ranges.last().map_or(name.span, |last| last.span))?;
        if glyphs.len() <= 1 {
            let kind = self.add_kind(name, Form::Single, &glyphs)?;
            return self.declare(name, Symbol::Piece(kind));
        }
        let members = glyphs.chunks(1).map(|glyph| self.add_kind(name, Form::FamilyMember, glyph));
        let family: KindSet = members.collect::<Checked<_>>()?;
        self.declare(name, Symbol::Family(family))
    }

    pub(super) fn declare_body(
        &mut self,
        name: Word<'a>,
        ranges: &[Spanned<Glyphs>],
    ) -> Checked<()> {
        self.make_room(1, name.span)?;
        let kind = self.add_kind(name, Form::Body, &self.spell_out(ranges)?)?;
        self.declare(name, Symbol::Body(kind))
    }

    fn make_room(&self, kinds: usize, span: Span) -> Checked<()> {
        if self.rules.vocabulary.pieces.len() + kinds <= MAX_KINDS {
            return Ok(());
        }
        Err(self
            .error(
                span,
                format!("the rules have more than the limit of {MAX_KINDS} kinds of piece"),
            )
            .with_help("each glyph of a `piece` is a kind; `legend` gives a kind another glyph"))
    }

    fn add_kind(&mut self, name: Word, form: Form, glyphs: &[Spanned<String>]) -> Checked<Kind> {
        let kind = Kind(self.rules.vocabulary.pieces.len() as u8);
        for (label, glyph) in glyphs.iter().enumerate() {
            self.define_glyph(glyph, showing(kind, Label(label as u16)))?;
        }
        self.rules.vocabulary.pieces.push(Piece {
            name: name.text.to_owned(),
            form,
            glyphs: glyphs.iter().map(|glyph| glyph.item.clone()).collect(),
            style: None,
            origin: name.span.origin(),
        });
        Ok(kind)
    }

    pub(super) fn declare_mark(
        &mut self,
        name: Word<'a>,
        ranges: &[Spanned<Glyphs>],
    ) -> Checked<()> {
        let mark = MarkId(self.rules.vocabulary.marks.len());
        if mark.0 == MAX_MARKS {
            return Err(self
                .error(
                    name.span,
                    format!("the rules have more than the limit of {MAX_MARKS} marks"),
                )
                .with_help("what never shares a cell with a piece can be a piece"));
        }
        self.declare(name, Symbol::Mark(mark))?;
        self.rules.vocabulary.marks.push(Mark { name: name.text.to_owned(), style: None });
        let tile = Tile { marks: MarkSet::from_iter([mark]), ..Tile::default() };
        self.define_glyphs(ranges, Meaning::Cell(tile))
    }

    pub(super) fn declare_legend(
        &mut self,
        glyph: &Spanned<String>,
        parts: &[Word],
    ) -> Checked<()> {
        let mut tile = Tile::default();
        let mut occupant = None;
        for &part in parts {
            match self.scope.get(part) {
                Some(&Symbol::Mark(mark)) => {
                    tile.marks = tile.marks.with(mark);
                    continue;
                }
                Some(&Symbol::Piece(kind)) => tile.kind = Some(kind),
                None if part.text == "empty" => {}
                _ => {
                    let help = "a legend joins at most one single piece with any marks";
                    return Err(self.misused(part, "a single piece or a mark", help));
                }
            }
            if let Some(first) = occupant.replace(part.text) {
                let cause = format!("a cell cannot be both `{first}` and `{}`", part.text);
                return Err(self
                    .error(part.span, cause)
                    .with_help("a cell holds at most one piece; declare one of them as a `mark`"));
            }
        }
        self.define_glyph(glyph, Meaning::Cell(tile))
    }

    pub(super) fn declare_counter(&mut self, counter: &syntax::Counter<'a>) -> Checked<()> {
        let (low, high) = counter.range.as_ref().map_or(DEFAULT_RANGE, |range| range.item);
        if let Some(range) = counter.range.as_ref().filter(|_| low > high) {
            return Err(self.backwards(range.span));
        }
        let range = low..=high;
        if let Some(start) = counter.start.as_ref().filter(|start| !range.contains(&start.item)) {
            let cause = format!("the start {} is outside the range {low}..{high}", start.item);
            return Err(self
                .error(start.span, cause)
                .with_help("write `counter NAME LOW..HIGH = START`, with START in the range"));
        }
        let id = CounterId(self.rules.vocabulary.counters.len());
        self.declare(counter.name, Symbol::Counter(id))?;
        let start = counter.start.as_ref().map_or(low, |start| start.item);
        let name = counter.name.text.to_owned();
        self.rules.vocabulary.counters.push(Counter { name, range, start });
        Ok(())
    }

    pub(super) fn backwards(&self, range: Span) -> Diagnostic {
        self.error(range, "this range runs backwards").with_help("write the lower end first")
    }
}
