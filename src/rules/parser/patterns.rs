//! Patterns: what stands in brackets.

use super::{Parsed, Parser};
use crate::rules::lexer::Token;
use crate::rules::syntax::{Expr, Formula, Operator, Pattern, Side, Spanned, Term, Word};
use crate::source::Diagnostic;

const STAR: Token = Token::Operator(Operator::Times);

impl<'a> Parser<'a> {
    pub(super) fn pattern(&mut self) -> Parsed<Pattern<'a>> {
        let left = self.side(Self::term)?;
        let right = self.eat(Token::Arrow).then(|| self.side(Self::written)).transpose()?;
        if right.is_none() && self.rest.iter().any(|next| next.token == Token::OpenBracket) {
            return Err(self.expected("`->`").with_help("write `[a b] -> [c d] along D`"));
        }
        let along = self.eat_keyword("along").then(|| self.expression()).transpose()?;
        if along.is_none() && self.peek() == Some(Token::Name) {
            let help = self.likely_mend().unwrap_or_else(|| "directions follow `along`".into());
            return Err(self.expected("`along` or the end of the line").with_help(help));
        }
        Ok(Pattern { left, right, along })
    }

    fn side<T>(&mut self, term: fn(&mut Self) -> Parsed<T>) -> Parsed<Side<T>> {
        let start = self.here();
        if !self.eat(Token::OpenBracket) {
            return Err(self.expected("`[`").with_help("a pattern is one line: `[a b] -> [c d]`"));
        }
        let rows = self.separated(Token::Slash, |parser| {
            let mut row = vec![term(parser)?];
            while !matches!(
                parser.peek(),
                None | Some(Token::Slash | Token::CloseBracket | Token::Arrow)
            ) {
                row.push(term(parser)?);
            }
            Ok(row)
        })?;
        if !self.eat(Token::CloseBracket) {
            return Err(self
                .error(start, "this `[` is never closed")
                .with_help("add a `]` after its last term, on the same line"));
        }
        let span = start.to(self.last);
        let width = rows[0].len();
        if let Some(row) = rows.iter().find(|row| row.len() != width) {
            let cause =
                format!("the rows of this pattern differ in length: {width} and {}", row.len());
            return Err(self.error(span, cause).with_help("fill the shorter row with `_`"));
        }
        Ok(Side { terms: rows.into_iter().flatten().collect(), width, span })
    }

    fn term(&mut self) -> Parsed<Spanned<Term<'a>>> {
        let start = self.here();
        let term = if self.peek_at(1) == Some(Token::Colon) {
            let name = self.new_name("a binding")?;
            self.take();
            Term::In(Some(name), self.region()?)
        } else if self.eat(Token::Underscore) {
            Term::Anything
        } else if self.eat(Token::Bang) {
            Term::NotIn(self.region()?)
        } else {
            let region = self.region()?;
            if self.eat(STAR) { Term::Run(region) } else { Term::In(None, region) }
        };
        if self.eat(STAR) {
            return Err(self
                .error(start.to(self.last), "only a plain region can be a run")
                .with_help("write `R*`, with a region such as `board` or `(board - wall)`"));
        }
        Ok(self.since(start, term))
    }

    fn region(&mut self) -> Parsed<Expr<'a>> {
        match self.peek() {
            Some(Token::Open) => self.parenthesised(),
            Some(Token::Name) => {
                let name = self.take();
                Ok(self.since(name.span, Formula::Name(name)))
            }
            _ => Err(self.no_term()),
        }
    }

    fn no_term(&self) -> Diagnostic {
        self.expected("a region").with_help(match self.peek() {
            Some(Token::Operator(_)) => "an operator in a term needs parentheses: `(a | b)`",
            Some(Token::Comma) => "only spaces stand between terms",
            Some(Token::Quoted) => "a pattern names pieces, not their glyphs",
            Some(Token::Not) => "in a pattern, `!R` matches whatever is not in R",
            _ => "a term is `R`, `x:R`, `!R`, `R*` or `_`, where R is a name or in parentheses",
        })
    }

    fn written(&mut self) -> Parsed<Word<'a>> {
        match self.peek() {
            Some(Token::Name | Token::Underscore) => Ok(self.take()),
            Some(STAR) => Err(self
                .error(self.last.to(self.here()), "a run cannot stand on the right side")
                .with_help("a run stands on the left, and faces `_`")),
            _ => Err(self
                .expected("something to write")
                .with_help("the right side holds pieces, bindings, `empty` and `_`")),
        }
    }
}
