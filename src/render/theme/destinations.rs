//! Where the goal wants the pieces, so that a picture can point it out.
//!
//! The goal is asked, and not read: each kind of piece that it names is set down alone on each
//! cell. So `any(red & edge(right))` and `col(red) == 5` give the same cells. Nothing but the
//! picture rests on the answer.

use super::{Colour, Look, goal_picture};
use crate::controls::{Archetype, Controls};
use crate::engine::reference::{Interpreter, Scope};
use crate::engine::{Board, Puzzle, Setting, State};
use crate::grid::{Cell, CellId, Direction, Region, Topology};
use crate::hash::Set;
use crate::rules::{Condition, Kind, KindSet, Label, Part, RegionExpr};
use crate::search::Watch;

/// On a larger board the asking is slow, and the cells are too small to see.
const MOST_CELLS: usize = 4096;
/// A piece that has more states by itself is on no lane.
const MOST_LANE_STATES: usize = 256;

#[derive(Clone, Debug, Default)]
pub(crate) struct Destinations {
    /// Each cell with the colour of the piece that belongs there.
    pub cells: Vec<(CellId, Colour)>,
    /// Where a piece's lane runs from its destination to the edge of the board.
    pub exits: Vec<(CellId, Direction, Colour)>,
}

impl Destinations {
    /// At a limit, gives those that it has found.
    pub fn new(puzzle: &Puzzle, controls: &Controls, looks: &[Look], watch: &Watch) -> Self {
        let setting = puzzle.setting();
        let is_wall = |kind: Kind| controls.pieces[kind.index()] == Archetype::Wall;
        if let Some(goal) = goal_picture(setting) {
            return Self::of_picture(setting, goal, looks, is_wall);
        }
        let (mut found, mut clauses) = (Self::default(), Vec::new());
        if let (Some(goal), None) = (&setting.rules().goal, &setting.rules().pencil)
            && controls.in_play.len() <= MOST_CELLS
        {
            split_at_and(&goal.item, &mut clauses);
        }
        let bare = keeping(setting, |cell| setting.start.piece(cell).is_some_and(is_wall));
        for clause in clauses {
            for piece in named_pieces(setting, clause, is_wall) {
                let probe = Probe { puzzle, clause, piece: &piece, watch };
                let Some(places) = probe.best_places(&bare, &controls.in_play) else { continue };
                found.add(&probe, places, looks[piece.kind.index()].colour(piece.label));
            }
        }
        found
    }

    /// The pieces of a goal picture, if they are few enough to point out on the board.
    fn of_picture(
        setting: &Setting,
        goal: &State,
        looks: &[Look],
        is_wall: impl Fn(Kind) -> bool,
    ) -> Self {
        let wanted = |cell| {
            let kind = goal.piece(cell).filter(|&kind| !is_wall(kind))?;
            Some((cell, looks[kind.index()].colour(goal.tile(cell).label)))
        };
        let board = setting.grid.cells();
        let cells: Vec<_> = board.iter().filter_map(wanted).collect();
        Self {
            cells: if cells.len() * 3 <= board.len() { cells } else { Vec::new() },
            exits: Vec::new(),
        }
    }

    fn add(&mut self, probe: &Probe<'_>, mut places: Vec<Region>, colour: Colour) {
        let grid = &probe.puzzle.setting().grid;
        if let Some((lane, ends)) = probe.lane()
            && places.iter().any(|place| place.is_within(&lane))
        {
            places.retain(|place| place.is_within(&lane));
            for (cell, end) in
                places.iter().flat_map(Region::iter).flat_map(|at| ends.map(|end| (at, end)))
            {
                self.exits
                    .extend(grid.adjacent(cell, end).is_none().then_some((cell, end, colour)));
            }
        }
        let tinted = grid.region(self.cells.iter().map(|&(cell, _)| cell));
        let cells = grid.region(places.iter().flat_map(Region::iter));
        self.cells.extend(cells.iter().filter(|&at| !tinted.contains(at)).map(|at| (at, colour)));
    }
}

fn split_at_and<'a>(condition: &'a Condition, clauses: &mut Vec<&'a Condition>) {
    match condition {
        Condition::And(a, b) => [a, b].into_iter().for_each(|part| split_at_and(part, clauses)),
        clause => clauses.push(clause),
    }
}

/// The start with only the pieces on some cells.
fn keeping(setting: &Setting, is_kept: impl Fn(CellId) -> bool) -> State {
    let mut state = setting.start.clone();
    setting
        .grid
        .cells()
        .iter()
        .filter(|&cell| !is_kept(cell))
        .for_each(|cell| state.put(cell, None));
    state
}

/// A piece as it stands at the start.
struct Piece {
    kind: Kind,
    label: Label,
    cells: Region,
    /// Whether no other piece is among those that the goal names with it.
    is_alone: bool,
}

/// For each set of kinds that a clause names, the first piece of the start that is no wall.
fn named_pieces(
    setting: &Setting,
    clause: &Condition,
    is_wall: impl Fn(Kind) -> bool,
) -> Vec<Piece> {
    let (grid, start, mut named) = (&setting.grid, &setting.start, Vec::<KindSet>::new());
    Part::Condition(clause).regions(&mut |region| match region {
        RegionExpr::Kinds(kinds) if !named.contains(kinds) => named.push(*kinds),
        _ => {}
    });
    let first_of = |kinds: KindSet| {
        let is_named = |kind| kinds.contains(kind) && !is_wall(kind);
        let all = grid.cells().filter(|cell| start.piece(cell).is_some_and(is_named));
        let (first, tile) = all.first().map(|first| (first, start.tile(first)))?;
        let cells =
            start.body(first).map_or_else(|| grid.region([first]), |_| start.group(grid, first));
        Some(Piece { kind: tile.kind?, label: tile.label, is_alone: cells == all, cells })
    };
    named.into_iter().filter_map(first_of).collect()
}

/// Asks one clause of the goal about one piece.
struct Probe<'a> {
    puzzle: &'a Puzzle,
    clause: &'a Condition,
    piece: &'a Piece,
    watch: &'a Watch,
}

impl Probe<'_> {
    /// Where the piece brings the clause nearest to holding on the `bare` board, if those places
    /// are the fewer, and enough to make it hold. Those that the clause's marks show are left out.
    fn best_places(&self, bare: &State, in_play: &Region) -> Option<Vec<Region>> {
        let (setting, mut state, mut tried) = (self.puzzle.setting(), bare.clone(), Vec::new());
        let free = in_play.filter(|cell| bare.piece(cell).is_none());
        for place in free.iter().filter_map(|first| self.moved_to(first)) {
            self.watch.check(0).ok()?;
            if place.is_within(&free) {
                self.set_down(&place, &mut state);
                let shortfall = shortfall(Scope::unbound(setting, &state), self.clause, true)?;
                place.iter().for_each(|cell| state.put(cell, None));
                tried.push((shortfall, place));
            }
        }
        let (least, count) = (tried.iter().map(|(shortfall, _)| *shortfall).min()?, tried.len());
        tried.retain(|(shortfall, _)| *shortfall == least);
        let mut best: Vec<_> = tried.into_iter().map(|(_, place)| place).collect();
        let is_enough = best.len() * 2 <= count
            && best.iter().any(|place| {
                self.set_down(place, &mut state);
                Scope::unbound(setting, &state).condition(self.clause).is_ok_and(|holds| holds)
            });
        Part::Condition(self.clause).regions(&mut |region| {
            if let RegionExpr::Mark(mark) = region {
                best.retain(|place| !place.meets(&bare.marks[mark.0]));
            }
        });
        (is_enough && !best.is_empty()).then_some(best)
    }

    /// The piece's cells with its first on `first`, if they fit on the board.
    fn moved_to(&self, first: CellId) -> Option<Region> {
        let grid = &self.puzzle.setting().grid;
        let (from, to) = (grid.cell(self.piece.cells.first()?), grid.cell(first));
        let offset = (to.row as i32 - from.row as i32, to.col as i32 - from.col as i32);
        let cells =
            grid.region(self.piece.cells.iter().filter_map(|at| grid.displaced(at, offset)));
        (cells.len() == self.piece.cells.len()).then_some(cells)
    }

    fn set_down(&self, place: &Region, state: &mut State) {
        place.iter().for_each(|cell| state.put(cell, Some(self.piece.kind)));
        if self.puzzle.setting().vocabulary().is_body(self.piece.kind) {
            state.tag_body(place, self.piece.label);
        }
    }

    /// If the piece can move by itself on an empty board, but never out of its rows or its columns:
    /// those, and the two ways along them.
    fn lane(&self) -> Option<(Region, [Direction; 2])> {
        let (setting, Piece { kind, cells, is_alone, .. }) = (self.puzzle.setting(), self.piece);
        let grid = &setting.grid;
        if !is_alone || grid.topology() == Topology::Hex {
            return None;
        }
        let lines = |line: fn(Cell) -> usize| {
            let own: Set<_> = cells.iter().map(|cell| line(grid.cell(cell))).collect();
            grid.cells().filter(|cell| own.contains(&line(grid.cell(cell))))
        };
        let mut lanes = vec![
            (lines(|cell| cell.row), [Direction::Left, Direction::Right]),
            (lines(|cell| cell.col), [Direction::Up, Direction::Down]),
        ];
        let alone = keeping(setting, |cell| cells.contains(cell));
        let mut seen = Set::from_iter([alone.clone()]);
        let mut pending = vec![Board::new(self.puzzle.clone(), alone)];
        while let Some(board) = pending.pop() {
            let covered = grid.cells().filter(|cell| board.state().piece(cell) == Some(*kind));
            lanes.retain(|(lane, _)| covered.is_within(lane));
            if lanes.is_empty() || seen.len() > MOST_LANE_STATES {
                return None;
            }
            let mut interpreter = Interpreter::new(&board, self.watch);
            for rule in &setting.rules().moves {
                let next = interpreter.links(rule).ok()?.into_iter().map(|(_, next)| next);
                pending.extend(next.filter(|next| seen.insert(next.state().clone())));
            }
        }
        // A piece that never moved is still on both.
        lanes.pop().filter(|_| lanes.is_empty())
    }
}

/// How far a condition is from being as `wanted`: 0 if it is. `None` at a fault.
fn shortfall(scope: Scope<'_>, condition: &Condition, wanted: bool) -> Option<u64> {
    Some(match condition {
        _ if scope.condition(condition).ok()? == wanted => 0,
        Condition::Not(inner) => shortfall(scope, inner, !wanted)?,
        Condition::Any(region) => scope.region(region).len().max(1) as u64,
        Condition::Compare(_, a, b) => scope.number(a).ok()?.abs_diff(scope.number(b).ok()?).max(1),
        Condition::And(..) | Condition::Or(..) | Condition::Some(_) | Condition::Formed => 1,
        Condition::Constant(_) | Condition::Same(..) | Condition::Held(..) => 1,
        Condition::Distinct(_) | Condition::Runs(..) => 1,
    })
}
