//! The goal held against one board, and names for the cells at which it fails.

use std::collections::{BTreeMap, BTreeSet};

use super::{Spot, Unmet};
use crate::engine::reference::{Blemish, Scope, Shortfall};
use crate::engine::{Board, Setting, State};

pub(super) fn shortfall(setting: &Setting, state: &State) -> Shortfall {
    let goal = setting.rules().goal.as_ref();
    goal.map(|goal| Scope::unbound(setting, state).shortfall(&goal.item)).unwrap_or_default()
}

pub(super) fn unmet(board: &Board) -> Vec<Unmet> {
    let rules = board.setting().rules();
    let parts = rules.goal_parts.iter().map(|part| (part, board.scope().shortfall(&part.item)));
    let failing = parts.filter(|(_, shortfall)| shortfall.gap.count > 0);
    let described = failing.map(|(part, Shortfall { gap, blemishes })| Unmet {
        condition: rules.place(&part.origin),
        gap: gap.count,
        spots: named(board, blemishes),
    });
    described.collect()
}

/// One spot for each name, in the order of the names.
pub(super) fn named(board: &Board, blemishes: impl IntoIterator<Item = Blemish>) -> Vec<Spot> {
    let (setting, mut by_name) = (board.setting(), BTreeMap::new());
    for (mark, cells) in blemishes {
        for cell in cells.iter().map(|at| setting.grid.cell(at)) {
            let mark = mark.map(|mark| &*setting.vocabulary().marks[mark.0].name);
            let name = mark.or(board.piece(cell)).unwrap_or("empty");
            by_name.entry(name).or_insert_with(BTreeSet::new).insert(cell);
        }
    }
    let spot =
        |(name, cells): (&str, _)| Spot { name: name.to_owned(), cells: Vec::from_iter(cells) };
    by_name.into_iter().map(spot).collect()
}
