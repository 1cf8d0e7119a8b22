//! From a syntax tree to a [`Definition`]: names looked up, types checked, `let`s written out.

mod calls;
mod declarations;
mod expressions;
mod glyphs;
mod patterns;
mod scope;
mod steps;
mod style;
mod value;

use super::syntax::{self, Declaration, Span, Spanned, Word, choose_from};
use super::{Block, Definition, Layout, Located, NamedHeuristic, Objective, RegionExpr};
use crate::grid::Topology;
use crate::hash::Map;
use crate::source::{Diagnostic, Source};
use scope::Scope;
use value::Type;

pub(super) use glyphs::separates_words;

type Checked<T> = Result<T, Diagnostic>;

pub(super) fn check<'a>(
    source: &'a Source,
    declarations: &'a [Spanned<Declaration<'a>>],
    levels_start: Option<usize>,
) -> Checked<Definition> {
    let mut checker = Checker::new(source, levels_start);
    checker.settle_geometry(declarations)?;
    for declaration in declarations {
        checker.declaration(declaration)?;
    }
    checker.finish(declarations.last().map(|last| last.span))
}

struct Checker<'a> {
    source: &'a Source,
    rules: Definition,
    scope: Scope<'a>,
    /// Where each thing that may be declared only once was, by what messages call it.
    claimed: Map<String, Span>,
    /// Where each glyph was declared.
    glyph_spans: Map<String, Span>,
    /// The bindings made so far in this move.
    slots: usize,
    /// The types found so far for the parameters of the `let` being declared.
    parameter_types: Vec<Option<Type>>,
    /// The nodes written out so far.
    nodes: usize,
    /// How many expressions are being checked, one inside the other.
    depth: usize,
}

impl<'a> Checker<'a> {
    fn new(source: &'a Source, levels_start: Option<usize>) -> Self {
        let rules = Definition {
            source: source.clone(),
            title: None,
            topology: Topology::Square,
            layout: Layout::Chars,
            vocabulary: Default::default(),
            moves: Vec::new(),
            after: Block::default(),
            goal: None,
            objective: None,
            heuristics: Vec::new(),
            levels: Default::default(),
            uses_placed: false,
            levels_start,
            warnings: Vec::new(),
        };
        Self {
            source,
            rules,
            scope: Scope::default(),
            claimed: Map::default(),
            glyph_spans: Map::default(),
            slots: 0,
            parameter_types: Vec::new(),
            nodes: 0,
            depth: 0,
        }
    }

    fn error(&self, span: Span, cause: impl Into<String>) -> Diagnostic {
        span.error(self.source, cause)
    }

    fn text(&self, span: Span) -> &'a str {
        &self.source.text()[span.start..span.end]
    }

    fn line(&self, span: Span) -> usize {
        span.place(self.source).line()
    }

    /// Notes that the rules have `what`, of which they may have only one.
    fn claim(&mut self, what: &str, span: Span, help: &str) -> Checked<()> {
        let Some(first) = self.claimed.insert(what.to_owned(), span) else { return Ok(()) };
        let cause = format!("the rules already have {what}, on line {}", self.line(first));
        Err(self.error(span, cause).with_help(help))
    }

    /// What `word` selects from a table of names.
    fn choose<T: Copy>(&self, what: &str, word: Word, table: &[(&str, T)]) -> Checked<T> {
        let found = table.iter().find(|(name, _)| *name == word.text);
        found.map(|&(_, choice)| choice).ok_or_else(|| {
            let names: Vec<_> = table.iter().map(|&(name, _)| name).collect();
            self.error(word.span, format!("unknown {what} `{}`", word.text))
                .with_help(choose_from(word.text, &names))
        })
    }

    /// Reads `grid` and `layout` first, since they bear on glyphs and goals that stand above them.
    fn settle_geometry(&mut self, declarations: &[Spanned<Declaration>]) -> Checked<()> {
        use Topology::{Hex, Square, Torus};
        let mut first_use = None;
        for &Spanned { ref item, span } in declarations {
            match *item {
                Declaration::Grid(word) => {
                    self.claim("a `grid`", span, "remove one of them")?;
                    let grids = [("square", Square), ("torus", Torus), ("hex", Hex)];
                    self.rules.topology = self.choose("grid", word, &grids)?;
                }
                Declaration::Layout(word) => {
                    use Layout::{Chars, Fences, Words};
                    self.claim("a `layout`", span, "remove one of them")?;
                    let layouts = [("chars", Chars), ("words", Words), ("fences", Fences)];
                    self.rules.layout = self.choose("layout", word, &layouts)?;
                }
                Declaration::Let(_) | Declaration::Move(_) => {
                    first_use.get_or_insert(span);
                    continue;
                }
                _ => continue,
            }
            if let Some(first_use) = first_use {
                return Err(self
                    .error(span, "`grid` and `layout` must come before every `let` and move")
                    .with_help(format!("put this above line {}", self.line(first_use))));
            }
            if self.rules.topology == Hex && self.rules.layout != Layout::Chars {
                return Err(self
                    .error(span, "a hex grid can only be typed in `layout chars`")
                    .with_help("remove the `layout` line, or use another grid"));
            }
        }
        Ok(())
    }

    fn declaration(&mut self, declaration: &'a Spanned<Declaration<'a>>) -> Checked<()> {
        let span = declaration.span;
        match &declaration.item {
            Declaration::Grid(_) | Declaration::Layout(_) => {}
            Declaration::Puzzle(title) => {
                self.claim("a `puzzle` title", span, "remove one of them")?;
                self.rules.title = Some(title.clone());
            }
            Declaration::Piece(name, glyphs) => self.declare_piece(*name, glyphs)?,
            Declaration::Body(name, glyphs) => self.declare_body(*name, glyphs)?,
            Declaration::Mark(name, glyphs) => self.declare_mark(*name, glyphs)?,
            Declaration::Empty(glyphs) => {
                self.define_glyphs(glyphs, super::Meaning::Cell(Default::default()))?;
            }
            Declaration::Void(glyphs) => self.define_glyphs(glyphs, super::Meaning::Void)?,
            Declaration::Legend(glyph, parts) => self.declare_legend(glyph, parts)?,
            Declaration::Counter(counter) => self.declare_counter(counter)?,
            Declaration::Let(definition) => self.declare_let(definition)?,
            Declaration::Style(style) => self.style(style)?,
            Declaration::LevelOptions(options) => self.level_options(options)?,
            Declaration::LevelRequirement(condition) => {
                let requirement = located(self.condition(condition)?, span);
                self.rules.levels.requirements.push(requirement);
            }
            Declaration::Heuristic(name, estimate) => self.heuristic(*name, estimate, span)?,
            Declaration::Goal(condition) => {
                self.claim("a `goal`", span, "join the conditions with `and` or `or`")?;
                self.rules.goal = Some(located(self.condition(condition)?, span));
            }
            Declaration::Objective(sense, value) => {
                self.claim("an objective", span, "keep one `maximize` or `minimize`")?;
                let value = located(self.number(value)?, span);
                self.rules.objective = Some(Objective { sense: *sense, value });
            }
            Declaration::Move(rule) => self.declare_move(rule)?,
            Declaration::After(steps) => {
                self.claim("an `after` block", span, "put all the steps in one block")?;
                self.rules.after = self.after(steps)?;
            }
        }
        Ok(())
    }

    fn level_options(&mut self, words: &[Word]) -> Checked<()> {
        let options: [(&str, fn(&mut super::LevelOptions)); 3] = [
            ("rectangular", |levels| levels.rectangular = true),
            ("folded", |levels| levels.folded = true),
            ("sorted", |levels| levels.sorted = true),
        ];
        for &word in words {
            self.choose("`levels` option", word, &options)?(&mut self.rules.levels);
        }
        Ok(())
    }

    fn heuristic(&mut self, name: Word, estimate: &syntax::Expr<'a>, span: Span) -> Checked<()> {
        self.claim(&format!("a heuristic `{}`", name.text), name.span, "choose another name")?;
        let estimate = located(self.number(estimate)?, span);
        self.rules.heuristics.push(NamedHeuristic { name: name.text.to_owned(), estimate });
        Ok(())
    }

    fn finish(mut self, last_declaration: Option<Span>) -> Checked<Definition> {
        let Some(last) = last_declaration else {
            return Err(self
                .error(Span { start: 0, end: 0 }, "the rules are empty")
                .with_help("a puzzle needs pieces, moves and a `goal`, before any line `---`"));
        };
        if self.rules.goal.is_none() && self.rules.objective.is_none() {
            return Err(self
                .error(Span { start: last.end, end: last.end }, "the rules end without a goal")
                .with_help("add `goal CONDITION`, `maximize NUMBER` or `minimize NUMBER`"));
        }
        let mut uses_placed = false;
        self.rules.regions(&mut |region| {
            region.walk(&mut |part| uses_placed |= matches!(part, RegionExpr::Placed));
        });
        self.rules.uses_placed = uses_placed;
        Ok(self.rules)
    }
}

fn located<T>(item: T, span: Span) -> Located<T> {
    Located { item, origin: span.origin() }
}
