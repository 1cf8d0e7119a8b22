//! The lines that stand at the left margin.

use super::steps::STEP_KEYWORDS;
use super::{Parsed, Parser};
use crate::rules::Sense;
use crate::rules::lexer::Token;
use crate::rules::syntax::{
    Counter, Declaration, Family, Glyphs, Indexes, Let, Member, Move, NamedStep, Operator, Spanned,
    Style, Word,
};
use crate::source::Diagnostic;
use crate::wording::choose_from;

const KEYWORDS: [&str; 26] = [
    "puzzle",
    "grid",
    "layout",
    "piece",
    "body",
    "mark",
    "marks",
    "tag",
    "empty",
    "void",
    "legend",
    "counter",
    "let",
    "style",
    "levels",
    "move",
    "step",
    "after",
    "goal",
    "lose",
    "maximize",
    "minimize",
    "heuristic",
    "choose",
    "rule",
    "clues",
];

impl<'a> Parser<'a> {
    pub(super) fn file(mut self) -> Parsed<Vec<Spanned<Declaration<'a>>>> {
        let mut declarations = Vec::new();
        let mut is_first = true;
        while let Some(indent) = self.next_line() {
            if indent > 0 {
                return Err(self.error(self.here(), "this line is indented, but is in no block").with_help(
                    "a declaration starts at the left margin; steps follow a line such as `move NAME:`",
                ));
            }
            if std::mem::take(&mut is_first) && self.eat_keyword("language") {
                self.version()?;
            } else {
                let span = self.rest.iter().fold(self.here(), |span, next| span.to(next.span));
                declarations.push(Spanned { item: self.declaration()?, span });
            }
            self.end_of_line()?;
        }
        Ok(declarations)
    }

    fn version(&mut self) -> Parsed<()> {
        let version = self.expect(Token::Digits, "a version number")?;
        if version.text.parse() == Ok(1u8) {
            return Ok(());
        }
        Err(self
            .error(version.span, format!("language version {} is not known", version.text))
            .with_help("this gridrule reads `language 1`"))
    }

    fn declaration(&mut self) -> Parsed<Declaration<'a>> {
        let keyword = self.take();
        Ok(match keyword.text {
            "puzzle" => Declaration::Puzzle(self.string("a title")?.item),
            "grid" => Declaration::Grid(self.expect(Token::Name, "`square`, `torus` or `hex`")?),
            "layout" => {
                Declaration::Layout(self.expect(Token::Name, "`chars`, `words` or `fences`")?)
            }
            "piece" => Declaration::Piece(self.family("a piece")?),
            "body" => Declaration::Body(self.new_name("a body")?, self.any_glyphs()?),
            "mark" => match (self.new_name("a mark")?, self.indexes()?) {
                (name, None) => Declaration::Mark(name, self.any_glyphs()?),
                (name, Some(indexes)) => {
                    Declaration::IndexedMark(name, indexes, self.any_glyphs()?)
                }
            },
            "marks" => Declaration::Marks(self.family("a family of marks")?),
            "tag" => {
                let (name, indexes) = (self.new_name("a tag")?, self.indexes()?);
                Declaration::Tag(name, self.glyphless(indexes)?)
            }
            "empty" => Declaration::Empty(self.some_glyphs()?),
            "void" => Declaration::Void(self.some_glyphs()?),
            "legend" => self.legend()?,
            "counter" => Declaration::Counter(self.counter()?),
            "let" => Declaration::Let(self.definition()?),
            "style" => Declaration::Style(self.style()?),
            "levels" => self.levels()?,
            "move" => Declaration::Move(self.move_rule()?),
            "step" => Declaration::NamedStep(self.named_step()?),
            "lose" => Declaration::Lose(self.expression()?),
            "after" => Declaration::After(self.body(0)?),
            "goal" => Declaration::Goal(self.expression()?),
            "maximize" => Declaration::Objective(Sense::Maximize, self.expression()?),
            "minimize" => Declaration::Objective(Sense::Minimize, self.expression()?),
            "heuristic" => {
                let name = self.new_name("a heuristic")?;
                self.equals("heuristic NAME = NUMBER")?;
                Declaration::Heuristic(name, self.expression()?)
            }
            "choose" => self.choose()?,
            "rule" => Declaration::Rule(self.expression()?),
            "clues" => {
                let pieces = self.named("a piece or a family")?;
                let ground = self.eat_keyword("on").then(|| self.named("a piece")).transpose()?;
                Declaration::Clues(pieces, ground)
            }
            _ => return Err(self.no_declaration(keyword)),
        })
    }

    fn no_declaration(&self, typed: Word<'a>) -> Diagnostic {
        let is_step = typed.text == "["
            || STEP_KEYWORDS.contains(&typed.text)
            || matches!(self.peek(), Some(Token::Equals | Token::Update(_)));
        let help = if is_step {
            "a step is indented under its `move NAME:`, and `let` names an expression".to_owned()
        } else if typed.text == "language" {
            "`language 1` must be the first line".to_owned()
        } else if typed.text.starts_with(char::is_alphabetic) {
            choose_from(typed.text, &KEYWORDS)
        } else {
            "if this is a level, put a line `---` before it".to_owned()
        };
        self.error(typed.span, format!("`{}` does not start a declaration", typed.text))
            .with_help(help)
    }

    fn any_glyphs(&mut self) -> Parsed<Vec<Spanned<Glyphs>>> {
        if self.rest.is_empty() { Ok(Vec::new()) } else { self.some_glyphs() }
    }

    fn family(&mut self, of: &str) -> Parsed<Family<'a>> {
        let name = self.new_name(of)?;
        let glyphs = self.glyphs_until(|parser| parser.text(parser.here()) == "facing")?;
        Ok(Family { name, glyphs, facing: self.eat_keyword("facing").then_some(self.last) })
    }

    fn indexes(&mut self) -> Parsed<Option<Indexes<'a>>> {
        self.bracketed(|parser| match parser.at_integer() {
            true => parser.range("NAME[LOW..HIGH]").map(Indexes::Numbers),
            false => parser.expression().map(Indexes::Directions),
        })
    }

    /// Ends a declaration that takes no glyph.
    fn glyphless<T>(&self, declared: T) -> Parsed<T> {
        let help = "this has no glyph of its own; give it one with `legend`";
        self.end_of_line().map(|()| declared).map_err(|error| error.with_help(help))
    }

    fn some_glyphs(&mut self) -> Parsed<Vec<Spanned<Glyphs>>> {
        if self.rest.is_empty() {
            self.glyphs()?;
        }
        self.glyphs_until(|_| false)
    }

    fn glyphs_until(&mut self, ends: fn(&Self) -> bool) -> Parsed<Vec<Spanned<Glyphs>>> {
        let mut all = Vec::new();
        while !self.rest.is_empty() && !ends(self) {
            let start = self.here();
            let glyphs = self.glyphs()?;
            all.push(self.since(start, glyphs));
        }
        Ok(all)
    }

    fn glyphs(&mut self) -> Parsed<Glyphs> {
        match (self.peek(), self.peek_at(1)) {
            (Some(Token::Digits), Some(Token::Dots)) => {
                let first = self.natural("a number", u64::MAX)?;
                self.take();
                Ok(Glyphs::Numbers(first, self.natural("a number", u64::MAX)?))
            }
            (Some(Token::Quoted), Some(Token::Dots)) => {
                let first = self.end_of_range()?;
                self.take();
                Ok(Glyphs::Characters(first, self.end_of_range()?))
            }
            (Some(Token::Quoted), _) => Ok(Glyphs::One(self.string("a glyph")?.item)),
            _ => Err(self.expected("a glyph in double quotes").with_help(
                r#"glyphs look like `"x"`, `"A".."Z"` or `1..9`, with only spaces between them"#,
            )),
        }
    }

    fn end_of_range(&mut self) -> Parsed<char> {
        let end = self.string("a character")?;
        end.item.parse().map_err(|_| {
            self.error(end.span, "each end of a range of characters must be one character")
                .with_help("a range of numbers has no quotes: `1..15`")
        })
    }

    fn legend(&mut self) -> Parsed<Declaration<'a>> {
        let (start, first) = (self.here(), self.glyphs()?);
        let mut glyphs = vec![self.since(start, first)];
        glyphs.extend(self.glyphs_until(|parser| {
            !matches!(parser.peek(), Some(Token::Quoted | Token::Digits))
        })?);
        self.equals(r#"legend "*" = PIECE & MARK"#)?;
        let and = Token::Operator(Operator::Ampersand);
        let parts = self.separated(and, |parser| parser.named("a piece or a mark"))?;
        self.end_of_line().map_err(|error| error.with_help("join the names with `&`"))?;
        Ok(Declaration::Legend(glyphs, parts))
    }

    fn named(&mut self, wanted: &str) -> Parsed<Member<'a>> {
        let name = self.expect(Token::Name, wanted)?;
        self.member(name)
    }

    fn choose(&mut self) -> Parsed<Declaration<'a>> {
        let or = Token::Operator(Operator::Or);
        let options = self.separated(or, |parser| match parser.peek() {
            Some(Token::Underscore) => {
                let name = parser.take();
                Ok(Member { name, index: None, span: name.span })
            }
            _ => parser.named("a piece, `empty` or `_`"),
        })?;
        self.expect_keyword("in", "choose PIECE or PIECE in REGION")?;
        Ok(Declaration::Choose(options, self.expression()?))
    }

    fn counter(&mut self) -> Parsed<Counter<'a>> {
        let name = self.new_name("a counter")?;
        let indexes = self.indexes()?;
        let usage = "counter NAME LOW..HIGH = START";
        let range = self.at_integer().then(|| self.range(usage)).transpose()?;
        let starts = self.eat(Token::Equals).then(|| self.separated(Token::Comma, Self::integer));
        Ok(Counter { name, indexes, range, starts: starts.transpose()?.unwrap_or_default() })
    }

    fn definition(&mut self) -> Parsed<Let<'a>> {
        let (name, parameters) = (self.new_name("a `let`")?, self.parameters()?);
        self.equals("let NAME = EXPRESSION")?;
        Ok(Let { name, parameters, value: self.expression()? })
    }

    fn named_step(&mut self) -> Parsed<NamedStep<'a>> {
        let name = self.new_name("a step")?;
        if STEP_KEYWORDS.contains(&name.text) {
            let cause = format!("`{}` already starts a step", name.text);
            return Err(self.error(name.span, cause).with_help("choose another name"));
        }
        let (parameters, steps) = (self.parameters()?, self.body(0)?);
        Ok(NamedStep { name, parameters, steps, end: self.last.end })
    }

    fn parameters(&mut self) -> Parsed<Vec<Word<'a>>> {
        if !self.eat(Token::Open) {
            return Ok(Vec::new());
        }
        let parameters = self.separated(Token::Comma, |parser| parser.new_name("a parameter"))?;
        self.expect(Token::Close, "`,` or `)`")?;
        Ok(parameters)
    }

    fn style(&mut self) -> Parsed<Style<'a>> {
        let (subject, colour) = (self.named("a piece or a mark")?, self.string("a colour")?);
        let shape = self.peek().map(|_| self.string("a shape")).transpose()?;
        Ok(Style { subject, colour, shape })
    }

    fn move_rule(&mut self) -> Parsed<Move<'a>> {
        let name = self.new_name("a move")?;
        let cost = if self.eat_keyword("cost") { self.natural("a cost", u32::MAX)? } else { 1 };
        let chain = self.eat_keyword("chain").then(|| self.new_name("a binding")).transpose()?;
        if chain.is_some() && self.eat_keyword("cost") {
            return Err(self
                .error(self.last, "`cost` must come before `chain`")
                .with_help("write `move NAME cost N chain BINDING:`"));
        }
        let is_bare = self.rest.is_empty() && self.next_indent() == 0;
        let steps = if is_bare { Vec::new() } else { self.body(0)? };
        Ok(Move { name, cost, chain, steps })
    }
}
