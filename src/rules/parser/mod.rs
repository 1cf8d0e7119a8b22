//! Lines of tokens to a syntax tree, by recursive descent. This file is the cursor.

mod binders;
mod declarations;
mod expressions;
mod levels;
mod patterns;
mod steps;

use std::str::FromStr;

use super::lexer::{Lexeme, Line, Token, unquote};
use super::limits::{MAX_NAME, MAX_NESTING};
use super::syntax::{Declaration, Operator, Span, Spanned, Word};
use crate::source::{Diagnostic, Source};
use crate::wording::nearest;

pub(super) use steps::STEP_KEYWORDS;

type Parsed<T> = Result<T, Diagnostic>;

const RANGE_ENDS: &str = "the ends of a range are written in digits; take the widest, and test it, \
    as in `all n in 1..9: n > size or ...`";

/// The declarations of a file, each with the span of its first line.
pub(super) fn parse<'a>(
    source: &'a Source,
    lines: &'a [Line],
) -> Parsed<Vec<Spanned<Declaration<'a>>>> {
    let last = Span { start: 0, end: 0 };
    Parser { source, lines, rest: &[], last, tried: Vec::new(), depths: [0; 3] }.file()
}

struct Parser<'a> {
    source: &'a Source,
    /// The lines after this one.
    lines: &'a [Line],
    /// What is left of this line.
    rest: &'a [Lexeme],
    /// The token taken last.
    last: Span,
    /// The keywords that could have stood at the next token. Only these are worth suggesting.
    tried: Vec<&'static str>,
    /// By [`Nest`].
    depths: [usize; 3],
}

#[derive(Clone, Copy)]
enum Nest {
    Parentheses,
    Calls,
    Blocks,
}

impl<'a> Parser<'a> {
    fn error(&self, span: Span, cause: impl Into<String>) -> Diagnostic {
        span.error(self.source, cause)
    }

    fn text(&self, span: Span) -> &'a str {
        &self.source.text()[span.start..span.end]
    }

    /// Moves to the next line, and gives its indent.
    fn next_line(&mut self) -> Option<usize> {
        let line = self.lines.split_off_first()?;
        self.rest = &line.lexemes;
        self.tried.clear();
        Some(line.indent)
    }

    fn peek(&self) -> Option<Token> {
        self.peek_at(0)
    }

    fn peek_at(&self, ahead: usize) -> Option<Token> {
        self.rest.get(ahead).map(|lexeme| lexeme.token)
    }

    /// The span of the next token, or the end of the line.
    fn here(&self) -> Span {
        self.rest.first().map_or(Span { start: self.last.end, end: self.last.end }, |l| l.span)
    }

    fn take(&mut self) -> Word<'a> {
        self.last = self.here();
        self.rest.split_off_first();
        self.tried.clear();
        Word { text: self.text(self.last), span: self.last }
    }

    /// `item`, as written from `start` to the token taken last.
    fn since<T>(&self, start: Span, item: T) -> Spanned<T> {
        Spanned { item, span: start.to(self.last) }
    }

    fn eat(&mut self, token: Token) -> bool {
        let found = self.peek() == Some(token);
        if found {
            self.take();
        }
        found
    }

    fn eat_keyword(&mut self, keyword: &'static str) -> bool {
        self.tried.push(keyword);
        self.text(self.here()) == keyword && self.eat(Token::Name)
    }

    fn expect(&mut self, token: Token, wanted: &str) -> Parsed<Word<'a>> {
        if self.peek() == Some(token) { Ok(self.take()) } else { Err(self.expected(wanted)) }
    }

    fn expect_keyword(&mut self, keyword: &'static str, usage: &str) -> Parsed<()> {
        if self.eat_keyword(keyword) {
            return Ok(());
        }
        Err(self.expected(&format!("`{keyword}`")).with_help(format!("write `{usage}`")))
    }

    fn end_of_line(&self) -> Parsed<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    fn expected(&self, wanted: &str) -> Diagnostic {
        let found = match self.peek() {
            Some(_) => format!("`{}`", self.text(self.here())),
            None => "the end of the line".to_owned(),
        };
        let error = self.error(self.here(), format!("expected {wanted}, found {found}"));
        match self.likely_mend() {
            Some(help) => error.with_help(help),
            None => error,
        }
    }

    /// What is usually meant when the next token stands where it cannot.
    fn likely_mend(&self) -> Option<String> {
        let help = match self.peek() {
            Some(Token::Equals) => "to compare, write `==`",
            Some(Token::Bang) => {
                "`!` stands only in a pattern; write `not` before a condition, or `board - R`"
            }
            Some(Token::OpenBrace | Token::CloseBrace) => {
                "a block follows a `:` and is indented; braces only make a set, `{c in cells(R): C}`"
            }
            Some(Token::Close) => "check that each `)` has its `(`, and something between them",
            Some(Token::Name) => {
                let meant = nearest(self.text(self.here()), self.tried.iter().copied())?;
                return Some(format!("did you mean `{meant}`?"));
            }
            _ => return None,
        };
        Some(help.to_owned())
    }

    /// A name that is being declared or bound.
    fn new_name(&mut self, of: &str) -> Parsed<Word<'a>> {
        let typed = self.text(self.here());
        if ["and", "or", "not", "empty", "void", "board", "_"].contains(&typed) {
            let cause = format!("`{typed}` is a reserved word, and cannot name {of}");
            return Err(self.error(self.here(), cause).with_help("choose another name"));
        }
        if self.peek() == Some(Token::Name) && typed.len() > MAX_NAME {
            let cause = format!("this name is longer than the limit of {MAX_NAME} characters");
            return Err(self.error(self.here(), cause).with_help("choose a shorter name"));
        }
        if let [name, hyphen, tail, ..] = self.rest
            && (name.token, self.text(hyphen.span), tail.token) == (Token::Name, "-", Token::Name)
        {
            return Err(self
                .error(name.span.to(tail.span), "a name cannot hold a hyphen")
                .with_help("join its words with `_`"));
        }
        self.expect(Token::Name, &format!("the name of {of}")).map_err(|error| {
            error.with_help("a name is a letter and then letters, digits or `_`, with no quotes")
        })
    }

    fn string(&mut self, wanted: &str) -> Parsed<Spanned<String>> {
        let span = self.expect(Token::Quoted, &format!("{wanted} in double quotes"))?.span;
        Ok(Spanned { item: unquote(self.source, span)?, span })
    }

    /// Digits, for a `T` whose greatest value is `most`.
    fn natural<T: FromStr + std::fmt::Display>(&mut self, what: &str, most: T) -> Parsed<T> {
        let digits =
            self.expect(Token::Digits, &format!("{what} of 0 or more")).map_err(|error| {
                error.with_help(format!("{what} is written in digits, and cannot be an expression"))
            })?;
        digits.text.parse().map_err(|_| {
            self.error(digits.span, format!("this is too large for {what}"))
                .with_help(format!("the limit is {most}"))
        })
    }

    fn at_integer(&self) -> bool {
        matches!(self.peek(), Some(Token::Digits | Token::Operator(Operator::Minus)))
    }

    fn integer(&mut self) -> Parsed<Spanned<i64>> {
        let start = self.here();
        let sign = if self.eat(Token::Operator(Operator::Minus)) { "-" } else { "" };
        let digits = self.expect(Token::Digits, "a number")?;
        match format!("{sign}{}", digits.text).parse() {
            Ok(number) => Ok(self.since(start, number)),
            Err(_) => Err(self
                .error(start.to(digits.span), "this number does not fit in 64 bits")
                .with_help(format!("numbers run from {} to {}", i64::MIN, i64::MAX))),
        }
    }

    /// `LOW..HIGH`
    fn range(&mut self, usage: &str) -> Parsed<Spanned<(i64, i64)>> {
        let low = self.integer()?;
        self.expect(Token::Dots, "`..`")
            .map_err(|error| error.with_help(format!("write `{usage}`")))?;
        if !self.at_integer() {
            return Err(self.expected("a number").with_help(RANGE_ENDS));
        }
        let high = self.integer()?;
        Ok(self.since(low.span, (low.item, high.item)))
    }

    fn equals(&mut self, usage: &str) -> Parsed<()> {
        if self.eat(Token::Equals) {
            return Ok(());
        }
        Err(self.expected("`=`").with_help(format!("write `{usage}`")))
    }

    /// One or more of `item`, with `separator` between them.
    fn separated<T>(
        &mut self,
        separator: Token,
        item: impl Fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Parses `inner` one level deeper. The token taken last opens that level.
    fn nested<T>(&mut self, nest: Nest, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depths[nest as usize] == MAX_NESTING {
            return Err(self.too_deep(nest));
        }
        self.depths[nest as usize] += 1;
        let parsed = inner(self);
        self.depths[nest as usize] -= 1;
        parsed
    }

    fn too_deep(&self, nest: Nest) -> Diagnostic {
        let (what, help) = match nest {
            Nest::Parentheses => ("parentheses", "name an inner part with `let`"),
            Nest::Calls => ("calls, indexes and quantifiers", "name an inner part with `let`"),
            Nest::Blocks => ("blocks", "join conditions with `and`, or use `else if`"),
        };
        self.error(self.last, format!("{what} are nested deeper than the limit of {MAX_NESTING}"))
            .with_help(help)
    }
}
