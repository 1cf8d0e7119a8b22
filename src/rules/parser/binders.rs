//! `NAME in CHOICES`, and the quantifiers that start with it.

use super::{Nest, Parsed, Parser, RANGE_ENDS};
use crate::rules::lexer::Token;
use crate::rules::syntax::{Binder, Choices, Expr, Formula, Operator, Quantified, Quantifier};

const PARTS: &str = "write `cells(R)`, `groups(R)`, `kinds(R)`, `rows`, directions or a \
    range, and then a `:`";

impl<'a> Parser<'a> {
    /// What follows `pick`, which has no `cells(R)`: there it may be a `let` that gives directions.
    pub(super) fn choice(&mut self) -> Parsed<Binder<'a>> {
        self.binder("pick NAME in CHOICES", false)
    }

    pub(super) fn binder(&mut self, usage: &str, has_cells: bool) -> Parsed<Binder<'a>> {
        let name = self.new_name("a binding")?;
        self.expect_keyword("in", usage)?;
        let is_call = self.peek_at(1) == Some(Token::Open);
        let choices = if is_call && self.eat_keyword("groups") {
            Choices::Groups(self.parenthesised()?)
        } else if is_call && self.eat_keyword("kinds") {
            Choices::Kinds(self.parenthesised()?)
        } else if is_call && has_cells && self.eat_keyword("cells") {
            Choices::Cells(self.parenthesised()?)
        } else if self.at_integer() {
            Choices::Numbers(self.range("LOW..HIGH")?)
        } else {
            let directions = self.expression()?;
            if self.peek() == Some(Token::Dots) {
                let error = self.error(directions.span, "a range must start with a number");
                return Err(error.with_help(RANGE_ENDS));
            }
            Choices::Directions(directions)
        };
        Ok(Binder { name, choices })
    }

    /// What the next tokens start, if it is a quantifier. Its word is a name anywhere else.
    pub(super) fn quantifier(&self) -> Option<Quantifier> {
        let [word, name, keyword, next, ..] = self.rest else { return None };
        let is_binder = match (name.token, self.text(keyword.span), next.token) {
            (Token::Name, "in", Token::Name | Token::Digits | Token::Operator(Operator::Minus)) => {
                true
            }
            // In `shift all along in(x)` or `place sum on in(x)`, all three are something else.
            (Token::Name, "in", Token::Open) => !matches!(self.text(name.span), "along" | "on"),
            _ => false,
        };
        match self.text(word.span) {
            _ if !is_binder => None,
            "all" => Some(Quantifier::All),
            "some" => Some(Quantifier::Some),
            "sum" => Some(Quantifier::Sum),
            "product" => Some(Quantifier::Product),
            "union" => Some(Quantifier::Union),
            _ => None,
        }
    }

    /// Called at its first token.
    pub(super) fn quantified(&mut self, quantifier: Quantifier) -> Parsed<Expr<'a>> {
        let start = self.take().span;
        let (binder, body) = self.nested(Nest::Calls, |parser| {
            let binder = parser.binder("{NAME in PARTS: CONDITION}", true)?;
            parser.expect(Token::Colon, "`:`").map_err(|error| error.with_help(PARTS))?;
            // So that `sum c in cells(R): value(c) == 10` compares the whole sum.
            let is_tight =
                matches!(quantifier, Quantifier::Sum | Quantifier::Product | Quantifier::Union);
            Ok((binder, if is_tight { parser.sum() } else { parser.expression() }?))
        })?;
        if quantifier == Quantifier::Filter {
            self.close(start, Token::CloseBrace, "`}`")?;
        }
        let quantified = Box::new(Quantified { quantifier, binder, body });
        Ok(self.since(start, Formula::Quantified(quantified)))
    }
}
