//! From the text of a rules file to checked rules.

mod tree;
mod vocabulary;

use std::sync::Arc;

pub(crate) use tree::*;
pub(crate) use vocabulary::*;

use crate::grid::Topology;
use crate::source::{Diagnostic, Place, Source};

/// How pictures are typed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Layout {
    #[default]
    Chars,
    Words,
    Fences,
}

/// What the `levels` lines ask of every level.
#[derive(Clone, Debug, Default)]
pub(crate) struct LevelOptions {
    pub rectangular: bool,
    pub folded: bool,
    pub sorted: bool,
    pub requirements: Vec<Located<Condition>>,
}

/// Everything that a rules file says.
#[derive(Debug)]
pub(crate) struct Definition {
    pub source: Source,
    pub title: Option<String>,
    pub topology: Topology,
    pub layout: Layout,
    pub vocabulary: Vocabulary,
    pub moves: Vec<MoveRule>,
    pub after: Block,
    pub goal: Option<Located<Condition>>,
    pub objective: Option<Objective>,
    pub heuristics: Vec<NamedHeuristic>,
    pub levels: LevelOptions,
    /// Whether any expression reads `placed`, so that levels need a goal picture.
    pub uses_placed: bool,
    /// The byte of `source` at which the line after `---` starts.
    pub levels_start: Option<usize>,
    pub warnings: Vec<Diagnostic>,
}

impl Definition {
    pub fn place(&self, origin: &Origin) -> Place {
        self.source.place(origin.0.clone())
    }
}

/// A checked rules file. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Rules(Arc<Definition>);

impl Rules {
    pub(crate) fn definition(&self) -> &Definition {
        &self.0
    }
}
