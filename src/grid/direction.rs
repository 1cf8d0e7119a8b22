//! The eight directions, and sets of them.

use std::fmt;
use std::ops::BitOr;

/// A step to a neighbouring cell. Hex grids have no `Up` or `Down`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Direction {
    /// `up`
    Up,
    /// `down`
    Down,
    /// `left`
    Left,
    /// `right`
    Right,
    /// `upleft`
    UpLeft,
    /// `upright`
    UpRight,
    /// `downleft`
    DownLeft,
    /// `downright`
    DownRight,
}

use Direction::*;

impl Direction {
    /// Every direction, in the order in which `each` takes them.
    pub(crate) const ALL: [Self; 8] = [Up, Down, Left, Right, UpLeft, UpRight, DownLeft, DownRight];

    /// The direction as the rule language spells it.
    pub fn name(self) -> &'static str {
        ["up", "down", "left", "right", "upleft", "upright", "downleft", "downright"][self as usize]
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.name() == name)
    }

    /// The direction that undoes this one.
    pub fn opposite(self) -> Self {
        [Down, Up, Right, Left, DownRight, DownLeft, UpRight, UpLeft][self as usize]
    }

    /// Rows down and columns right, on a square grid.
    pub(crate) fn offset(self) -> (i32, i32) {
        [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)][self as usize]
    }

    /// A quarter turn clockwise, on a square grid.
    pub(crate) fn clockwise(self) -> Self {
        [Right, Left, Up, Down, UpRight, DownRight, UpLeft, DownLeft][self as usize]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A set of directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Directions(u8);

impl Directions {
    pub const NONE: Self = Self(0);
    pub const ORTHOGONAL: Self = Self(0b0000_1111);
    pub const DIAGONAL: Self = Self(0b1111_0000);
    pub const HEX_SIDES: Self = Self(0b1111_1100);

    pub fn contains(self, direction: Direction) -> bool {
        self.0 >> direction as u8 & 1 == 1
    }

    pub fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Direction> {
        super::ones(u64::from(self.0)).map(|index| Direction::ALL[index & 7])
    }

    /// The one direction of the set, if it has exactly one.
    pub fn single(self) -> Option<Direction> {
        self.iter().next().filter(|_| self.0.is_power_of_two())
    }
}

impl From<Direction> for Directions {
    fn from(direction: Direction) -> Self {
        Self(1 << direction as u8)
    }
}

impl BitOr for Directions {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<Direction> for Directions {
    fn from_iter<I: IntoIterator<Item = Direction>>(directions: I) -> Self {
        directions.into_iter().fold(Self::NONE, |set, direction| set | direction.into())
    }
}
