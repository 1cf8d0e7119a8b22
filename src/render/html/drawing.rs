//! One level's boards as the data that the scripts draw, which `assets/data.d.ts` describes.

use serde::Serialize;

use super::barycentre;
use crate::analysis::{StateGraph, StateNode};
use crate::engine::{Board, Move, State};
use crate::error::Error;
use crate::grid::{Cell, CellId, Region};
use crate::hash::Map;
use crate::level::Clue;
use crate::render::report::{List, Object, spelled};
use crate::render::svg::{DEFAULTS, FigureId, Keyframe, Layer, Painter, Placed, Pose};
use crate::render::svg::{SpriteSheet, Timeline};
use crate::render::theme::Theme;
use crate::search::{Meter, Stop};

/// How many times over the text of a part is held, as it is put together.
const COPIES: usize = 3;

pub(super) struct Drawing<'a> {
    sheet: SpriteSheet<'a>,
    painter: Painter<'a>,
    origin: &'a State,
    /// The figures of `origin`. Every other board is given as it differs from them.
    start: Vec<Placed>,
    index_in_start: Map<Placed, usize>,
}

impl<'a> Drawing<'a> {
    pub fn new(theme: &'a Theme) -> Self {
        Self::starting_at(theme, &theme.setting().start)
    }

    pub fn starting_at(theme: &'a Theme, origin: &'a State) -> Self {
        let mut sheet = SpriteSheet::new(theme);
        let start = sheet.figures_on(origin, theme.setting().grid.cells());
        let index_in_start = start.iter().copied().zip(0..).collect();
        Self { sheet, painter: Painter::new(theme), origin, start, index_in_start }
    }

    fn changes(&self, state: &State) -> Region {
        self.sheet.redrawn(self.origin, state)
    }

    fn still(&mut self, state: &State, marked: &[CellId]) -> Object {
        let changes = self.changes(state);
        let gone = self.sheet.figures_on(self.origin, &changes);
        Object::default()
            .with("gone", List(gone.iter().map(|at| self.index_in_start[at])))
            .with("added", List(self.sheet.figures_on(state, &changes).iter().map(placed)))
            .with("counters", spelled(&state.counters))
            .with("marked", indices(marked))
    }

    fn ids(&self, cells: impl IntoIterator<Item = Cell>) -> Vec<CellId> {
        cells.into_iter().filter_map(|cell| self.sheet.theme.setting().grid.id(cell)).collect()
    }

    pub fn start_marking(&mut self, cells: &[Cell]) -> Object {
        self.still(self.origin, &self.ids(cells.iter().copied()))
    }

    pub fn marking(&mut self, board: &Board, cells: &[Cell]) -> Object {
        self.still(board.state(), &self.ids(cells.iter().copied()))
    }

    pub fn start_marking_clues(&mut self, clues: &[Clue]) -> Object {
        let setting = self.sheet.theme.setting();
        let is_marked = |&cell: &Cell| {
            let zones = setting.level.zones(cell).map(|label| Clue::Zone(label.to_owned()));
            let mut own =
                [Clue::Cell(cell), Clue::Mark(cell), Clue::Row(cell.row), Clue::Col(cell.col)]
                    .into_iter()
                    .chain(zones);
            own.any(|clue| clues.contains(&clue))
        };
        let cells = setting.grid.cells().iter().map(|id| setting.grid.cell(id));
        self.start_marking(&cells.filter(is_marked).collect::<Vec<_>>())
    }

    pub fn marking_changes(&mut self, board: &Board) -> Object {
        self.still(board.state(), &self.changes(board.state()).iter().collect::<Vec<_>>())
    }

    /// A board with the cells that the last move names, or with none such, all that has changed.
    pub fn marking_move(&mut self, board: &Board, last: Option<&Move>) -> Object {
        match &self.ids(last.into_iter().flat_map(Move::cells))[..] {
            [] => self.marking_changes(board),
            named => self.still(board.state(), named),
        }
    }

    /// As many of the moves as the limits allow, and the limit that was met.
    pub fn timeline(
        &mut self,
        moves: &[Move],
        meter: &mut Meter,
    ) -> Result<(Object, Option<Stop>), Error> {
        let start = self.sheet.theme.puzzle().start().with_state(self.origin.clone());
        let timeline = Timeline::new(&mut self.sheet, &start, moves, meter)?;
        let change = |&(sprite, Pose { at, is_shown }): &(usize, Pose)| {
            (sprite, at.cell.index(), u8::from(is_shown))
        };
        let frames = timeline.frames.iter().map(|Keyframe { changes, counters }| {
            (List(changes.iter().map(change)), spelled(counters))
        });
        let spare = timeline.sprites[self.start.len()..].iter().map(|pose| placed(&pose.at));
        let data = Object::default()
            .with("spare", List(spare))
            .with("counters", spelled(&start.state().counters))
            .with("frames", List(frames))
            .with("moves", List(timeline.moves.iter().map(|of| (of.end, indices(&of.cells)))))
            .with("stop", timeline.stop.map(|stop| stop.to_string()));
        Ok((data, timeline.stop))
    }

    pub fn graph(&mut self, graph: &StateGraph, meter: &mut Meter) -> Result<Object, Stop> {
        let depths: Vec<_> = graph.nodes().map(|node| node.depth).collect();
        let ends: Vec<_> = graph.edges().map(|edge| (edge.from, edge.to)).collect();
        let places = barycentre::places(&depths, &ends, meter.watch())?;
        let (mut nodes, mut bytes) = (Vec::new(), 0);
        for (node, place) in graph.nodes().zip(places) {
            let kind = match node {
                StateNode { is_goal: true, .. } => "goal",
                StateNode { is_dead_end: true, .. } => "dead",
                StateNode { is_on_shortest_path: true, .. } => "shortest",
                _ => "other",
            };
            let still = self.still(node.board.state(), &[]);
            bytes += COPIES * still.bytes();
            meter.check(bytes)?;
            let described = Object::default().with("depth", node.depth).with("place", place);
            nodes.push(described.with("kind", kind).with("still", still));
        }
        let edges = graph.edges().map(|it| (it.from, it.to, u8::from(it.is_on_shortest_path)));
        Ok(Object::default().with("nodes", nodes).with("edges", List(edges)))
    }

    /// What all the boards have in common. Comes last, when every figure has been met.
    pub fn into_stage(mut self) -> Object {
        let theme = self.sheet.theme;
        let goal = theme.goal().map(|goal| self.still(goal.state(), &[]));
        let (sheet, painter, setting) = (&self.sheet, &self.painter, theme.setting());
        let figure = |(id, figure)| {
            let layer = sheet.layer(FigureId(id)) as u8;
            Object::default().with("svg", painter.figure(figure)).with("layer", layer)
        };
        let span = |line: fn(Cell) -> usize| {
            let lines = || theme.visible().iter().map(|cell| line(setting.grid.cell(cell)));
            [lines().min(), lines().max()].map(|line| line.unwrap_or(1))
        };
        let (backdrop, layers) = (painter.backdrop(), "<g/>".repeat(Layer::COUNT));
        Object::default()
            .with("bounds", painter.bounds())
            .with("pitch", painter.pitch())
            .with("columns", setting.grid.width())
            .with("extent", [span(|cell| cell.row), span(|cell| cell.col)])
            .with("backdrop", format!("<g {DEFAULTS}>{backdrop}{layers}{}</g>", painter.fences()))
            .with("tile", painter.tile())
            .with("figures", List(sheet.figures.iter().enumerate().map(figure)))
            .with("start", List(self.start.iter().map(placed)))
            .with("counters", List(setting.vocabulary().counters.iter().map(|it| &it.name)))
            .with("goal", goal)
    }
}

fn placed(at: &Placed) -> (usize, usize) {
    (at.figure.0, at.cell.index())
}

fn indices(cells: &[CellId]) -> impl Serialize {
    List(cells.iter().map(|cell| cell.index()))
}
