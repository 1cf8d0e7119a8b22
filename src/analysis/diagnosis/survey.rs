//! What the states of an unsolvable level say about it.

use super::spots::{shortfall, unmet};
use super::{Diagnosis, culprits};
use crate::analysis::Position;
use crate::analysis::account::{Account, Interruption};
use crate::analysis::distances::Distances;
use crate::analysis::quotient::orbit;
use crate::controls::{Archetype, Controls, Enclosure};
use crate::engine::core::Core;
use crate::engine::reference::Gap;
use crate::engine::{Setting, State, Words};
use crate::grid::Region;
use crate::rules::{Form, Kind, KindSet};
use crate::search::{Meter, NodeId, Open, Problem, Stop, Store, Ties};
use crate::task::Task;

/// Where there are too many states to list, so many are looked at on the way to the goal.
const MOST_STATES_TO_APPROACH: usize = 100_000;
/// On a large board, fewer are.
const MOST_CELLS_TO_APPROACH: usize = 4_000_000;

/// The diagnosis as far as it needs no search. `reason` is the proof that the solver gave.
pub(in crate::analysis) fn begin(task: &Task, reason: Option<&str>) -> Diagnosis {
    let proof = task.refutation().or(reason).unwrap_or("no state that can be reached is a goal");
    let mut diagnosis = Diagnosis::new(proof.to_owned());
    let (setting, start) = (task.compiled.setting(), &task.compiled.start);
    let ranges = Core::ranges(setting, start.state(), &task.compiled.watch);
    let changing = ranges.fields().map(|field| ranges.changing(&setting.grid, field));
    let lasting = changing.fold(setting.grid.cells().clone(), |rest, own| rest - &own);
    diagnosis.culprits = culprits::find(task, &lasting);
    diagnosis
}

/// Looks at every state. Each image is looked at too: the symmetries are those of a goal that may
/// have been found impossible, and so of none.
pub(in crate::analysis) fn complete<S: Words>(
    task: &Task,
    distances: &Distances<'_, S>,
    meter: &mut Meter,
    diagnosis: &mut Diagnosis,
) -> Result<(), Interruption> {
    let (quotient, setting) = (distances.quotient, task.compiled.setting());
    let (grid, mut account) = (&setting.grid, Account::new(meter));
    let mut visits = Visits::new(setting);
    let mut lasting = grid.cells().clone();
    let mut nearest: Option<(Gap, NodeId, S)> = None;
    for node in quotient.nodes() {
        for packed in orbit(&quotient.space, quotient.store.state(node)) {
            let state = task.compiled.unpack(packed.words());
            let own = shortfall(setting, &state);
            if !lasting.is_empty() {
                lasting =
                    own.blemishes.iter().fold(grid.region([]), |all, of| all | &of.1) & &lasting;
            }
            visits.iter_mut().for_each(|visits| visits.add(&state));
            if nearest.as_ref().is_none_or(|best| own.gap < best.0) {
                nearest = Some((own.gap, node, packed));
            }
            account.spend(4 * grid.area(), || 0)?;
        }
    }
    diagnosis.culprits = culprits::find(task, &lasting);
    let player = visits.as_ref().and_then(|of| of.player.iter().next());
    diagnosis.player = player.map(|kind| setting.vocabulary().piece(kind).name.clone());
    diagnosis.unreached = visits.map(|of| of.unvisited.iter().map(|at| grid.cell(at)).collect());
    if let Some((_, node, state)) = nearest {
        diagnosis.settle(distances.position(node, Some(&state), meter)?, meter);
    }
    Ok(())
}

/// Searches greedily for a board near the goal, where the states may be too many to list.
pub(in crate::analysis) fn approach<S: Words>(
    task: &Task,
    meter: &mut Meter,
    diagnosis: &mut Diagnosis,
) -> Result<(), Interruption> {
    let (compiled, space, setting) = (&task.compiled, task.space::<S>(), task.compiled.setting());
    let gap_of = |state: &S| shortfall(setting, &compiled.unpack(state.words())).gap;
    let most = MOST_STATES_TO_APPROACH.min(MOST_CELLS_TO_APPROACH / setting.grid.area());
    let (mut store, mut parents, mut open) = (Store::new(), vec![NodeId::FIRST], Open::new());
    let mut nearest = (gap_of(space.true_start()), store.intern(space.true_start().clone()).0);
    open.push(nearest.0, nearest.1);
    let (mut account, mut successors) = (Account::new(meter), Vec::new());
    while store.len() < most
        && let Some((_, node)) = open.pop(Ties::Oldest)
    {
        space.for_each_move(store.state(node), |next, _, _| successors.push(next));
        space.interruption().map_or(Ok(()), Err::<(), Stop>)?;
        for next in successors.drain(..) {
            if let (id, true) = store.intern(next) {
                let gap = gap_of(store.state(id));
                nearest = nearest.min((gap, id));
                parents.push(node);
                open.push(gap, id);
            }
            let node_bytes = size_of::<S>() + space.heap_bytes_per_state() + size_of::<NodeId>();
            account.spend(4 * setting.grid.area(), || store.bytes(node_bytes) + open.bytes())?;
        }
    }
    let path =
        nearest.1.lineage(|node| parents[node.index()]).map(|node| store.state(node).words());
    let (moves, board) = compiled.replay_path(path, meter.watch())?;
    diagnosis.settle(Position { moves, board, cost_left: None }, meter);
    Ok(())
}

impl Diagnosis {
    fn settle(&mut self, nearest: Position, meter: &mut Meter) {
        meter.held += nearest.moves.iter().map(|played| played.bytes()).sum::<usize>();
        self.unmet = unmet(&nearest.board);
        self.nearest = Some(nearest);
    }
}

/// Where the player has not been yet.
struct Visits {
    player: KindSet,
    unvisited: Region,
}

impl Visits {
    /// With no player, a lone piece stands in: for choice, one that the goal is about.
    fn new(setting: &Setting) -> Option<Self> {
        let (pieces, vocabulary) = (Controls::new(setting).pieces, setting.vocabulary());
        let kinds = |archetype| {
            vocabulary.kinds().filter(|kind| pieces[kind.index()] == archetype).collect::<KindSet>()
        };
        let is_lone = |&kind: &Kind| {
            let (piece, facings) = (vocabulary.piece(kind), vocabulary.facings(kind));
            let alike = setting.start.pieces.iter().flatten().filter(|&&of| facings.contains(of));
            (piece.form == Form::Single || piece.traits.facing.is_some()) && alike.count() == 1
        };
        let lone = || {
            kinds(Archetype::Target).iter().chain(kinds(Archetype::Ordinary).iter()).find(is_lone)
        };
        let player = vocabulary.facings(kinds(Archetype::Player).iter().next().or_else(lone)?);
        let walls = kinds(Archetype::Wall);
        let inside = setting.grid.cells().clone() - &Enclosure::of(setting).outside;
        let is_open = |cell| setting.start.piece(cell).is_none_or(|kind| !walls.contains(kind));
        Some(Self { player, unvisited: inside.filter(is_open) })
    }

    fn add(&mut self, state: &State) {
        let is_clear = |cell| state.piece(cell).is_none_or(|kind| !self.player.contains(kind));
        self.unvisited = self.unvisited.filter(is_clear);
    }
}
