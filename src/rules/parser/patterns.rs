//! Patterns: what stands in brackets.

use super::{Nest, Parsed, Parser};
use crate::rules::lexer::Token;
use crate::rules::syntax::{Expr, Formula, Operator, Pattern, Side, Spanned, Term, Word, Written};
use crate::source::Diagnostic;

const STAR: Token = Token::Operator(Operator::Times);
const SLASH: Token = Token::Operator(Operator::Slash);

impl<'a> Parser<'a> {
    pub(super) fn pattern(&mut self) -> Parsed<Pattern<'a>> {
        let left = self.side(Self::term)?;
        let right = self.eat(Token::Arrow).then(|| self.side(Self::written)).transpose()?;
        if right.is_none() && self.side_follows() {
            return Err(self.expected("`->`").with_help("write `[a b] -> [c d] along D`"));
        }
        let along = self.eat_keyword("along").then(|| self.expression()).transpose()?;
        let start = self.here();
        let guard = self.eat_keyword("where").then(|| self.expression()).transpose()?;
        let guard = guard.map(|guard| self.since(start, guard));
        let start = self.here();
        let front_first = self
            .eat_keyword("front")
            .then(|| self.expect_keyword("first", "front first").map(|()| start.to(self.last)));
        let front_first = front_first.transpose()?;
        if self.peek() == Some(Token::Name) {
            let help = self.likely_mend().unwrap_or_else(|| match (&along, &guard, front_first) {
                (None, None, None) => "directions follow `along`, and a condition `where`".into(),
                _ => "the order is `along D`, `where C`, `front first`".into(),
            });
            return Err(self.expected("the end of the line").with_help(help));
        }
        Ok(Pattern { left, right, along, guard, front_first })
    }

    /// Whether a second side stands on the line, before any of the words that end a pattern.
    fn side_follows(&self) -> bool {
        let mut before =
            self.rest.iter().take_while(|next| !matches!(self.text(next.span), "along" | "where"));
        before.any(|next| next.token == Token::OpenBracket)
    }

    /// Whether `matches` and a pattern follow. With no space between, it is a name and its index.
    pub(super) fn at_matches(&self) -> bool {
        matches!(self.rest, [word, open, ..] if self.text(word.span) == "matches"
            && open.token == Token::OpenBracket
            && open.span.start > word.span.end)
    }

    pub(super) fn matches(&mut self) -> Parsed<Formula<'a>> {
        self.take();
        self.nested(Nest::Calls, |parser| {
            let left = parser.side(Self::term)?;
            let along = parser.eat_keyword("along").then(|| parser.sum()).transpose()?;
            let pattern = Pattern { left, right: None, along, guard: None, front_first: None };
            Ok(Formula::Matches(Box::new(pattern)))
        })
    }

    fn side<T>(&mut self, term: fn(&mut Self) -> Parsed<T>) -> Parsed<Side<T>> {
        let start = self.here();
        if !self.eat(Token::OpenBracket) {
            return Err(self.expected("`[`").with_help("a pattern is one line: `[a b] -> [c d]`"));
        }
        let rows = self.separated(SLASH, |parser| {
            let mut row = vec![term(parser)?];
            while !matches!(parser.peek(), None | Some(SLASH | Token::CloseBracket | Token::Arrow))
            {
                row.push(term(parser)?);
            }
            Ok(row)
        })?;
        if !self.eat(Token::CloseBracket) {
            return Err(self.never_closed(start));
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
            if self.peek() == Some(Token::Bang) {
                return Err(self
                    .error(
                        start.to(self.here()),
                        "a term with `!` may lie off the board, so it cannot be bound",
                    )
                    .with_help(format!(
                        "bind the cells that are outside R: `{}:(board - R)`",
                        name.text
                    )));
            }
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
                let (start, formula) = (self.here(), self.name_or_member()?);
                Ok(self.since(start, formula))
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

    /// What is written, of which the first name has just been taken.
    pub(super) fn written_from(&mut self, first: Word<'a>) -> Parsed<Written<'a>> {
        let (binding, name) = match self.eat(Token::Colon) {
            true => (Some(first), self.expect(Token::Name, "a piece")?),
            false => (None, first),
        };
        Ok(Written { binding, piece: self.member(name)?, span: first.span.to(self.last) })
    }

    fn written(&mut self) -> Parsed<Written<'a>> {
        match self.peek() {
            Some(Token::Name | Token::Underscore) => {
                let first = self.take();
                self.written_from(first)
            }
            Some(STAR) => Err(self
                .error(self.last.to(self.here()), "a run cannot stand on the right side")
                .with_help("a run stands on the left, and faces `_`")),
            _ => Err(self
                .expected("something to write")
                .with_help("the right side holds pieces, bindings, `empty` and `_`")),
        }
    }
}
