//! The white and the empty components of a board, and which of them touch.

use petgraph::graph::{NodeIndex, UnGraph};
use petgraph::unionfind::UnionFind;
use petgraph::visit::EdgeRef;

use crate::engine::Board;
use crate::grid::{Cell, CellId, Grid};

/// A largest connected patch of white stones, or of empty cells.
#[derive(Clone, Debug)]
pub struct Component {
    name: String,
    is_white: bool,
    cells: Vec<Cell>,
}

impl Component {
    /// `W1`, `W2`... for white components and `E1`, `E2`... for empty ones, in reading order.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is made of white stones.
    pub fn is_white(&self) -> bool {
        self.is_white
    }

    /// Its cells in reading order. There is at least one.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }
}

/// Where an empty component touches a white one.
#[derive(Clone, Debug)]
pub(super) struct Contact {
    /// The empty cells that touch, in reading order.
    pub liberties: Vec<Cell>,
    /// Whether they are the whole component, so that surrounding the stones would fill it.
    pub is_unsafe: bool,
}

pub(super) type Graph = UnGraph<Component, Contact>;

/// The bipartite graph of a board without black stones.
pub(super) fn graph(board: &Board) -> Graph {
    let grid = &board.setting().grid;
    let is_white = |cell| board.state().piece(cell).is_some();
    let mut patches = UnionFind::<usize>::new(grid.area());
    for (a, b) in neighbouring_cells(grid).filter(|&(a, b)| is_white(a) == is_white(b)) {
        patches.union(a.index(), b.index());
    }
    let patches = patches.into_labeling();

    let mut graph = Graph::default();
    let mut nodes = vec![None; grid.area()];
    let (mut whites, mut empties) = (0, 0);
    for cell in grid.cells().iter() {
        let node = *nodes[patches[cell.index()]].get_or_insert_with(|| {
            let is_white = is_white(cell);
            let (letter, count) = if is_white { ('W', &mut whites) } else { ('E', &mut empties) };
            *count += 1;
            let name = format!("{letter}{count}");
            graph.add_node(Component { name, is_white, cells: Vec::new() })
        });
        graph[node].cells.push(grid.cell(cell));
    }

    let node = |cell: CellId| nodes[patches[cell.index()]];
    let touches = neighbouring_cells(grid).filter(|&(a, b)| is_white(a) && !is_white(b));
    let touches = touches.filter_map(|(a, b)| Some((node(a)?, node(b)?, grid.cell(b))));
    join(&mut graph, touches.collect());
    graph
}

/// Each pair of neighbours, both ways round.
fn neighbouring_cells(grid: &Grid) -> impl Iterator<Item = (CellId, CellId)> {
    grid.cells().iter().flat_map(move |cell| {
        grid.sides().iter().filter_map(move |side| Some((cell, grid.step(cell, side)?)))
    })
}

/// Adds the edges, given each white component with an empty one and a cell of it that touches.
fn join(graph: &mut Graph, mut touches: Vec<(NodeIndex, NodeIndex, Cell)>) {
    touches.sort_unstable();
    touches.dedup();
    for contact in touches.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (white, empty, _) = contact[0];
        let liberties: Vec<Cell> = contact.iter().map(|&(.., cell)| cell).collect();
        let is_unsafe = liberties.len() == graph[empty].cells.len();
        graph.add_edge(white, empty, Contact { liberties, is_unsafe });
    }
}

pub(super) fn whites(graph: &Graph) -> impl Iterator<Item = NodeIndex> {
    graph.node_indices().filter(|&node| graph[node].is_white)
}

/// The components that touch one, in reading order.
pub(super) fn contacts(graph: &Graph, node: NodeIndex) -> Vec<(NodeIndex, &Contact)> {
    let mut contacts: Vec<_> =
        graph.edges(node).map(|edge| (edge.target(), edge.weight())).collect();
    contacts.sort_unstable_by_key(|&(other, _)| other);
    contacts
}
