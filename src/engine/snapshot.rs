//! A board as plain numbers, for arrays and for sending to another process.

use super::{Board, BodyTag, Puzzle, State};
use crate::error::Error;
use crate::grid::CellId;
use crate::rules::{Form, Kind, Label, Rules};
use crate::source::Diagnostic;

/// All that moves can change on a [`Board`]. Lists by position run row by row over
/// [`Puzzle::height`] times [`Puzzle::width`], and have nothing where the board has no cell.
///
/// ```
/// use gridrule::{Puzzle, Rules};
///
/// let rules = Rules::builtin("sokoban")?;
/// let puzzle = Puzzle::new(rules.level("#@ $ .#")?)?;
/// let board = puzzle.start().play(&"walk r1c2 r1c3".parse()?)?;
/// let snapshot = board.snapshot();
/// assert_eq!(rules.piece_names()[usize::from(snapshot.pieces[2]) - 1], "man");
/// assert_eq!(puzzle.restore(&snapshot)?, board);
/// # Ok::<(), gridrule::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snapshot {
    /// By position: 0 for no piece, or else its place in [`Rules::piece_names`], counted from 1.
    pub pieces: Vec<u8>,
    /// By position: a bit for each of [`Rules::mark_names`], from the lowest.
    pub marks: Vec<u32>,
    /// By position: for a part of a body, the body's first position and which of its declaration's
    /// glyphs draws it.
    pub bodies: Vec<Option<(usize, u16)>>,
    /// In the order of [`Board::counters`].
    pub counters: Vec<i64>,
}

impl Rules {
    /// A name for each distinct piece, in the order declared. That of a family's member has its
    /// glyph, or else its number in the family: `tile[7]`.
    pub fn piece_names(&self) -> Vec<String> {
        let pieces = &self.definition().vocabulary.pieces;
        let names = pieces.iter().enumerate().map(|(at, piece)| {
            let number = || pieces[..=at].iter().filter(|other| other.name == piece.name).count();
            match (piece.form, piece.glyphs.first()) {
                (Form::FamilyMember, Some(glyph)) => format!("{}[{glyph}]", piece.name),
                (Form::FamilyMember, None) => format!("{}[{}]", piece.name, number()),
                (Form::Single | Form::Body, _) => piece.name.clone(),
            }
        });
        names.collect()
    }

    /// The names of the marks, in the order declared, as [`Board::marks`] gives them.
    pub fn mark_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.definition().vocabulary.marks.iter().map(|mark| mark.name.as_str())
    }
}

impl Board {
    /// The board as plain numbers, which [`Puzzle::restore`] reads back.
    pub fn snapshot(&self) -> Snapshot {
        let state = self.state();
        let positions = (0..state.pieces.len()).map(CellId::new);
        let marks = |at| state.tile(at).marks.iter().map(|mark| 1 << mark.0).sum::<u32>();
        let body = |at| state.body(at).map(|body| (body.first.index(), body.label.0));
        Snapshot {
            pieces: state.pieces.iter().map(|piece| piece.map_or(0, |kind| kind.0 + 1)).collect(),
            marks: positions.clone().map(marks).collect(),
            bodies: positions.map(body).collect(),
            counters: state.counters.clone(),
        }
    }
}

impl Puzzle {
    /// The board of which this is the [`Board::snapshot`].
    ///
    /// # Errors
    /// [`Error::Level`] if the numbers do not fit this level's cells, or the rules' declarations.
    /// Whether play can reach the board is not checked.
    pub fn restore(&self, snapshot: &Snapshot) -> Result<Board, Error> {
        let board = self.state_of(snapshot).map(|state| Board::new(self.clone(), state));
        // Whatever is off the board, or beyond the declared marks, fails to come back.
        board.filter(|board| board.snapshot() == *snapshot).ok_or_else(|| {
            Error::Level(Diagnostic::error("this is no snapshot of a board of this level"))
        })
    }

    fn state_of(&self, snapshot: &Snapshot) -> Option<State> {
        let (grid, vocabulary) = (&self.setting().grid, self.setting().vocabulary());
        let mut state = self.setting().start.clone();
        for cell in grid.cells().iter() {
            let at = cell.index();
            let kind = snapshot.pieces.get(at)?.checked_sub(1).map(Kind);
            let piece = match kind {
                Some(kind) => Some(vocabulary.pieces.get(kind.index())?),
                None => None,
            };
            let body = match piece.filter(|piece| piece.form == Form::Body) {
                Some(piece) => {
                    let (first, label) = (*snapshot.bodies.get(at)?)?;
                    let fits = first <= at
                        && snapshot.bodies[first] == snapshot.bodies[at]
                        && snapshot.pieces[first] == snapshot.pieces[at]
                        && usize::from(label) < piece.glyphs.len().max(1);
                    Some(fits.then(|| BodyTag { first: CellId::new(first), label: Label(label) })?)
                }
                None => None,
            };
            state.put_part(cell, kind, body);
            let bits = *snapshot.marks.get(at)?;
            for (mark, cells) in state.marks.iter_mut().enumerate() {
                cells.set(cell, bits >> mark & 1 == 1);
            }
        }
        for (at, counter) in vocabulary.counters.iter().enumerate() {
            state.counters[at] =
                *snapshot.counters.get(at).filter(|n| counter.range.contains(n))?;
        }
        Some(state)
    }
}
