//! Rows, columns, blocks and zones, and what reads their clues.

use super::directions::not;
use super::value::{Extent, Tree, Value};
use super::{Checked, Checker};
use crate::grid::MAX_SIDE;
use crate::rules::syntax::{Expr, Formula, Operator, Span, Spanned, Word};
use crate::rules::{Comparison, Condition, Division, NumberExpr, RegionExpr, Units};
use crate::source::Diagnostic;

impl<'a> Checker<'a> {
    fn is_built_in(&self, word: Word, name: &str) -> bool {
        word.text == name && self.scope.get(word).is_none()
    }

    /// The units that stand after an `in`, if that is what they are.
    pub(super) fn units(&self, expr: &Expr<'a>) -> Checked<Option<Units>> {
        let (first, links) = match &expr.item {
            Formula::Chain(first, links) => (&**first, &links[..]),
            _ => (expr, &[][..]),
        };
        let Some(first) = self.division(first)? else { return Ok(None) };
        let mut divisions = vec![first];
        for (operator, operand) in links {
            let next = self.division(operand)?.filter(|_| operator.item == Operator::Bar);
            divisions.push(next.ok_or_else(|| {
                self.error(operator.span.to(operand.span), "expected `|` and more units")
                    .with_help("join any of `rows`, `cols`, `blocks(3, 3)` and `zones` with `|`")
            })?);
        }
        Ok(Some(Units { divisions, need_clue: false }))
    }

    fn division(&self, expr: &Expr<'a>) -> Checked<Option<Division>> {
        let side = |given: &Expr| match given.item {
            Formula::Number(side) => {
                usize::try_from(side).ok().filter(|n| (1..=MAX_SIDE).contains(n))
            }
            _ => None,
        };
        let (word, given) = match &expr.item {
            Formula::Name(word) => (*word, &[][..]),
            Formula::Call(word, given) => (*word, &given[..]),
            _ => return Ok(None),
        };
        Ok(Some(match (word.text, given) {
            _ if self.scope.get(word).is_some() => return Ok(None),
            ("rows", []) => Division::Rows,
            ("cols", []) => Division::Cols,
            ("zones", []) => Division::Zones,
            ("blocks", [rows, cols]) if let Some((rows, cols)) = side(rows).zip(side(cols)) => {
                Division::Blocks(rows, cols)
            }
            ("blocks", _) => {
                let help = format!("write `blocks(ROWS, COLUMNS)`, in digits from 1 to {MAX_SIDE}");
                return Err(self.error(expr.span, "these blocks have no size").with_help(help));
            }
            ("columns", []) => {
                return Err(self.unknown(word).with_help("did you mean `cols`?"));
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn clue(&mut self, unit: Value) -> Checked<NumberExpr> {
        let (span, is_open) = (unit.span, matches!(*unit.tree, Tree::Open(_)));
        match self.as_region(unit)? {
            _ if is_open => Ok(NumberExpr::Literal(0)),
            RegionExpr::Binding(slot) if let Some(is_read) = self.slots.units.get_mut(&slot) => {
                *is_read = true;
                Ok(NumberExpr::Clue(slot))
            }
            _ => Err(self
                .error(span, "only a row, a column or a zone that a quantifier binds has a clue")
                .with_help("write `all u in rows: clue(u) > 0`, or `sum u in rows: clue(u)`")),
        }
    }

    /// `runs(R) == clue(u)`, either way round, if that is what a chain of operators is.
    pub(super) fn compared_runs(
        &mut self,
        first: &Expr<'a>,
        links: &[(Spanned<Operator>, Expr<'a>)],
    ) -> Option<Checked<Value>> {
        let [(operator, second)] = links else { return None };
        let (region, other) = match (&first.item, &second.item) {
            (Formula::Call(name, given), _) if self.is_built_in(*name, "runs") => (given, second),
            (_, Formula::Call(name, given)) if self.is_built_in(*name, "runs") => (given, first),
            _ => return None,
        };
        let ([region], Operator::Compare(how @ (Comparison::Equal | Comparison::NotEqual))) =
            (&region[..], operator.item)
        else {
            return None;
        };
        Some(self.runs(region, how, other, first.span.to(second.span)))
    }

    fn runs(
        &mut self,
        of: &Expr<'a>,
        how: Comparison,
        to: &Expr<'a>,
        span: Span,
    ) -> Checked<Value> {
        let region = self.value(of)?;
        let extent = Extent::over([Extent::over([region.extent])]);
        let condition = match (self.as_region(region)?, self.number(to)?) {
            (region, NumberExpr::Clue(slot)) => Condition::Runs(region, slot),
            (region, _) if !self.parameter_types.is_empty() => Condition::Any(region),
            _ => return Err(self.misused_runs(to.span)),
        };
        let condition = if how == Comparison::Equal { condition } else { not(condition) };
        self.node(Tree::Condition(condition), extent, span)
    }

    pub(super) fn misused_runs(&self, span: Span) -> Diagnostic {
        self.error(span, "`runs` is a list of lengths, and can only be compared with a clue")
            .with_help("write `all u in rows | cols: runs(PIECE) == clue(u)`")
    }
}
