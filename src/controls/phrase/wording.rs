//! The words of a phrase: `[NAME] [WHO] DIRECTION [COUNT], DIRECTION [COUNT]...`.

use std::fmt;

use super::has_phrases;
use crate::engine::{Choice, Move, Setting};
use crate::grid::{Cell, Direction};
use crate::rules::{Action, Choices, Meaning, MoveRule, Tile};

/// No solution has a longer run, and a slip should not be played for hours.
const LONGEST_RUN: usize = 1_000_000;

/// Who moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Actor {
    /// The player, or with none, whatever can go that way.
    Implied,
    /// The only piece or body that is drawn so.
    Glyph(String),
    /// What stands there at first.
    At(Cell),
}

/// So many moves, or links of a chain, in one direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    pub direction: Direction,
    pub count: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Wording<'a> {
    pub rule: &'a MoveRule,
    /// Where the rules have one move, a letter can stand alone.
    pub is_named: bool,
    pub actor: Actor,
    pub legs: Vec<Leg>,
}

impl<'a> Wording<'a> {
    /// The phrase in some words, unless they are none, or spell a move as the rule language does.
    pub fn parse(setting: &'a Setting, words: &Move) -> Option<Self> {
        let rules = &setting.rules().moves;
        let is_glyph = |word| tile_of(setting, word).is_some();
        let (rule, unnamed) =
            match (rules.iter().find(|rule| rule.name == words.name()), &rules[..]) {
                (Some(rule), _) => (rule, None),
                (None, [only]) if is_glyph(words.name()) => (only, Some(words.name())),
                _ => return None,
            };
        if !has_phrases(rule) || (unnamed.is_none() && is_spelling(rule, words)) {
            return None;
        }
        let mut links = words.links();
        let (actor, first) = match (unnamed, links.next()?) {
            (Some(glyph), leg) => (Actor::Glyph(glyph.to_owned()), leg),
            (None, [Choice::Cell(cell), leg @ ..]) => (Actor::At(*cell), leg),
            (None, [Choice::Piece(word), leg @ ..]) if is_glyph(word) => {
                (Actor::Glyph(word.clone()), leg)
            }
            (None, leg) => (Actor::Implied, leg),
        };
        let legs = [first].into_iter().chain(links).map(Leg::parse).collect::<Option<_>>()?;
        Some(Self { rule, is_named: unnamed.is_none(), actor, legs })
    }

    pub fn directions(&self) -> impl Iterator<Item = Direction> {
        self.legs.iter().flat_map(|leg| std::iter::repeat_n(leg.direction, leg.count))
    }

    /// Only steps of one cell are counted, since `jump left 2` would read as a distance.
    pub fn push(&mut self, direction: Direction, is_step: bool) {
        match self.legs.last_mut() {
            Some(last) if is_step && last.direction == direction && last.count < LONGEST_RUN => {
                last.count += 1
            }
            _ => self.legs.push(Leg { direction, count: 1 }),
        }
    }
}

impl Leg {
    fn parse(words: &[Choice]) -> Option<Self> {
        let (direction, count) = match words {
            [Choice::Direction(direction)] => (*direction, 1),
            [Choice::Direction(direction), Choice::Piece(count)] => {
                (*direction, count.parse().ok()?)
            }
            _ => return None,
        };
        (1..=LONGEST_RUN).contains(&count).then_some(Self { direction, count })
    }
}

impl fmt::Display for Wording<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_named {
            write!(f, "{} ", self.rule.name)?;
        }
        match &self.actor {
            Actor::Implied => {}
            Actor::Glyph(glyph) => write!(f, "{glyph} ")?,
            Actor::At(cell) => write!(f, "{cell} ")?,
        }
        for (index, Leg { direction, count }) in self.legs.iter().enumerate() {
            write!(f, "{}{direction}", if index == 0 { "" } else { ", " })?;
            if *count > 1 {
                write!(f, " {count}")?;
            }
        }
        Ok(())
    }
}

/// What a glyph of a piece draws.
pub(super) fn tile_of(setting: &Setting, glyph: &str) -> Option<Tile> {
    match setting.vocabulary().meanings.get(glyph)? {
        Meaning::Cell(tile) if tile.kind.is_some() => Some(*tile),
        _ => None,
    }
}

/// Whether some words have a cell and a direction just where a rule that has phrases chooses one.
fn is_spelling(rule: &MoveRule, words: &Move) -> bool {
    let wants_cells = rule.body.steps.iter().flat_map(|step| {
        let (is_cell, count) = match &step.item {
            Action::Match(pattern) => {
                (true, pattern.terms.iter().filter(|of| of.is_named()).count())
            }
            Action::Pick(_, choices) => (!matches!(choices, Choices::Directions(_)), 1),
            _ => (false, 0),
        };
        std::iter::repeat_n(Some(is_cell), count)
    });
    let is_cell = |choice: &Choice| match choice {
        Choice::Piece(_) => None,
        choice => Some(matches!(choice, Choice::Cell(_))),
    };
    (rule.chain.is_some() || words.links().len() == 1)
        && words.links().all(|link| link.iter().map(is_cell).eq(wants_cells.clone()))
}
