//! Calls: of the built-in functions, and of `let`s, which are written out where they are used.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::rc::Rc;

use super::scope::Symbol;
use super::value::{Extent, Tree, Value};
use super::{Checked, Checker};
use crate::hash::Map;
use crate::rules::syntax::{Expr, Let, Span, Word};
use crate::rules::{Condition, DirectionsExpr, NumberExpr, RegionExpr};
use crate::source::{Diagnostic, Place};

pub(super) struct Function {
    pub name: &'static str,
    parameters: &'static str,
    arity: RangeInclusive<usize>,
    build: fn(&mut Given) -> Checked<Tree>,
}

impl Function {
    const fn new(
        name: &'static str,
        parameters: &'static str,
        arity: RangeInclusive<usize>,
        build: fn(&mut Given) -> Checked<Tree>,
    ) -> Self {
        Self { name, parameters, arity, build }
    }
}

pub(super) static FUNCTIONS: [Function; 11] = [
    Function::new("any", "REGION", 1..=1, |given| {
        Ok(Tree::Condition(Condition::Any(*given.region()?)))
    }),
    Function::new("none", "REGION", 1..=1, |given| {
        Ok(Tree::Condition(Condition::Not(Box::new(Condition::Any(*given.region()?)))))
    }),
    Function::new("count", "REGION", 1..=1, |given| {
        Ok(Tree::Number(NumberExpr::Count(*given.region()?)))
    }),
    Function::new("row", "REGION", 1..=1, |given| {
        Ok(Tree::Number(NumberExpr::Row(*given.region()?)))
    }),
    Function::new("col", "REGION", 1..=1, |given| {
        Ok(Tree::Number(NumberExpr::Col(*given.region()?)))
    }),
    Function::new("near", "REGION, DIRECTIONS", 1..=2, |given| {
        Ok(Tree::Region(RegionExpr::Near(given.region()?, given.directions()?)))
    }),
    Function::new("flood", "FROM, THROUGH", 2..=2, |given| {
        Ok(Tree::Region(RegionExpr::Flood { from: given.region()?, through: given.region()? }))
    }),
    Function::new("ray", "FROM, THROUGH, DIRECTIONS", 3..=3, |given| {
        let (from, through) = (given.region()?, given.region()?);
        Ok(Tree::Region(RegionExpr::Ray { from, through, along: given.directions()? }))
    }),
    Function::new("group", "REGION", 1..=1, |given| {
        Ok(Tree::Region(RegionExpr::Group(given.region()?)))
    }),
    Function::new("edge", "DIRECTIONS", 1..=1, |given| {
        Ok(Tree::Region(RegionExpr::Edge(given.directions()?)))
    }),
    Function::new("start", "REGION", 1..=1, |given| {
        Ok(Tree::Region(RegionExpr::Start(given.unbound_region()?)))
    }),
];

pub(super) fn function(name: &str) -> Option<&'static Function> {
    FUNCTIONS.iter().find(|function| function.name == name)
}

/// The arguments of a built-in function, as many as it takes, to be read in order.
struct Given<'c, 'a> {
    checker: &'c mut Checker<'a>,
    values: VecDeque<Value>,
}

impl Given<'_, '_> {
    fn region(&mut self) -> Checked<Box<RegionExpr>> {
        let value = self.values.pop_front().expect("the arity was checked");
        self.checker.as_region(value).map(Box::new)
    }

    fn unbound_region(&mut self) -> Checked<Box<RegionExpr>> {
        if let Some(value) = self.values.front().filter(|value| value.extent.holds_binding) {
            return Err(self
                .checker
                .error(value.span, "the region of `start` may hold no binding")
                .with_help("use the binding outside, as in `x & start(R)`"));
        }
        self.region()
    }

    /// `sides`, where the argument is left out.
    fn directions(&mut self) -> Checked<DirectionsExpr> {
        match self.values.pop_front() {
            Some(value) => self.checker.as_directions(value),
            None => Ok(self.checker.sides()),
        }
    }
}

/// A `let` with parameters. These may have any type, so it is checked anew at each use.
pub(super) struct Template<'a> {
    syntax: &'a Let<'a>,
    positions: Map<&'a str, usize>,
}

/// One use of a [`Template`].
pub(super) struct Use<'a> {
    template: Rc<Template<'a>>,
    values: Vec<Value>,
}

impl Use<'_> {
    pub fn get(&self, parameter: Word) -> Option<&Value> {
        self.template.positions.get(parameter.text).map(|&position| &self.values[position])
    }
}

/// The use of a `let` that is being written out, if any.
pub(super) type Arguments<'u, 'a> = Option<&'u Use<'a>>;

impl<'a> Checker<'a> {
    pub(super) fn declare_let(&mut self, syntax: &'a Let<'a>) -> Checked<()> {
        for (position, &parameter) in syntax.parameters.iter().enumerate() {
            self.declare(parameter, Symbol::Parameter(position))?;
        }
        self.parameter_types = vec![None; syntax.parameters.len()];
        let value =
            self.value(&syntax.value, None).map_err(|error| self.recursion(syntax, error))?;
        syntax.parameters.iter().for_each(|&parameter| self.scope.forget(parameter));
        let symbol = if syntax.parameters.is_empty() {
            Symbol::Alias(Rc::new(value))
        } else {
            let positions = syntax.parameters.iter().map(|name| name.text).zip(0..).collect();
            Symbol::Template(Rc::new(Template { syntax, positions }))
        };
        // Visible only after its own line, so that `let near(r) = near(r, up)` is no loop.
        self.declare_from(syntax.value.span.end, syntax.name, symbol)
    }

    /// Mends the help of an `error` that comes of a `let` naming itself.
    fn recursion(&self, syntax: &Let, error: Diagnostic) -> Diagnostic {
        if error.cause() == self.unknown(syntax.name).cause() {
            return error.with_help("a `let` cannot use itself; `flood` and `ray` repeat a step");
        }
        error
    }

    pub(super) fn call(
        &mut self,
        name: Word<'a>,
        given: &[Expr<'a>],
        span: Span,
        arguments: Arguments<'_, 'a>,
    ) -> Checked<Value> {
        let callee = self.callee(name, given.len())?;
        let mut values = Vec::with_capacity(given.len());
        for expr in given {
            values.push(self.value(expr, arguments)?);
        }
        match callee {
            Callee::Function(function) => self.apply(function, values, span),
            Callee::Template(template) => {
                self.spend(1, span)?;
                let syntax = template.syntax;
                let value = self.value(&syntax.value, Some(&Use { template, values }));
                value.map_err(|error| match arguments {
                    Some(_) => error,
                    None => blame_call(error, name, span.place(self.source)),
                })
            }
        }
    }

    fn callee(&self, name: Word, count: usize) -> Checked<Callee<'a>> {
        let (callee, arity) = match (self.scope.get(name), function(name.text)) {
            (Some(Symbol::Template(template)), _) => {
                let arity = template.positions.len();
                (Callee::Template(template.clone()), arity..=arity)
            }
            (None, Some(function)) => (Callee::Function(function), function.arity.clone()),
            _ => return Err(self.misused(name, "a function", "it takes no arguments")),
        };
        if arity.contains(&count) {
            return Ok(callee);
        }
        let wanted = match arity.into_inner() {
            (1, 1) => "1 argument".to_owned(),
            (least, most) if least == most => format!("{most} arguments"),
            (least, most) => format!("{least} or {most} arguments"),
        };
        Err(self
            .error(name.span, format!("`{}` takes {wanted}, not {count}", name.text))
            .with_help(format!("write `{}`", self.usage(name).unwrap_or_default())))
    }

    fn apply(&mut self, function: &Function, values: Vec<Value>, span: Span) -> Checked<Value> {
        let extent = Extent::over(values.iter().map(|value| value.extent));
        let tree = (function.build)(&mut Given { checker: self, values: values.into() })?;
        self.node(tree, extent, span)
    }

    /// How `name` is called, if it takes arguments.
    pub(super) fn usage(&self, name: Word) -> Option<String> {
        let parameters = match self.scope.get(name) {
            Some(Symbol::Template(template)) => {
                let names: Vec<_> = template.syntax.parameters.iter().map(|p| p.text).collect();
                names.join(", ")
            }
            Some(_) => return None,
            None => function(name.text)?.parameters.to_owned(),
        };
        Some(format!("{}({parameters})", name.text))
    }

    pub(super) fn needs_arguments(&self, name: Word) -> Diagnostic {
        self.error(name.span, format!("`{}` needs arguments", name.text))
            .with_help(format!("write `{}`", self.usage(name).unwrap_or_default()))
    }
}

enum Callee<'a> {
    Function(&'static Function),
    Template(Rc<Template<'a>>),
}

/// A `let` was sound when it was declared, so an error inside it lies with the call.
fn blame_call(error: Diagnostic, name: Word, call: Place) -> Diagnostic {
    let Some(inner) = error.place() else { return error };
    let note = format!(
        "found while writing out `{}`, at `{}` on line {}",
        name.text,
        inner.text(),
        inner.line()
    );
    error.with_note(note).at(call)
}
