//! The reductions and pruners that a search can be told to do without, to see what each is worth.

use crate::error::Error;

/// Stands between the name of a strategy and that of each shortcut that it is to do without.
pub(super) const WITHOUT: &str = "/no-";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shortcut {
    LikeParts,
    Symmetry,
    Walks,
    Tracks,
    DeadCells,
}

impl Shortcut {
    const ALL: [Self; 5] =
        [Self::LikeParts, Self::Symmetry, Self::Walks, Self::Tracks, Self::DeadCells];

    pub fn name(self) -> &'static str {
        match self {
            Self::LikeParts => "like-parts",
            Self::Symmetry => "symmetry",
            Self::Walks => "walks",
            Self::Tracks => "tracks",
            Self::DeadCells => "dead-cells",
        }
    }

    pub fn check_name(name: &str) -> Result<(), Error> {
        let names = Self::ALL.map(Self::name);
        names.contains(&name).then_some(()).ok_or_else(|| Error::unknown("shortcut", name, names))
    }
}
