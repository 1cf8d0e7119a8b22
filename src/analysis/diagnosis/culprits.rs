//! The places behind a proof that a level is unsolvable.

use super::Spot;
use super::spots::{named, shortfall};
use crate::engine::reference::Blemish;
use crate::engine::tables::{Atom, Subject, Value};
use crate::grid::Region;
use crate::hash::{Map, Set};
use crate::task::{Grounded, Task};

/// The pieces that start on dead cells, and the places where the goal fails at the start that are
/// among the `lasting` cells, at which it would then always fail.
pub(super) fn find(task: &Task, lasting: &Region) -> Vec<Spot> {
    let (setting, start) = (task.compiled.setting(), &task.compiled.start);
    let at_start = shortfall(setting, &setting.start).blemishes.into_iter();
    let mut blamed: Vec<_> = at_start.map(|(mark, cells)| (mark, cells & lasting)).collect();
    let Some(grounded) = task.grounded() else { return named(start, blamed) };
    let model = &grounded.tables.model;
    let stranded = task.distance().into_iter().flat_map(|distance| &distance.stranded);
    blamed.extend(stranded.filter_map(|&site| match model.subject(model.var(site)) {
        Subject::Cell(cell) => Some((None, setting.grid.region([cell]))),
        Subject::Mark(mark, cell) => Some((Some(mark), setting.grid.region([cell]))),
        Subject::Counter(_) => None,
    }));
    // The distances know no dead cell if a mark is out of every piece's reach, which rules out the
    // goal by itself. The pieces that were meant for such a mark are then found here.
    for part in &setting.rules().goal_parts {
        let blemishes = start.scope().shortfall(&part.item).blemishes;
        let marks = blemishes.iter().filter(|of| of.1.meets(lasting)).filter_map(|of| of.0);
        let homes = marks.map(|mark| setting.start.marks[mark.0].clone()).reduce(|a, b| a | &b);
        let pieces = blemishes.iter().filter(|of| of.0.is_none());
        if let Some(homes) = homes {
            let cut_off =
                setting.grid.region(cut_off(grounded, &homes).filter_map(|at| model.cell(at)));
            blamed.extend(pieces.map(|(_, cells)| -> Blemish { (None, cells.clone() & &cut_off) }));
        }
    }
    named(start, blamed)
}

/// The sites of the start from which a piece, even alone, gets neither to `homes` nor off the board.
fn cut_off<'a>(
    Grounded { tables, tokens, .. }: Grounded<'a>,
    homes: &Region,
) -> impl Iterator<Item = Atom> + use<'a> {
    let model = &tables.model;
    let mut sources: Map<Option<Atom>, Vec<Atom>> = Map::default();
    for hop in model.operators.iter().flat_map(|operator| tokens.hops(operator)) {
        sources.entry(hop.to).or_default().push(hop.from);
    }
    let at_home =
        model.all_atoms().filter(|&atom| model.cell(atom).is_some_and(|at| homes.contains(at)));
    let mut pending: Vec<_> = at_home.map(Some).chain([None]).collect();
    let mut alive: Set<_> = pending.iter().copied().collect();
    while let Some(site) = pending.pop() {
        let from = sources.remove(&site).into_iter().flatten().map(Some);
        pending.extend(from.filter(|&from| alive.insert(from)));
    }
    let is_piece =
        move |atom| matches!(model.value(atom), Value::Piece(_)) && tokens.site(atom).is_some();
    model.start.iter().copied().filter(move |&atom| is_piece(atom) && !alive.contains(&Some(atom)))
}
