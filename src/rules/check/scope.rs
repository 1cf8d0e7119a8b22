//! What names stand for, and where they can be seen.

use std::rc::Rc;

use super::calls::{FUNCTIONS, Template};
use super::value::Value;
use super::{Checked, Checker};
use crate::grid::{Direction, Directions};
use crate::hash::Map;
use crate::rules::syntax::{Span, Word};
use crate::rules::{CounterId, Kind, KindSet, MarkId, Slot};
use crate::source::{Diagnostic, nearest};

const CONSTANTS: [&str; 5] = ["empty", "board", "placed", "sides", "corners"];

#[derive(Clone)]
pub(super) enum Symbol<'a> {
    Piece(Kind),
    Family(KindSet),
    Body(Kind),
    Mark(MarkId),
    Counter(CounterId),
    /// A `let` with no parameters.
    Alias(Rc<Value>),
    /// A `let` with parameters.
    Template(Rc<Template<'a>>),
    /// A parameter of the `let` being declared, by position.
    Parameter(usize),
    Cells(Slot),
    /// A picked direction.
    Direction(Slot),
    /// A binding of the pattern whose left side is being checked.
    Pending,
}

impl Symbol<'_> {
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Piece(_) => "a piece",
            Self::Family(_) => "a family of pieces",
            Self::Body(_) => "a body",
            Self::Mark(_) => "a mark",
            Self::Counter(_) => "a counter",
            Self::Alias(_) | Self::Template(_) => "a `let`",
            Self::Parameter(_) => "a parameter",
            Self::Cells(_) | Self::Pending => "a binding",
            Self::Direction(_) => "a picked direction",
        }
    }

    pub fn kinds(&self) -> Option<KindSet> {
        match *self {
            Self::Piece(kind) | Self::Body(kind) => Some(KindSet::from_iter([kind])),
            Self::Family(kinds) => Some(kinds),
            _ => None,
        }
    }
}

/// No name may hide another, so one table holds declarations, bindings and parameters alike.
#[derive(Default)]
pub(super) struct Scope<'a> {
    symbols: Map<&'a str, (Symbol<'a>, Span)>,
    /// The directions that each pick of this move may give.
    pub picks: Map<usize, Directions>,
}

impl<'a> Scope<'a> {
    /// What `word` stands for where it was typed, so that a `let` sees nothing declared below it.
    pub fn get(&self, word: Word) -> Option<&Symbol<'a>> {
        let (symbol, declared) = self.symbols.get(word.text)?;
        (declared.start <= word.span.start || matches!(symbol, Symbol::Pending)).then_some(symbol)
    }

    pub fn set(&mut self, name: Word<'a>, symbol: Symbol<'a>) {
        self.symbols.insert(name.text, (symbol, name.span));
    }

    pub fn forget(&mut self, name: Word) {
        self.symbols.remove(name.text);
    }
}

fn built_in_names<'n>() -> impl Iterator<Item = &'n str> {
    let functions = FUNCTIONS.iter().map(|function| function.name);
    CONSTANTS.into_iter().chain(Direction::ALL.map(Direction::name)).chain(functions)
}

impl<'a> Checker<'a> {
    pub(super) fn declare(&mut self, name: Word<'a>, symbol: Symbol<'a>) -> Checked<()> {
        if let Some((first, span)) = self.scope.symbols.get(name.text) {
            let (noun, line) = (first.noun(), self.line(*span));
            return Err(self
                .error(
                    name.span,
                    format!("`{}` is already {noun}, declared on line {line}", name.text),
                )
                .with_help("choose another name"));
        }
        self.scope.set(name, symbol);
        Ok(())
    }

    /// For a name that stands for something other than the `wanted` thing, or for nothing.
    pub(super) fn misused(&self, name: Word, wanted: &str, help: &str) -> Diagnostic {
        let is_built_in = built_in_names().any(|built_in| built_in == name.text);
        let noun = match self.scope.get(name) {
            Some(symbol) => symbol.noun(),
            None if is_built_in || name.text == "void" => "built in",
            None => return self.unknown(name),
        };
        let error = self
            .error(name.span, format!("`{}` is {noun}, not {wanted}", name.text))
            .with_help(help);
        match self.scope.symbols.get(name.text).filter(|_| is_built_in) {
            Some(&(_, span)) => error.with_note(format!(
                "its declaration on line {} hides the built-in name",
                self.line(span)
            )),
            None => error,
        }
    }

    pub(super) fn unknown(&self, name: Word) -> Diagnostic {
        let known = self.scope.symbols.keys().copied().chain(built_in_names());
        let help = match name.text {
            "void" => "a region never holds an off position; in a pattern, `!board` is one".into(),
            "groups" | "kinds" => format!("it stands only in `pick x in {}(R)`", name.text),
            _ => match nearest(name.text, known) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "a name must be declared or bound before it is used".to_owned(),
            },
        };
        self.error(name.span, format!("unknown name `{}`", name.text)).with_help(help)
    }
}
