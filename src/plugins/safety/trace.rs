//! The analysis of one board, for programs, people and Graphviz.

use std::fmt;

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::components::{self, Component, Contact, Graph, contacts, whites};
use super::kills::{self, Kill};
use crate::engine::{Board, Move, Puzzle};
use crate::error::Error;
use crate::plugins::model::FOX_AND_GO_2;
use crate::source::printable;

/// How the `safety` plugin solves a level of Fox and Go 2. `Display` tells it to people.
///
/// ```
/// use gridrule::{Puzzle, Rules, SafetyTrace};
///
/// let level = Rules::builtin("fox-and-go-2")?.level("o..\n.oo\no..")?;
/// let trace = SafetyTrace::new(&Puzzle::new(level)?)?;
/// assert_eq!(trace.captured(), 4);
/// assert_eq!(trace.kills().len(), 3);
/// # Ok::<(), gridrule::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SafetyTrace {
    title: String,
    /// What the rules call the move.
    place: String,
    graph: Graph,
    kills: Vec<Kill>,
}

impl SafetyTrace {
    /// Analyses a level.
    ///
    /// # Errors
    /// [`Error::NotApplicable`] if the rules are not those of Fox and Go 2, or the level starts
    /// with black stones.
    pub fn new(puzzle: &Puzzle) -> Result<Self, Error> {
        Self::analyse(&puzzle.start()).map_err(Error::NotApplicable)
    }

    /// The analysis, or why it does not fit.
    pub(super) fn analyse(board: &Board) -> Result<Self, String> {
        let puzzle = board.puzzle();
        let (place, black) = FOX_AND_GO_2.recognise(puzzle.rules(), |like| {
            Some((like.move_name("place")?.to_owned(), like.piece_name("black")?.to_owned()))
        })?;
        if *board != puzzle.start() {
            return Err("play has begun, and the analysis holds only at a level's start".into());
        }
        if let Some(cell) = puzzle.cells().find(|&cell| board.piece(cell) == Some(&black)) {
            return Err(format!("{cell} holds `{black}`, and the analysis allows no such stone"));
        }
        let level = puzzle.level();
        let title = level.title().map(|title| format!(": {title}")).unwrap_or_default();
        let graph = components::graph(board);
        let kills = kills::kills(&graph);
        Ok(Self { title: format!("level {}{title}", level.number()), place, graph, kills })
    }

    /// The components, in the reading order of their first cells.
    pub fn components(&self) -> impl ExactSizeIterator<Item = &Component> {
        self.graph.raw_nodes().iter().map(|node| &node.weight)
    }

    /// The components that touch one. All are given by position in [`SafetyTrace::components`].
    pub fn neighbours(&self, component: usize) -> Vec<usize> {
        self.neighbours_where(component, |_| true)
    }

    /// For a white component, the empty ones that are unsafe for it at the start: those whose every
    /// cell touches it. For an empty component, the white ones for which it is unsafe.
    pub fn unsafe_neighbours(&self, component: usize) -> Vec<usize> {
        self.neighbours_where(component, |contact| contact.is_unsafe)
    }

    fn neighbours_where(&self, component: usize, holds: fn(&Contact) -> bool) -> Vec<usize> {
        let node = (component < self.graph.node_count()).then(|| NodeIndex::new(component));
        let around = node.into_iter().flat_map(|node| contacts(&self.graph, node));
        around.filter(|(_, contact)| holds(contact)).map(|(other, _)| other.index()).collect()
    }

    /// The kills, in order of play. A component may also fall earlier, along with another.
    pub fn kills(&self) -> &[Kill] {
        &self.kills
    }

    /// The most white stones that Black can capture.
    pub fn captured(&self) -> usize {
        self.kills.iter().map(|kill| self.component(kill.component).cells().len()).sum()
    }

    /// A legal order of play that captures that many.
    pub fn moves(&self) -> Vec<Move> {
        let placements = self.kills.iter().flat_map(|kill| &kill.placements);
        placements.map(|&cell| Move::new(&self.place, [cell])).collect()
    }

    /// The graph of components in Graphviz's DOT language.
    ///
    /// White components are ellipses, shaded if killed; empty ones are boxes. A bold red edge joins
    /// a white component to a neighbour that is unsafe for it at the start.
    pub fn to_dot(&self) -> String {
        let (graph, turns) = (&self.graph, self.turns());
        let mut lines = vec![format!("graph components {{\n  label={};", quoted(&self.title))];
        for (component, turn) in self.components().zip(turns) {
            let (fate, style) = match turn {
                Some(turn) => (format!("\\nkill {turn}"), "style=filled"),
                None if component.is_white() => ("\\nlives".to_owned(), "style=solid"),
                None => (String::new(), "shape=box"),
            };
            let (name, extent) = (component.name(), extent(component));
            lines.push(format!("  {name} [label=\"{name}\\n{extent}{fate}\", {style}];"));
        }
        for edge in graph.edge_references() {
            let style = if edge.weight().is_unsafe { " [color=red, style=bold]" } else { "" };
            let (white, empty) = (graph[edge.source()].name(), graph[edge.target()].name());
            lines.push(format!("  {white} -- {empty}{style};"));
        }
        lines.join("\n") + "\n}\n"
    }

    fn component(&self, index: usize) -> &Component {
        &self.graph[NodeIndex::new(index)]
    }

    /// For each component, the number of its kill.
    fn turns(&self) -> Vec<Option<usize>> {
        let mut turns = vec![None; self.graph.node_count()];
        self.kills.iter().zip(1..).for_each(|(kill, turn)| turns[kill.component] = Some(turn));
        turns
    }

    fn names(&self, components: &[usize]) -> String {
        let names: Vec<_> = components.iter().map(|&at| self.component(at).name()).collect();
        if names.is_empty() { "none".to_owned() } else { names.join(" ") }
    }

    fn describe(&self, kill: &Kill) -> String {
        let cells: Vec<_> = kill.placements.iter().map(ToString::to_string).collect();
        let mut text = match cells.is_empty() {
            true => "already surrounded".to_owned(),
            false => format!("{} {}", self.place, cells.join(" ")),
        };
        if !kill.made_safe.is_empty() {
            text += &format!("; makes {} safe", self.names(&kill.made_safe));
        }
        text
    }
}

impl fmt::Display for SafetyTrace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whites: Vec<usize> = whites(&self.graph).map(NodeIndex::index).collect();
        writeln!(f, "components:")?;
        for &white in &whites {
            let component = self.component(white);
            let (all, risky) = (self.neighbours(white), self.unsafe_neighbours(white));
            write!(f, "  {}: {}", component.name(), extent(component))?;
            writeln!(f, "; neighbours {}; unsafe {}", self.names(&all), self.names(&risky))?;
        }
        for empty in self.components().filter(|component| !component.is_white()) {
            writeln!(f, "  {}: {}", empty.name(), extent(empty))?;
        }
        writeln!(f, "kills:{}", if self.kills.is_empty() { " none" } else { "" })?;
        for (kill, turn) in self.kills.iter().zip(1..) {
            let name = self.component(kill.component).name();
            writeln!(f, "  {turn}. {name}: {}", self.describe(kill))?;
        }
        let turns = self.turns();
        let alive: Vec<usize> = whites.into_iter().filter(|&at| turns[at].is_none()).collect();
        write!(f, "alive: {}\nstones captured: {}", self.names(&alive), self.captured())
    }
}

/// `3 stones at r1c2`.
fn extent(component: &Component) -> String {
    let (count, first) = (component.cells().len(), component.cells()[0]);
    let noun = if component.is_white() { "stone" } else { "cell" };
    format!("{count} {noun}{} at {first}", if count == 1 { "" } else { "s" })
}

/// Users' text as a DOT string. Graphviz reads entities in labels, so `&` is escaped too.
fn quoted(text: &str) -> String {
    let escaped = printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{escaped}\"")
}
