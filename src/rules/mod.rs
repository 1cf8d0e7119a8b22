//! From the text of a rules file to checked rules.

mod catalogue;
mod check;
mod holdings;
mod interval;
mod level_options;
mod lexer;
mod likeness;
mod limits;
mod lint;
mod movement;
mod parser;
mod pencil;
mod slips;
mod stacks;
mod syntax;
mod tree;
mod visit;
mod vocabulary;

use std::path::Path;
use std::sync::Arc;

pub(crate) use holdings::{Contents, Holdings};
pub(crate) use interval::Interval;
pub(crate) use level_options::{LevelCheck, LevelOptions, Purpose};
pub use likeness::Likeness;
pub(crate) use movement::Movement;
pub(crate) use pencil::{Choose, ClueKinds, ERASE, MAX_CLUE, Pencil};
pub(crate) use tree::*;
pub(crate) use visit::Part;
pub(crate) use vocabulary::*;

use crate::error::Error;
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
    /// The goal cut at its outermost `and`s; or each `choose` and `rule` line.
    pub goal_parts: Vec<Located<Condition>>,
    /// If there is one, the moves and the goal were made from it.
    pub pencil: Option<Pencil>,
    /// The conditions of the `lose` lines.
    pub losses: Vec<Located<Condition>>,
    pub objective: Option<Objective>,
    pub heuristics: Vec<NamedHeuristic>,
    pub levels: LevelOptions,
    /// Whether any expression reads `placed`, so that levels need a goal picture.
    pub uses_placed: bool,
    /// Whether any expression reads `formed`, so that levels need a shape.
    pub uses_formed: bool,
    /// Whether any quantifier goes through `zones`, so that levels need them.
    pub uses_zones: bool,
    /// Whether any expression reads a `clue`, so that levels may give them.
    pub uses_clues: bool,
    /// The byte of `source` at which the line after `---` starts.
    pub levels_start: Option<usize>,
    pub warnings: Vec<Diagnostic>,
}

impl Definition {
    fn read(source: &Source) -> Result<Self, Diagnostic> {
        let (lines, levels_start) = lexer::lines(source)?;
        let declarations = parser::parse(source, &lines)?;
        let mut rules = check::check(source, &declarations, levels_start)?;
        rules.warnings = lint::warnings(&rules);
        rules.warnings.extend(source.encoding_warning(0..levels_start.unwrap_or(usize::MAX)));
        Ok(rules)
    }

    pub fn place(&self, origin: &Origin) -> Place {
        self.source.place(origin.0.clone())
    }
}

/// A checked rules file. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Rules(Arc<Definition>);

impl Rules {
    /// Checks the text of a rules file. Messages call it `rules`.
    ///
    /// ```
    /// let rules = gridrule::Rules::parse(
    ///     r#"
    /// piece peg "o"
    /// empty "."
    /// move jump: [peg peg empty] -> [empty empty peg]
    /// goal count(peg) == 1
    /// "#,
    /// )?;
    /// assert!(rules.move_names().eq(["jump"]));
    /// # Ok::<(), gridrule::Error>(())
    /// ```
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::from_source(Source::new("rules", text))
    }

    /// Checks a named text. The levels after its `---` are not read yet.
    pub fn from_source(source: Source) -> Result<Self, Error> {
        Definition::read(&source).map(|rules| Self(Arc::new(rules))).map_err(Error::Rules)
    }

    /// Reads and checks a rules file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_source(Source::read(path)?)
    }

    /// The built-in puzzle with one of the [`Rules::builtin_names`], such as `sokoban`.
    pub fn builtin(name: &str) -> Result<Self, Error> {
        match catalogue::CATALOGUE.iter().find(|&&(known, _)| known == name) {
            Some((_, text)) => Self::from_source(Source::new(format!("{name}.rules"), text)),
            None => Err(Error::unknown(
                "built-in puzzle",
                name,
                Self::builtin_names().collect::<Vec<&str>>(),
            )),
        }
    }

    /// The names of the built-in puzzles, in alphabetical order.
    pub fn builtin_names() -> impl ExactSizeIterator<Item = &'static str> + Clone {
        catalogue::CATALOGUE.iter().map(|&(name, _)| name)
    }

    /// The title that the `puzzle` line gives.
    pub fn title(&self) -> Option<&str> {
        self.0.title.as_deref()
    }

    /// The whole file, levels included.
    pub fn source(&self) -> &Source {
        &self.0.source
    }

    /// What is valid but cannot be meant, such as a move that never applies. In the file's order.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// The names of the moves, in the order declared.
    pub fn move_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.moves.iter().map(|rule| rule.name.as_str())
    }

    /// These rules less the move called `name`. Their [`Rules::source`] still has it.
    ///
    /// # Errors
    /// [`Error::Unknown`] if there is no such move, and [`Error::NotApplicable`] for a pencil puzzle.
    pub fn without_move(&self, name: &str) -> Result<Self, Error> {
        if self.is_pencil() {
            return Err(Error::NotApplicable(
                "a pencil puzzle has no moves to do without".to_owned(),
            ));
        } else if self.move_names().all(|known| known != name) {
            return Err(Error::unknown("move", name, self.move_names()));
        }
        let mut rest = Definition::read(self.source()).map_err(Error::Rules)?;
        rest.moves = self.0.moves.iter().filter(|rule| rule.name != name).cloned().collect();
        Ok(Self(Arc::new(rest)))
    }

    /// The names of the heuristics that the rules declare, in that order.
    pub fn heuristic_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.heuristics.iter().map(|heuristic| heuristic.name.as_str())
    }

    /// Whether the rules ask to `maximize` or `minimize` a number.
    pub fn has_objective(&self) -> bool {
        self.0.objective.is_some()
    }

    /// Whether these are the rules of a pencil puzzle, which has `choose` and `rule` lines in place
    /// of moves and a goal. Its moves are the entries that a person would write, and cost nothing.
    pub fn is_pencil(&self) -> bool {
        self.0.pencil.is_some()
    }

    pub(crate) fn definition(&self) -> &Definition {
        &self.0
    }
}
