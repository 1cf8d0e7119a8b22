//! What names stand for, and where they can be seen.

use std::rc::Rc;

use super::families::{Family, Thing};
use super::functions::FUNCTIONS;
use super::movements::freedom;
use super::value::Value;
use super::{Checked, Checker};
use crate::grid::Direction;
use crate::hash::Map;
use crate::rules::syntax::{Let, NamedStep, Span, Word};
use crate::rules::{CounterId, Kind, MarkId, Slot, Write};
use crate::source::Diagnostic;
use crate::wording::nearest;

const CONSTANTS: [&str; 7] = ["empty", "board", "nothing", "placed", "formed", "sides", "corners"];

#[derive(Clone)]
pub(super) enum Symbol<'a> {
    Piece(Kind),
    Family(Rc<Family>),
    Body(Kind),
    Mark(MarkId),
    Counter(CounterId),
    /// A `let` at the margin with no parameters.
    Alias(Rc<Value>),
    /// A `let` with parameters. These may have any type, so it is checked anew at each use.
    Template(&'a Let<'a>),
    /// Checked anew at each use, too.
    Step(&'a NamedStep<'a>),
    /// A parameter of the `let` or `step` being declared, by position.
    Parameter(usize),
    /// Cells that the player chose, with the piece that they held.
    Cells(Slot),
    /// A picked direction.
    Direction(Slot),
    /// Any other binding, or an argument; with what it writes, if it stands for one piece.
    Local(Rc<Value>, Option<Write>),
    /// A binding of the pattern whose left side is being checked.
    Pending,
}

impl Symbol<'_> {
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Piece(_) => "a piece",
            Self::Family(family) => match family.members[0].1 {
                Thing::Piece(_) => "a family of pieces",
                Thing::Mark(_) => "a family of marks",
                Thing::Counter(_) => "a family of counters",
            },
            Self::Body(_) => "a body",
            Self::Mark(_) => "a mark",
            Self::Counter(_) => "a counter",
            Self::Alias(_) | Self::Template(_) => "a `let`",
            Self::Step(_) => "a step",
            Self::Parameter(_) => "a parameter",
            Self::Cells(_) | Self::Local(..) | Self::Pending => "a binding",
            Self::Direction(_) => "a picked direction",
        }
    }

    /// The pieces, marks or counters that it names.
    pub fn things(&self) -> Vec<Thing> {
        match self {
            Self::Piece(kind) | Self::Body(kind) => vec![Thing::Piece(*kind)],
            Self::Mark(mark) => vec![Thing::Mark(*mark)],
            Self::Counter(counter) => vec![Thing::Counter(*counter)],
            Self::Family(family) => family.members.iter().map(|&(_, thing)| thing).collect(),
            _ => Vec::new(),
        }
    }
}

struct Entry<'a> {
    symbol: Symbol<'a>,
    declared: Span,
    /// The first byte of the file at which the name has this meaning.
    visible_from: usize,
}

/// No name may hide another that can be seen from it.
#[derive(Default)]
pub(super) struct Scope<'a> {
    declared: Map<&'a str, Entry<'a>>,
    pub locals: Locals<'a>,
}

/// Bindings and parameters. A `let` or a `step` that is written out has its own.
#[derive(Default)]
pub(super) struct Locals<'a> {
    entries: Map<&'a str, Entry<'a>>,
    order: Vec<&'a str>,
}

impl<'a> Locals<'a> {
    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// Forgets all but the first few.
    pub fn truncate(&mut self, len: usize) {
        self.order.drain(len..).for_each(|name| drop(self.entries.remove(name)));
    }

    pub fn get(&self, name: &str) -> Option<&Symbol<'a>> {
        self.entries.get(name).map(|entry| &entry.symbol)
    }

    pub fn insert(&mut self, name: Word<'a>, symbol: Symbol<'a>) {
        self.entries.insert(name.text, Entry { symbol, declared: name.span, visible_from: 0 });
        self.order.push(name.text);
    }
}

impl<'a> Scope<'a> {
    /// What `word` stands for where it was typed, so that a `let` sees nothing declared below it.
    pub fn get(&self, word: Word) -> Option<&Symbol<'a>> {
        self.entry(word).map(|entry| &entry.symbol)
    }

    fn entry(&self, word: Word) -> Option<&Entry<'a>> {
        let declared = || self.declared.get(word.text);
        let entry = self.locals.entries.get(word.text).or_else(declared)?;
        (entry.visible_from <= word.span.start).then_some(entry)
    }

    /// The named steps that can be seen from a place.
    pub fn steps(&self, at: Span) -> impl Iterator<Item = &'a str> {
        let is_step =
            move |&text: &&str| matches!(self.get(Word { text, span: at }), Some(Symbol::Step(_)));
        self.declared.keys().copied().filter(is_step)
    }
}

fn built_in_names<'n>() -> impl Iterator<Item = &'n str> {
    let functions = FUNCTIONS.iter().map(|function| function.name);
    CONSTANTS.into_iter().chain(Direction::ALL.map(Direction::name)).chain(functions)
}

impl<'a> Checker<'a> {
    pub(super) fn declare(&mut self, name: Word<'a>, symbol: Symbol<'a>) -> Checked<()> {
        self.declare_from(name.span.start, name, symbol)
    }

    pub(super) fn declare_from(
        &mut self,
        visible_from: usize,
        name: Word<'a>,
        symbol: Symbol<'a>,
    ) -> Checked<()> {
        self.check_is_new(name)?;
        self.scope.declared.insert(name.text, Entry { symbol, declared: name.span, visible_from });
        Ok(())
    }

    /// Declares a binding or a parameter.
    pub(super) fn bind(&mut self, name: Word<'a>, symbol: Symbol<'a>) -> Checked<()> {
        self.check_is_new(name)?;
        self.scope.locals.insert(name, symbol);
        Ok(())
    }

    fn check_is_new(&self, name: Word) -> Checked<()> {
        let Some(first) = self.scope.entry(name) else { return Ok(()) };
        let (noun, line) = (first.symbol.noun(), self.line(first.declared));
        let cause = format!("`{}` is already {noun}, declared on line {line}", name.text);
        Err(self.error(name.span, cause).with_help("choose another name"))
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
        match self.scope.entry(name).filter(|_| is_built_in) {
            Some(entry) => error.with_note(format!(
                "its declaration on line {} hides the built-in name",
                self.line(entry.declared)
            )),
            None => error,
        }
    }

    pub(super) fn unknown(&self, name: Word) -> Diagnostic {
        // A call can be a slip only for what takes arguments, and a bare name for what takes none.
        let is_call = self.source.text()[name.span.end..].starts_with('(');
        let fits = |text: &&str| {
            let word = Word { text, span: name.span };
            let is_visible =
                self.scope.get(word).is_some() || !self.scope.declared.contains_key(text);
            is_visible && self.usage(word).is_some() == is_call
        };
        let own = self.scope.declared.keys().chain(&self.scope.locals.order);
        let known = own.copied().chain(built_in_names()).filter(fits);
        let help = match name.text {
            "void" => "a region never holds an off position; in a pattern, `!board` is one".into(),
            "groups" | "kinds" => {
                format!("it stands only after `in`, as in `pick x in {}(R)`", name.text)
            }
            text if freedom(text).is_some() => {
                format!("it stands only after `in`, as in `pick p in {text}(SHAPE, ROOM)`")
            }
            "true" | "false" => "`any(board)` always holds, and `none(board)` never does".into(),
            "cells" | "rows" | "cols" | "blocks" | "zones" => {
                "it stands only after `in`, in a quantifier or a `for`".into()
            }
            "matches" => "write `matches [a b]`, with a space before the pattern".into(),
            _ => match nearest(name.text, known) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None if is_call => {
                    let functions: Vec<_> =
                        FUNCTIONS.iter().map(|function| function.name).collect();
                    format!("the functions are {}, and those of `let`", functions.join(", "))
                }
                None => "a name must be declared or bound before it is used".to_owned(),
            },
        };
        self.error(name.span, format!("unknown name `{}`", name.text)).with_help(help)
    }
}
