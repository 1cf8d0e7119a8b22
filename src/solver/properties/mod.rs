//! Everything fast, checked against the reference interpreter on seeded random rules and levels.
//!
//! `GRIDRULE_CASES` sets how many are drawn, and `GRIDRULE_FIRST_CASE` the seed of the first.

mod author;
mod dice;
mod forms;
mod large;
mod pencil;
mod random;
mod spellings;
mod techniques;
mod themes;
mod truth;
mod verdicts;

use random::{Sample, Style};

use crate::engine::core::{Core, Fidelity};
use crate::engine::tables::{Cause, Forms, Obstacle};
use crate::engine::{Compiled, Packed, Space, Words};
use crate::hash::Set;
use crate::search::{Limits, Meter, Problem, Stop, Watch};
use crate::task::Task;
use crate::{Board, Puzzle};

/// Prints the rules if a check fails.
struct Witness(u64, String);

impl Drop for Witness {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("seed {}:\n{}", self.0, self.1);
        }
    }
}

fn seeds(usual: u64) -> std::ops::Range<u64> {
    let setting = |name, usual| std::env::var(name).map_or(usual, |value| value.parse().unwrap());
    let first = setting("GRIDRULE_FIRST_CASE", 0);
    first..first + setting("GRIDRULE_CASES", usual)
}

/// `check` says whether the sample was of use. At least a third must be.
fn for_samples(usual: u64, style: Style, check: impl Fn(&mut Sample, &Puzzle) -> Option<()>) {
    let used = seeds(usual).filter_map(|seed| {
        let mut sample = Sample::new(seed, style);
        let _witness = Witness(seed, sample.text());
        let puzzle = sample.puzzle().filter(is_tame)?;
        check(&mut sample, &puzzle)
    });
    let (used, cases) = (used.count(), seeds(usual).count());
    assert!(3 * used >= cases, "only {used} of {cases} samples were of use");
}

/// Whether its first states have few moves. A chain that marks its way can have millions.
fn is_tame(puzzle: &Puzzle) -> bool {
    const MOST_MOVES: usize = 120;
    let meter = Meter::new(Limits::new().memory(64 << 10));
    let space = program_under(puzzle, meter.watch().clone()).space::<Packed>();
    let mut is_tame = true;
    explore(&space, 60, |_, _, moves| {
        is_tame = moves.len() <= MOST_MOVES && space.interruption() != Some(Stop::Memory);
        is_tame.then_some(())
    });
    is_tame
}

#[test]
fn the_author_writes_what_the_language_accepts() {
    let refusal = |seed| crate::Rules::parse(&Sample::new(seed, Style::Free).text()).err();
    let refusals: Vec<_> = (0..300).filter_map(refusal).map(|error| error.to_string()).collect();
    assert!(refusals.len() <= 6, "{refusals:#?}");
}

fn core(puzzle: &Puzzle) -> Core {
    Core::new(puzzle, vec![puzzle.start().state().clone()], Fidelity::States, &Watch::default())
}

/// As tables if they can be had at all, even where a program would be quicker.
fn tables(puzzle: &Puzzle, forms: Forms) -> Task {
    Task::of(Compiled::new(&puzzle.start(), core(puzzle), forms, Watch::default()))
}

fn program(puzzle: &Puzzle) -> Task {
    program_under(puzzle, Watch::default())
}

fn program_under(puzzle: &Puzzle, watch: Watch) -> Task {
    let obstacle = Obstacle { cause: Cause::TooLarge, rule: None, origin: None };
    Task::of(Compiled::as_program(&puzzle.start(), core(puzzle), obstacle, watch))
}

/// Visits up to `most` compiled states, with their boards, until `visit` gives `None`.
fn explore<S: Words>(
    space: &Space<S>,
    most: usize,
    mut visit: impl FnMut(&S, Board, &[(S, usize)]) -> Option<()>,
) {
    let mut states = vec![space.start()];
    let mut seen: Set<S> = states.iter().cloned().collect();
    for done in 0..most {
        let Some(state) = states.get(done).cloned() else { return };
        let mut moves = Vec::new();
        space.for_each_move(&state, |next, _, rule| moves.push((next, rule)));
        let Some(()) = visit(&state, space.compiled.board(state.words()), &moves) else { return };
        states.extend(
            moves.into_iter().map(|(next, _)| next).filter(|next| seen.insert(next.clone())),
        );
    }
}
