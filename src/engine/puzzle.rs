//! One level under its rules.

use std::sync::Arc;

use super::core::{Core, Symbol, check_size};
use super::{Board, Move, State, level_checks};
use crate::error::Error;
use crate::grid::{Cell, CellId, Grid, Region};
use crate::level::{Level, Picture};
use crate::rules::{Definition, KindSet, MoveRule, Rules, Sense, Tile, Vocabulary};
use crate::search::{Aim, Watch};

/// Everything about a puzzle that no move changes.
#[derive(Debug)]
pub(crate) struct Setting {
    pub level: Level,
    pub grid: Grid,
    pub start: State,
    pub goal_picture: Option<State>,
    /// What the level's shape shows, each with its rows and columns from the first.
    pub shape: Vec<((i32, i32), Tile)>,
}

impl Setting {
    pub fn rules(&self) -> &Definition {
        self.level.rules.definition()
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        &self.rules().vocabulary
    }

    pub fn aim(&self) -> Aim {
        match self.rules().objective.as_ref().map(|objective| objective.sense) {
            None => Aim::Cheapest,
            Some(Sense::Maximize) => Aim::Maximize,
            Some(Sense::Minimize) => Aim::Minimize,
        }
    }

    /// The pieces that stay where the level puts them, with those that it never has.
    pub fn fixed_pieces(&self) -> KindSet {
        let fixed = Core::ranges(self, &self.start, &Watch::default()).fixed_pieces(&self.grid);
        self.vocabulary()
            .kinds()
            .filter(|&kind| fixed.contains(Symbol::of_piece(Some(kind))))
            .collect()
    }

    /// The parts of the shape if its first is on a cell. `None` for one that is off the board.
    pub fn shape_at(&self, first: CellId) -> impl Iterator<Item = Option<(CellId, Tile)>> {
        self.shape.iter().map(move |&(offset, tile)| {
            let cell = self.grid.displaced(first, offset);
            Some((cell.filter(|&at| self.grid.cells().contains(at))?, tile))
        })
    }

    pub fn rule_named(&self, name: &str) -> Result<&MoveRule, Error> {
        let moves = &self.rules().moves;
        moves.iter().find(|rule| rule.name == name).ok_or_else(|| {
            let unknown = Error::unknown("move", name, moves.iter().map(|rule| &*rule.name));
            unknown.diagnostic().cloned().map_or(unknown, Error::Illegal)
        })
    }

    /// A state as a level file would show it. Counters are not shown.
    pub fn picture(&self, state: &State) -> Picture {
        let start = &self.level.start;
        let tiles = start.tiles.iter().enumerate();
        let tiles = tiles.map(|(at, tile)| tile.map(|_| state.tile(CellId::new(at))));
        Picture { tiles: tiles.collect(), fences: start.fences.clone(), ..*start }
    }
}

/// One level under its rules: something to play or to solve. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Puzzle(Arc<Setting>);

impl Puzzle {
    /// Sets a level up under the rules that it was read with.
    ///
    /// Fails if the level breaks a `levels require` line, or is too large for a quantifier. What `levels warn` finds is added to the
    /// [warnings](Level::warnings) of [`Puzzle::level`].
    pub fn new(level: Level) -> Result<Self, Error> {
        let mut setting = Self::set_up(level)?;
        let warnings = level_checks::run(&setting)?;
        setting.level.warnings.extend(warnings);
        Ok(Self(Arc::new(setting)))
    }

    /// A level that is only to be drawn, whatever `levels require` says.
    pub(crate) fn unchecked(level: Level) -> Result<Self, Error> {
        Self::set_up(level).map(|setting| Self(Arc::new(setting)))
    }

    fn set_up(level: Level) -> Result<Setting, Error> {
        let (rules, picture) = (level.rules.definition(), &level.start);
        let mut cells = Region::empty(picture.tiles.len());
        for (at, _) in picture.tiles.iter().enumerate().filter(|(_, tile)| tile.is_some()) {
            cells.insert(CellId::new(at));
        }
        let grid =
            Grid::new(rules.topology, (picture.height, picture.width), cells, &picture.fences);
        let read = |picture| State::from_picture(picture, &grid, &rules.vocabulary);
        let (mut start, goal_picture) = (read(picture), level.goal.as_ref().map(read));
        for &(counter, value) in &level.counters {
            start.counters[counter.0] = value;
        }
        let shape = level.shape.as_ref().map(Picture::parts).unwrap_or_default();
        let setting = Setting { level, grid, start, goal_picture, shape };
        check_size(&setting).map(|()| setting)
    }

    /// The same level under [`Rules::without_move`].
    pub fn without_move(&self, name: &str) -> Result<Self, Error> {
        Self::new(Level { rules: self.rules().without_move(name)?, ..self.level().clone() })
    }

    pub(crate) fn setting(&self) -> &Setting {
        &self.0
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.0.level.rules
    }

    /// The level, with its number, title and expectations.
    pub fn level(&self) -> &Level {
        &self.0.level
    }

    /// The board as the level starts.
    pub fn start(&self) -> Board {
        Board::new(self.clone(), self.0.start.clone())
    }

    /// The rows of the level's picture.
    pub fn height(&self) -> usize {
        self.0.grid.height()
    }

    /// The columns of the level's picture.
    pub fn width(&self) -> usize {
        self.0.grid.width()
    }

    /// The cells of the board, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.0.grid.cells().iter().map(|id| self.0.grid.cell(id))
    }

    /// What the rules charge for a move, legal or not.
    pub fn cost_of(&self, played: &Move) -> Result<u64, Error> {
        Ok(u64::from(self.0.rule_named(played.name())?.cost))
    }
}
