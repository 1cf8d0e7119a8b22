//! From a syntax tree to a [`Definition`]: names looked up, types checked, `let`s written out.

mod assignments;
mod binders;
mod calls;
mod declarations;
mod directions;
mod expressions;
mod families;
mod functions;
mod glyphs;
mod legends;
mod levels;
mod locals;
mod movements;
mod patterns;
mod pencil;
mod scope;
mod steps;
mod style;
mod units;
mod value;

use super::syntax::{self, Declaration, Span, Spanned, Word};
use super::{Block, Condition, Definition, Layout, Located, Meaning, NamedHeuristic, Objective};
use super::{Division, NumberExpr, Part, RegionExpr};
use crate::grid::Topology;
use crate::hash::Map;
use crate::source::{Diagnostic, Source};
use crate::wording::choose_from;
use binders::Slots;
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
    checker.check_is_one_sort(declarations)?;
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
    slots: Slots,
    /// The first `value` or `facing` that stands for all the pieces above it.
    reads_all_pieces: Option<Span>,
    /// The types found so far for the parameters of the `let` or `step` being declared.
    parameter_types: Vec<Option<Type>>,
    /// The nodes written out so far.
    nodes: usize,
    /// How many expressions are being checked, one inside the other.
    depth: usize,
    /// Likewise, blocks and named steps.
    blocks: usize,
    /// Whether a `let` or a `step` is being written out.
    is_writing_out: bool,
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
            goal_parts: Vec::new(),
            pencil: None,
            losses: Vec::new(),
            objective: None,
            heuristics: Vec::new(),
            levels: Default::default(),
            uses_placed: false,
            uses_formed: false,
            uses_zones: false,
            uses_clues: false,
            levels_start,
            warnings: Vec::new(),
        };
        Self {
            source,
            rules,
            scope: Scope::default(),
            claimed: Map::default(),
            glyph_spans: Map::default(),
            slots: Slots::default(),
            reads_all_pieces: None,
            parameter_types: Vec::new(),
            nodes: 0,
            depth: 0,
            blocks: 0,
            is_writing_out: false,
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
            self.no_such(what, word, &names)
        })
    }

    fn no_such(&self, what: &str, word: Word, known: &[&str]) -> Diagnostic {
        self.error(word.span, format!("unknown {what} `{}`", word.text))
            .with_help(choose_from(word.text, known))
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
            Declaration::Piece(family) => self.declare_piece(family)?,
            Declaration::Body(name, glyphs) => self.declare_body(*name, glyphs)?,
            Declaration::Mark(name, glyphs) => self.declare_mark(*name, glyphs)?,
            Declaration::Marks(family) => self.declare_marks(family)?,
            Declaration::IndexedMark(name, indexes, glyphs) => {
                self.declare_indexed_mark(*name, indexes, glyphs)?
            }
            Declaration::Tag(name, indexes) => self.declare_tag(*name, indexes.as_ref())?,
            Declaration::Empty(glyphs) => {
                self.define_glyphs(glyphs, Meaning::Cell(Default::default()))?;
            }
            Declaration::Void(glyphs) => self.define_glyphs(glyphs, Meaning::Void)?,
            Declaration::Legend(glyphs, parts) => self.declare_legend(glyphs, parts)?,
            Declaration::Counter(counter) => self.declare_counter(counter)?,
            Declaration::Let(definition) => self.declare_let(definition)?,
            Declaration::Style(style) => self.style(style)?,
            Declaration::LevelOptions(options) => self.level_options(options)?,
            Declaration::LevelCheck(condition, purpose) => {
                self.level_check(condition, purpose, span)?
            }
            Declaration::Heuristic(name, estimate) => self.heuristic(*name, estimate, span)?,
            Declaration::Goal(condition) => {
                self.claim("a `goal`", span, "join the conditions with `and` or `or`")?;
                let goal = self.condition(condition)?;
                self.rules.goal_parts = parts_of(&goal, condition);
                self.rules.goal = Some(located(goal, span));
            }
            Declaration::Lose(condition) => {
                let loss = located(self.condition(condition)?, span);
                self.rules.losses.push(loss);
            }
            Declaration::Objective(sense, value) => {
                self.claim("an objective", span, "keep one `maximize` or `minimize`")?;
                let value = located(self.number(value)?, span);
                self.rules.objective = Some(Objective { sense: *sense, value });
            }
            Declaration::Move(rule) => self.declare_move(rule)?,
            Declaration::NamedStep(step) => self.declare_step(step)?,
            Declaration::After(steps) => {
                self.claim("an `after` block", span, "put all the steps in one block")?;
                self.rules.after = self.after(steps)?;
            }
            Declaration::Choose(options, cells) => self.declare_choose(options, cells, span)?,
            Declaration::Rule(condition) => self.declare_rule(condition, span)?,
            Declaration::Clues(pieces, ground) => self.declare_clues(pieces, ground.as_ref())?,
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
        self.finish_pencil(last)?;
        if self.rules.goal.is_none() && self.rules.objective.is_none() {
            return Err(self
                .error(Span { start: last.end, end: last.end }, "the rules end without a goal")
                .with_help("add `goal CONDITION`, `maximize NUMBER` or `minimize NUMBER`"));
        }
        let (mut uses_placed, mut uses_formed, mut uses_clues) = (false, false, false);
        self.rules.parts(&mut |part| {
            uses_placed |= matches!(part, Part::Region(RegionExpr::Placed));
            uses_formed |= matches!(part, Part::Condition(Condition::Formed));
            uses_clues |= matches!(
                part,
                Part::Number(NumberExpr::Clue(_)) | Part::Condition(Condition::Runs(..))
            );
        });
        (self.rules.uses_placed, self.rules.uses_formed) = (uses_placed, uses_formed);
        self.rules.uses_clues = uses_clues;
        self.rules.uses_zones = self.rules.divisions().contains(&Division::Zones);
        Ok(self.rules)
    }
}

fn located<T>(item: T, span: Span) -> Located<T> {
    Located { item, origin: span.origin() }
}

/// A condition cut at the outermost `and`s of its text.
fn parts_of(condition: &Condition, typed: &syntax::Expr) -> Vec<Located<Condition>> {
    let (mut rest, mut span, mut parts) = (condition, typed.span, Vec::new());
    if let syntax::Formula::Chain(first, links) = &typed.item
        && links[0].0.item == syntax::Operator::And
    {
        for (_, operand) in links.iter().rev() {
            let Condition::And(before, last) = rest else { unreachable!("`and` made it") };
            parts.insert(0, located(Condition::clone(last), operand.span));
            (rest, span) = (before, first.span);
        }
    }
    parts.insert(0, located(rest.clone(), span));
    parts
}

#[cfg(test)]
mod tests {
    use crate::Rules;
    use crate::rules::{Action, Block, DirectionsExpr, Slot, Test, Write};

    fn rules(lines: &str) -> Rules {
        let text = format!("piece a \"a\"\npiece b \"b\"\nmark m\ncounter n\n{lines}\ngoal any(a)");
        Rules::parse(&text).unwrap_or_else(|error| panic!("{error}"))
    }

    fn body(lines: &str) -> Block {
        rules(lines).definition().moves[0].body.clone()
    }

    #[test]
    fn two_ways_to_say_one_thing_give_one_tree() {
        for (one, other) in [
            ("let f(r, d) = near(r, d)\nmove x: clear f(a, up)", "move x: clear near(a, up)"),
            (
                "let f(r) = near(r)\ncounter near\nmove x: clear f(a)",
                "move x: clear near(a, sides)",
            ),
            ("let near(r) = near(r, up)\nmove x: clear near(a)", "move x: clear near(a, up)"),
            ("move x: clear a | b", "move x: fill b | a | b with empty"),
            ("move x: m -= a | b", "move x: m = m - (a | b)"),
            ("move x: n -= 1 -2 * 3", "move x: n = n - (1 - (2 * 3))"),
            ("move x: n = 1 - 2 + 3", "move x: n = (1 - 2) + 3"),
            ("move x: require a == m", "move x: require none(a ^ m)"),
            (
                "move x: require not n < 1 or a != m and n > 2",
                "move x: require (not (n < 1)) or (any(a ^ m) and n > 2)",
            ),
            (
                "move x: pick d in sides, e in d",
                "move x:\n  pick p in up | down | left | right\n  pick q in p | p",
            ),
        ] {
            assert_eq!(body(one), body(other), "{one}");
        }
    }

    #[test]
    fn a_pattern_pairs_its_sides_and_numbers_its_bindings() {
        let block = body("move x: pick d in sides\n  [_ p:a / q:b empty] -> [_ q / _ p] along d");
        let Action::Match(pattern) = &block.steps[1].item else { panic!("{block:?}") };
        assert_eq!((block.slots, pattern.stencil.width, pattern.stencil.anchor), (3, 2, 1));
        assert_eq!(pattern.terms[0].test, Test::Anything);
        assert_eq!(pattern.along, DirectionsExpr::bound(Slot(0)));
        let (p, q) = (Slot(1), Slot(2));
        let terms: Vec<_> =
            pattern.terms.iter().map(|term| (term.binds, term.write.clone())).collect();
        let held = |slot| Some(Write::Held(slot));
        assert_eq!(terms, [(None, None), (Some(p), held(q)), (Some(q), None), (None, held(p))]);
    }

    #[test]
    fn a_step_is_placed_at_its_text_or_its_header() {
        let rules = rules("move x: [a] -> [b] # why\n  if n > 0: clear a\n  repeat 2:\n    n += 1");
        let rules = rules.definition();
        let mut texts = Vec::new();
        rules.steps(&mut |step| texts.push(rules.place(&step.origin).text().to_owned()));
        assert_eq!(texts, ["[a] -> [b]", "if n > 0", "clear a", "repeat 2", "n += 1"]);
    }

    #[test]
    fn placed_counts_only_where_it_is_used() {
        assert!(!rules("let home = placed").definition().uses_placed);
        assert!(rules("let home = placed\nheuristic h = count(home)").definition().uses_placed);
    }
}
