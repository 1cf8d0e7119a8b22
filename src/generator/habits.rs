//! What the pieces of a template are always seen to do in play, and so should do at a start.
//!
//! No rule says that balls lie at the bottom of their tubes, or that a snake is in one piece, but a
//! level in which they do not is nonsense. These are guesses from random play. No proof rests on them.

use rand::{RngExt, SeedableRng};

use super::Random;
use super::template::Template;
use crate::engine::{Packed, Setting, State};
use crate::grid::{CellId, Direction, Grid, Region};
use crate::rules::KindSet;
use crate::search::Watch;
use crate::task::Task;

const PLAYS: usize = 16;
const MOVES_PER_PLAY: usize = 24;

#[derive(Default)]
pub(super) struct Habits {
    /// The pieces that change rows, and yet always lie on something.
    pub falling: KindSet,
    /// Unlike pieces that move, and yet are only ever found together.
    pub couples: Vec<KindSet>,
}

impl Habits {
    pub fn of(template: &Template, watch: &Watch) -> Self {
        if template.puzzle.rules().is_pencil() {
            return Self::default();
        }
        let (setting, states) = (template.setting(), random_play(template, watch));
        let (grid, vocabulary) = (&setting.grid, setting.vocabulary());
        let families = vocabulary.kinds().filter(|&kind| !vocabulary.is_body(kind)).map(|kind| {
            let is_kin = |&other: &_| vocabulary.piece(other).name == vocabulary.piece(kind).name;
            vocabulary.kinds().filter(is_kin).collect::<KindSet>()
        });
        let mut families: Vec<_> =
            families.filter(|&family| !cells(grid, &setting.start, family).is_empty()).collect();
        families.dedup();
        let falling = families.iter().filter(|&&family| falls(setting, &states, family));
        let pairs = (0..families.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let couples = pairs
            .map(|(a, b)| [families[a], families[b]])
            .filter(|&pair| are_coupled(template, &states, pair));
        Self {
            falling: falling.fold(KindSet::default(), |all, &family| all | family),
            couples: couples.map(|[a, b]| a | b).collect(),
        }
    }
}

fn cells(grid: &Grid, state: &State, kinds: KindSet) -> Region {
    grid.cells().filter(|at| state.piece(at).is_some_and(|kind| kinds.contains(kind)))
}

fn falls(setting: &Setting, states: &[State], family: KindSet) -> bool {
    let grid = &setting.grid;
    let lies = |state: &State, at: CellId| {
        grid.step(at, Direction::Down).is_none_or(|below| state.piece(below).is_some())
    };
    let first = cells(grid, &setting.start, family);
    let rows = |cells: &Region| cells.iter().map(|at| grid.cell(at).row).collect::<Vec<_>>();
    states.iter().all(|state| cells(grid, state, family).iter().all(|at| lies(state, at)))
        && states.iter().any(|state| rows(&cells(grid, state, family)) != rows(&first))
        && grid.sides().contains(Direction::Down)
}

fn are_coupled(template: &Template, states: &[State], [a, b]: [KindSet; 2]) -> bool {
    let (grid, start) = (&template.setting().grid, &template.setting().start);
    let first = cells(grid, start, a | b);
    let is_whole = |state: &State| {
        let both = cells(grid, state, a | b);
        let joined =
            |kinds| grid.spread(cells(grid, state, kinds), grid.sides(), |_, to| both.contains(to));
        joined(a) == both && joined(b) == both
    };
    // On a crowded board everything touches.
    3 * first.len() <= template.free.len()
        && first.is_within(&template.free)
        && states.iter().all(is_whole)
        && states.iter().any(|state| cells(grid, state, a | b) != first)
}

/// The start, and the states of some short games.
fn random_play(template: &Template, watch: &Watch) -> Vec<State> {
    let task = Task::ungrounded(&template.puzzle.start(), watch.clone());
    let (space, mut random) = (task.space::<Packed>(), Random::seed_from_u64(0));
    let mut states = vec![template.setting().start.clone()];
    for _ in 0..PLAYS {
        let step = |state: &Packed| {
            let mut next = Vec::new();
            space.for_each_move(state, |state, _, _| next.push(state));
            (!next.is_empty() && watch.check(0).is_ok())
                .then(|| next.swap_remove(random.random_range(0..next.len())))
        };
        let play = std::iter::successors(Some(space.true_start().clone()), step);
        states.extend(play.take(MOVES_PER_PLAY).map(|state| task.compiled.unpack(state.as_ref())));
    }
    states
}
