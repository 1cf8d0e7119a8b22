//! The questions that the quotient answers, in order. Each figure is set only once it is exact.

use super::account::Interruption;
use super::diagnosis::{mends, survey};
use super::distances::Distances;
use super::path_counts::PathCounts;
use super::quotient::Quotient;
use super::{Analysis, StateGraph, admissibility, side_search};
use crate::engine::{Move, Words};
use crate::error::Error;
use crate::search::{Meter, NodeId, Status};
use crate::task::Task;

/// A level with more nodes may have too many, so it is first solved the usual way.
const SURELY_FEW: u64 = 20_000;
const MOST_NODES_TO_SOLVE: u64 = 300_000;
/// States that are few but large, or have very many moves, are slow to list too.
const MOST_BYTES_FOR_FEW: usize = 32 << 20;

pub(super) fn run<S: Words>(
    task: &Task,
    meter: &mut Meter,
    analysis: &mut Analysis,
) -> Result<(), Interruption> {
    let mut quotient = Quotient::<S>::new(task);
    let grown = grow(task, &mut quotient, meter, analysis);
    count_states(&quotient, analysis);
    let names = task.compiled.start.puzzle().rules().move_names();
    let unused: Vec<_> = names.zip(&quotient.used).filter(|(_, used)| !**used).collect();
    if quotient.is_complete() || unused.is_empty() {
        analysis.unused_moves = Some(unused.into_iter().map(|(name, _)| name.to_owned()).collect());
    }
    grown?;
    meter.held = quotient.bytes();
    let distances = Distances::new(&quotient, meter)?;
    meter.held += distances.bytes();
    find_solution(&distances, meter, analysis)?;
    count_solutions(&distances, meter, analysis)?;
    find_dead_ends(&distances, meter, analysis)?;
    analysis.needed_moves = Some(needed_moves(&distances, &analysis.solution, meter)?);
    // Of equals the last is taken, which here is the nearest to the start.
    let hardest =
        (0..quotient.nodes().len()).rev().map(NodeId::new).max_by_key(|&at| distances.of(at));
    if let Some(node) = hardest.filter(|&node| distances.of(node).is_some()) {
        let position = distances.position(node, None, meter)?;
        meter.held += bytes_of(&position.moves);
        analysis.hardest_start = Some(position);
    }
    analysis.heuristics = Some(admissibility::check(task, &distances, meter)?);
    if analysis.status == Status::Unsolvable {
        let has_mends = analysis.diagnosis.is_some();
        let why = analysis.diagnosis.get_or_insert_with(|| survey::begin(task, None));
        survey::complete(task, &distances, meter, why)?;
        if !has_mends {
            mends::find(task, meter, why)?;
        }
    }
    Ok(())
}

/// Only the layers and the graph, and only if there are at most `most` states.
pub(super) fn run_on_few<S: Words>(
    task: &Task,
    most: u64,
    meter: &mut Meter,
) -> Result<Option<Analysis>, Interruption> {
    let (mut quotient, mut analysis) = (Quotient::<S>::new(task), Analysis::unknown());
    quotient.grow(|grown| grown.states > most || grown.bytes() > MOST_BYTES_FOR_FEW, meter)?;
    if !quotient.is_complete() || quotient.states > most {
        return Ok(None);
    }
    count_states(&quotient, &mut analysis);
    if analysis.states <= StateGraph::MOST_STATES {
        let distances = Distances::new(&quotient, meter)?;
        count_solutions(&distances, meter, &mut analysis)?;
    }
    Ok(Some(analysis))
}

fn count_states<S: Words>(quotient: &Quotient<S>, analysis: &mut Analysis) {
    analysis.states = quotient.layers.iter().sum();
    analysis.layers.clone_from(&quotient.layers);
    analysis.has_all_states = quotient.is_complete();
}

fn bytes_of(moves: &[Move]) -> usize {
    moves.iter().map(Move::bytes).sum()
}

fn grow<S: Words>(
    task: &Task,
    quotient: &mut Quotient<S>,
    meter: &mut Meter,
    analysis: &mut Analysis,
) -> Result<(), Interruption> {
    let few = SURELY_FEW.min(meter.nodes_left() / 2);
    quotient.grow(|grown| grown.edges.nodes() as u64 >= few, meter)?;
    if !quotient.is_complete() && meter.has_room_for(2 * quotient.bytes()) {
        let nodes = MOST_NODES_TO_SOLVE.min(meter.nodes_left() / 2);
        let limits = meter.remaining().shared_among(2).max_nodes(nodes);
        let puzzle = quotient.space.compiled.start.puzzle();
        let report = side_search::solve(side_search::prover(), puzzle, limits, meter)?;
        if report.optimal || report.status == Status::Unsolvable {
            // With an objective, the search does not look for the cheapest way to the best value.
            analysis.cost = report.cost.filter(|_| report.value.is_none());
            (analysis.status, analysis.value) = (report.status, report.value);
            analysis.solution = report.moves;
        }
        // The states may take all the time that there is, so what can do without them comes first.
        if report.status == Status::Unsolvable {
            let why = analysis.diagnosis.insert(survey::begin(task, report.reason.as_deref()));
            meter.held += quotient.bytes();
            survey::approach::<S>(task, meter, why)?;
            mends::find(task, meter, why)?;
            meter.held -= quotient.bytes();
        }
    }
    Ok(quotient.grow(|_| false, meter)?)
}

fn find_solution<S: Words>(
    distances: &Distances<'_, S>,
    meter: &mut Meter,
    analysis: &mut Analysis,
) -> Result<(), Interruption> {
    let is_best = |from, edge| distances.is_best(from, edge);
    let Some(route) = distances.route(is_best, |node| distances.is_goal(node), meter)? else {
        analysis.status = Status::Unsolvable;
        return Ok(());
    };
    let end = distances.play(&route, None, meter)?;
    if !end.board.is_goal()? || end.board.value()? != distances.value {
        let cause = "the solution of the analysis does not reach the goal";
        return Err(Error::Inconsistent(cause.to_owned()).into());
    }
    meter.held += bytes_of(&end.moves);
    (analysis.status, analysis.solution) = (Status::Solved, end.moves);
    (analysis.cost, analysis.value) = (distances.of(NodeId::FIRST), distances.value);
    Ok(())
}

fn count_solutions<S: Words>(
    distances: &Distances<'_, S>,
    meter: &mut Meter,
    analysis: &mut Analysis,
) -> Result<(), Interruption> {
    let counts = PathCounts::new(distances, meter)?;
    analysis.shortest_solutions = Some(counts.total());
    let start = &distances.quotient.space.compiled.start;
    let bytes = StateGraph::bytes_for(analysis.states as usize, start);
    if analysis.states <= StateGraph::MOST_STATES && meter.has_room_for(bytes) {
        meter.held += bytes;
        analysis.graph = Some(StateGraph::new(distances, &counts, meter)?);
    }
    Ok(())
}

fn find_dead_ends<S: Words>(
    distances: &Distances<'_, S>,
    meter: &mut Meter,
    analysis: &mut Analysis,
) -> Result<(), Interruption> {
    let dead_ends = || distances.quotient.nodes().filter(|&node| distances.of(node).is_none());
    if let Some(nearest) = dead_ends().next() {
        let position = distances.position(nearest, None, meter)?;
        meter.held += bytes_of(&position.moves);
        analysis.nearest_dead_end = Some(position);
    }
    analysis.dead_ends = Some(dead_ends().map(|node| distances.quotient.weight(node)).sum());
    Ok(())
}

fn needed_moves<S: Words>(
    distances: &Distances<'_, S>,
    solution: &[Move],
    meter: &mut Meter,
) -> Result<Vec<String>, Interruption> {
    let names = distances.quotient.space.compiled.start.puzzle().rules().move_names();
    let mut needed = Vec::new();
    for (rule, name) in names.enumerate() {
        let is_goal = |node| distances.is_goal(node);
        if solution.iter().any(|played| played.name() == name)
            && distances.route(|_, edge| edge.rule != rule, is_goal, meter)?.is_none()
        {
            needed.push(name.to_owned());
        }
    }
    Ok(needed)
}
