//! What can be written in a cell, and the moves that write it.

use crate::engine::core::Symbol;
use crate::engine::{Board, Choice, Move, Setting, State};
use crate::grid::{Cell, CellId};
use crate::rules::{ERASE, Form, Kind};

/// Something that can be written in a cell of a pencil puzzle.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// The piece's glyph, or else its name. `None` takes the entry back, or empties the cell.
    pub glyph: Option<String>,
    /// The move that writes it.
    pub played: Move,
}

impl Setting {
    /// The move that puts a piece, or none, on a cell.
    pub(crate) fn entry(&self, cell: CellId, piece: Option<Kind>) -> Move {
        let (at, vocabulary) = (Choice::Cell(self.grid.cell(cell)), self.vocabulary());
        match piece.map(|kind| (kind, vocabulary.piece(kind))) {
            _ if piece == self.start.piece(cell) => Move::new(ERASE, [at]),
            None => Move::new("empty", [at]),
            Some((kind, piece)) if piece.form == Form::FamilyMember => {
                Move::new(&piece.name, [at, Choice::Piece(vocabulary.spelling(kind).to_owned())])
            }
            Some((_, piece)) => Move::new(&piece.name, [at]),
        }
    }
}

impl Board {
    /// What else a cell of a pencil puzzle can be given, starting with what comes after its present
    /// contents. So a front end goes round all of them by playing the first again and again.
    pub fn entries(&self, cell: Cell) -> Vec<Entry> {
        let setting = self.setting();
        let Some(id) = setting.grid.id(cell) else { return Vec::new() };
        let [first, now] = [&setting.start, self.state()].map(|of| Symbol::of_piece(of.piece(id)));
        let mut others: Vec<_> =
            ((setting.domains()[id.index()] | first.into()) - now.into()).iter().collect();
        others.sort_by_key(|&symbol| symbol < now);
        let entry = |symbol: Symbol| {
            let piece =
                symbol.piece().filter(|_| symbol != first).map(|of| setting.vocabulary().piece(of));
            let glyph = piece.map(|piece| piece.glyphs.first().unwrap_or(&piece.name).clone());
            Entry { glyph, played: setting.entry(id, symbol.piece()) }
        };
        others.into_iter().map(entry).collect()
    }

    /// The cells that hold different pieces on two boards of one level.
    pub(crate) fn differences(&self, other: &Self) -> Vec<Cell> {
        self.entries_to(other.state()).iter().flat_map(Move::cells).collect()
    }

    /// The entries that lead from this board to a state, in reading order.
    pub(crate) fn entries_to(&self, end: &State) -> Vec<Move> {
        let differing = self
            .setting()
            .grid
            .cells()
            .iter()
            .filter(|&at| self.state().piece(at) != end.piece(at));
        differing.map(|at| self.setting().entry(at, end.piece(at))).collect()
    }
}
