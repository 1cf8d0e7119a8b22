//! What the `choose`, `rule` and `clues` lines of a pencil puzzle say.

use super::{Condition, Contents, Kind, KindSet, Located, MarkSet, RegionExpr};

/// The move that puts back what a cell had at the start.
pub(crate) const ERASE: &str = "erase";
/// The largest number in the clue of a row, a column or a zone.
pub(crate) const MAX_CLUE: i64 = 1_000_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Pencil {
    pub choices: Vec<Located<Choose>>,
    /// The `rule` lines. None can fault.
    pub constraints: Vec<Located<Condition>>,
    pub clues: Vec<ClueKinds>,
    /// Marks that are clues where a level shows them.
    pub clue_marks: MarkSet,
}

impl Pencil {
    /// Whether some `choose` line offers a piece.
    pub fn offers(&self, kind: Kind) -> bool {
        self.choices.iter().any(|line| line.item.options.kinds.contains(kind))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Choose {
    /// A `Start`, less the cells of the lines above.
    pub cells: RegionExpr,
    pub options: Contents,
    /// Whether a cell may also stay as it is.
    pub may_keep: bool,
}

/// Pieces that are clues where a level shows them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ClueKinds {
    pub kinds: KindSet,
    /// What a cell has without its clue.
    pub ground: Option<Kind>,
}
