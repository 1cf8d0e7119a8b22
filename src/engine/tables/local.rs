//! Regions that can be tested one cell at a time.

use crate::engine::reference::Scope;
use crate::engine::scenery::Scenery;
use crate::engine::{Setting, State};
use crate::grid::{CellId, Region};
use crate::rules::{Contents, Kind, MarkId, MarkSet, RegionExpr, SetOp};

/// A region for which what is on a cell decides whether the cell is in it.
pub(super) enum Local<'a> {
    Cells(Region),
    Holding(Contents),
    Marked(MarkId),
    Placed(&'a State),
    Combine(SetOp, Box<Local<'a>>, Box<Local<'a>>),
}

impl<'a> Local<'a> {
    /// `scope` gives the bindings, and any state for reading the scenery from.
    pub fn new(
        region: &RegionExpr,
        setting: &'a Setting,
        scenery: &Scenery,
        scope: Scope<'_>,
    ) -> Option<Self> {
        Some(match region {
            _ if scenery.is_constant(region) => Self::Cells(scope.region(region)),
            RegionExpr::Kinds(kinds) => Self::Holding(Contents::of(*kinds)),
            RegionExpr::Empty => Self::Holding(Contents::EMPTY),
            RegionExpr::Mark(mark) => Self::Marked(*mark),
            RegionExpr::Placed => Self::Placed(setting.goal_picture.as_ref()?),
            RegionExpr::Combine(operator, a, b) => {
                let lower = |part| Self::new(part, setting, scenery, scope).map(Box::new);
                Self::Combine(*operator, lower(a)?, lower(b)?)
            }
            _ => return None,
        })
    }

    pub fn holds(&self, cell: CellId, content: Option<Kind>, marks: MarkSet) -> bool {
        match self {
            Self::Cells(cells) => cells.contains(cell),
            Self::Holding(contents) => contents.contains(content),
            Self::Marked(mark) => marks.contains(*mark),
            Self::Placed(goal) => {
                let wanted = goal.tile(cell);
                (wanted.kind, wanted.marks) == (content, marks)
            }
            Self::Combine(operator, a, b) => {
                let holds = |part: &Self| u64::from(part.holds(cell, content, marks));
                operator.apply(holds(a), holds(b)) == 1
            }
        }
    }

    pub fn reads_content(&self) -> bool {
        match self {
            Self::Cells(_) | Self::Marked(_) => false,
            Self::Holding(_) | Self::Placed(_) => true,
            Self::Combine(_, a, b) => a.reads_content() || b.reads_content(),
        }
    }

    /// Whether it looks at a mark that can change.
    pub fn reads(&self, mark: MarkId) -> bool {
        match self {
            Self::Cells(_) | Self::Holding(_) => false,
            Self::Marked(own) => *own == mark,
            Self::Placed(_) => true,
            Self::Combine(_, a, b) => a.reads(mark) || b.reads(mark),
        }
    }
}
