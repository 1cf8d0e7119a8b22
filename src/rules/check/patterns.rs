//! Patterns: their shape, their bindings and what they write.

use super::scope::Symbol;
use super::{Checked, Checker};
use crate::grid::{Directions, Topology};
use crate::rules::limits::{MAX_RUNS, MAX_TERMS};
use crate::rules::syntax::{self, Expr, Formula, Side, Span, Spanned, Word};
use crate::rules::{DirectionsExpr, Layout, Pattern, RegionExpr, Term, Test, Write};

impl<'a> syntax::Pattern<'a> {
    /// The names that it binds, each with the index of its term.
    pub(super) fn bindings(&self) -> impl Iterator<Item = (usize, Word<'a>)> {
        self.left.terms.iter().enumerate().filter_map(|(at, term)| match term.item {
            syntax::Term::In(Some(name), _) => Some((at, name)),
            _ => None,
        })
    }
}

impl<T> Side<T> {
    fn shape(&self) -> String {
        match (self.terms.len() / self.width, self.width) {
            (1, 1) => "1 term".to_owned(),
            (1, width) => format!("{width} terms"),
            (rows, width) => format!("{rows} rows of {width}"),
        }
    }
}

impl<'a> Checker<'a> {
    /// Checks a pattern, and leaves its bindings in scope.
    pub(super) fn pattern(&mut self, pattern: &syntax::Pattern<'a>) -> Checked<Pattern> {
        let left = &pattern.left;
        self.check_size(left)?;
        for (_, name) in pattern.bindings() {
            self.declare_from(left.span.start, name, Symbol::Pending)?;
        }
        let mut terms: Vec<_> = left.terms.iter().map(|t| self.term(t)).collect::<Checked<_>>()?;
        let along = match &pattern.along {
            Some(along) => self.directions(along)?,
            None => self.sides(),
        };
        for (at, name) in pattern.bindings() {
            let slot = self.new_slot(Directions::NONE);
            terms[at].binds = Some(slot);
            self.scope.forget(name);
            self.declare(name, Symbol::Cells(slot))?;
        }
        let Some(anchor) = terms.iter().position(|term| matches!(term.test, Test::In(_))) else {
            return Err(self
                .error(left.span, "this pattern has no anchor")
                .with_help("at least one term must be a plain region, `R` or `x:R`"));
        };
        if terms.len() > left.width {
            self.check_stacking(pattern, &along)?;
        }
        if let Some(right) = &pattern.right {
            self.right_side(left, right, &mut terms)?;
        }
        Ok(Pattern { terms, width: left.width, anchor, along })
    }

    fn check_size(&self, left: &Side<Spanned<syntax::Term<'a>>>) -> Checked<()> {
        let runs = left.terms.iter().filter(|term| matches!(term.item, syntax::Term::Run(_)));
        let (limit, what) = match (left.terms.len(), runs.count()) {
            (terms, _) if terms > MAX_TERMS => (MAX_TERMS, "terms"),
            (_, runs) if runs > MAX_RUNS => (MAX_RUNS, "runs"),
            _ => return Ok(()),
        };
        Err(self
            .error(left.span, format!("a pattern may have at most {limit} {what}"))
            .with_help("test the other cells with `ray` or `near` in a `require`"))
    }

    fn term(&mut self, term: &Spanned<syntax::Term<'a>>) -> Checked<Term> {
        let test = match &term.item {
            syntax::Term::Anything => Test::Anything,
            syntax::Term::In(_, region) => Test::In(self.term_region(region)?),
            syntax::Term::NotIn(region) => Test::NotIn(self.term_region(region)?),
            syntax::Term::Run(region) => Test::Run(self.term_region(region)?),
        };
        Ok(Term { test, binds: None, write: None, origin: term.span.origin() })
    }

    fn term_region(&mut self, region: &Expr<'a>) -> Checked<RegionExpr> {
        if let Formula::Name(name) = region.item
            && let Some(usage) = self.usage(name)
        {
            return Err(self
                .needs_arguments(name)
                .with_help(format!("a call in a term needs parentheses around it: `({usage})`")));
        }
        self.region(region)
    }

    /// What a pattern of several rows needs.
    fn check_stacking(&self, pattern: &syntax::Pattern, along: &DirectionsExpr) -> Checked<()> {
        let left = &pattern.left;
        let refuse = |span: Span, what: &str, help: &str| {
            Err(self.error(span, format!("a pattern of several rows {what}")).with_help(help))
        };
        let in_steps = "match one row, and test the other cells with `near` in a `require`";
        if self.rules.topology == Topology::Hex {
            return refuse(left.span, "needs a square or torus grid, not hex", in_steps);
        }
        if self.rules.layout == Layout::Fences {
            return refuse(left.span, "cannot be used with `layout fences`", in_steps);
        }
        if let Some(run) = left.terms.iter().find(|t| matches!(t.item, syntax::Term::Run(_))) {
            return refuse(run.span, "cannot hold a run", "use `ray` in a `require`");
        }
        if !self.possible(along).is_within(Directions::ORTHOGONAL) {
            let span = pattern.along.as_ref().map_or(left.span, |along| along.span);
            return refuse(span, "cannot run along a diagonal", "use directions within `sides`");
        }
        Ok(())
    }

    fn right_side(
        &self,
        left: &Side<Spanned<syntax::Term>>,
        right: &Side<Word>,
        terms: &mut [Term],
    ) -> Checked<()> {
        if (left.width, left.terms.len()) != (right.width, right.terms.len()) {
            let (has, wanted) = (right.shape(), left.shape());
            let cause =
                format!("the sides differ in shape: {wanted} on the left, {has} on the right");
            return Err(self.error(right.span, cause).with_help(
                "each term needs one facing it, a run too; `_` leaves a cell as it is",
            ));
        }
        for ((term, faced), &written) in terms.iter_mut().zip(&left.terms).zip(&right.terms) {
            let (noun, help) = match term.test {
                _ if written.text == "_" => continue,
                Test::In(_) => {
                    term.write = Some(self.written(written)?);
                    continue;
                }
                Test::Run(_) => ("the run ", "a run is only read; to write a cell, give it a term"),
                Test::NotIn(_) => {
                    ("", "it may be off the board; to write there, match `(board - R)`")
                }
                Test::Anything => ("", "it may be off the board; to write there, match `board`"),
            };
            let faced = self.text(faced.span);
            let cause = format!("{noun}`{faced}` must face `_`, not `{}`", written.text);
            return Err(self.error(written.span, cause).with_help(help));
        }
        Ok(())
    }

    /// What a right-hand term or `fill` writes.
    pub(super) fn written(&self, name: Word) -> Checked<Write> {
        let help = match self.scope.get(name) {
            Some(&Symbol::Piece(kind)) => return Ok(Write::Piece(kind)),
            Some(&Symbol::Cells(slot)) => return Ok(Write::Held(slot)),
            None if name.text == "empty" => return Ok(Write::Empty),
            Some(Symbol::Family(_)) => {
                format!("bind one of them on the left, as in `x:{}`, and write `x`", name.text)
            }
            Some(Symbol::Body(_)) => "only `shift` moves a body".to_owned(),
            Some(Symbol::Mark(_)) => {
                format!("a mark is set by a step such as `{} |= R`", name.text)
            }
            _ => "write a single piece, a binding of cells or `empty`".to_owned(),
        };
        Err(self.misused(name, "a piece that can be written", &help))
    }
}
