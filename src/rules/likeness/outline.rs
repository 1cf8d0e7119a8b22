//! Rules as flat sentences that keep all that matters in play, and nothing else.
//!
//! Trees are written parents first and lists length first, so a sentence has only one reading.

use smallvec::{SmallVec, smallvec};

use crate::grid::{Directions, Topology, Turn};
use crate::rules::{
    Action, Choices, Condition, CounterId, Definition, DirectionsExpr, Division, Form, Kept, Kind,
    MarkId, NumberExpr, Pattern, Quantified, RegionExpr, Rounds, Slot, Step, Test, Vocabulary,
    Write,
};

/// Something that may be renamed. Kinds are numbered first, then marks, then counters.
pub(super) type Symbol = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Word {
    Keyword(&'static str),
    Number(i128),
    Grid(Topology),
    Directions(Directions),
    Turn(Turn),
    /// A set, in ascending order.
    Symbols(SmallVec<[Symbol; 2]>),
}

pub(super) type Sentence = Vec<Word>;

pub(super) struct Outline {
    /// The moves come first, in the order declared. Each symbol has a sentence that declares it.
    pub sentences: Vec<Sentence>,
    pub symbols: usize,
}

/// The symbols of the first mark and of the first counter.
pub(super) fn first_symbols(vocabulary: &Vocabulary) -> (Symbol, Symbol) {
    (vocabulary.pieces.len(), vocabulary.pieces.len() + vocabulary.marks.len())
}

impl Outline {
    pub fn of(rules: &Definition) -> Self {
        let (first_mark, first_counter) = first_symbols(&rules.vocabulary);
        let mut pen = Pen { first_mark, first_counter, words: Vec::new(), sentences: Vec::new() };
        for rule in &rules.moves {
            pen.keyword("move").number(rule.cost).slot(rule.chain).steps(&rule.body.steps).end();
        }
        pen.word(Word::Grid(rules.topology)).end();
        pen.keyword("after").steps(&rules.after.steps).end();
        if let Some(goal) = &rules.goal {
            pen.keyword("goal").condition(&goal.item).end();
        }
        for loss in &rules.losses {
            pen.keyword("lose").condition(&loss.item).end();
        }
        if let Some(objective) = &rules.objective {
            pen.keyword("objective").number(objective.sense as u8).sum(&objective.value.item).end();
        }
        pen.declarations(&rules.vocabulary);
        Self { sentences: pen.sentences, symbols: first_counter + rules.vocabulary.counters.len() }
    }
}

struct Pen {
    first_mark: Symbol,
    first_counter: Symbol,
    words: Sentence,
    sentences: Vec<Sentence>,
}

impl Pen {
    fn end(&mut self) {
        self.sentences.push(std::mem::take(&mut self.words));
    }

    fn word(&mut self, word: Word) -> &mut Self {
        self.words.push(word);
        self
    }

    fn keyword(&mut self, keyword: &'static str) -> &mut Self {
        self.word(Word::Keyword(keyword))
    }

    fn number(&mut self, number: impl Into<i128>) -> &mut Self {
        self.word(Word::Number(number.into()))
    }

    fn size(&mut self, size: usize) -> &mut Self {
        self.number(size as u64)
    }

    fn list<T>(
        &mut self,
        items: &[T],
        write: impl for<'a> Fn(&'a mut Self, &T) -> &'a mut Self,
    ) -> &mut Self {
        items.iter().fold(self.size(items.len()), write)
    }

    fn slot(&mut self, slot: Option<Slot>) -> &mut Self {
        self.list(slot.as_slice(), |pen, slot| pen.size(slot.0))
    }

    fn kinds(&mut self, kinds: impl IntoIterator<Item = Kind>) -> &mut Self {
        self.word(Word::Symbols(kinds.into_iter().map(Kind::index).collect()))
    }

    fn mark(&mut self, mark: MarkId) -> &mut Self {
        self.word(Word::Symbols(smallvec![self.first_mark + mark.0]))
    }

    fn counter(&mut self, counter: CounterId) -> &mut Self {
        self.word(Word::Symbols(smallvec![self.first_counter + counter.0]))
    }

    fn declarations(&mut self, vocabulary: &Vocabulary) {
        let kinds: Vec<Kind> = vocabulary.kinds().collect();
        let name = |kind: &Kind| &vocabulary.piece(*kind).name;
        for family in kinds.chunk_by(|a, b| name(a) == name(b)) {
            let keyword = match vocabulary.piece(family[0]).form {
                Form::Single => "piece",
                Form::FamilyMember => "family",
                Form::Body => "body",
            };
            self.keyword(keyword).kinds(family.iter().copied()).end();
        }
        for mark in 0..vocabulary.marks.len() {
            let keyword = if vocabulary.tags.contains(MarkId(mark)) { "tag" } else { "mark" };
            self.keyword(keyword).mark(MarkId(mark)).end();
        }
        for (id, counter) in vocabulary.counters.iter().enumerate() {
            self.keyword("counter").counter(CounterId(id)).number(counter.start);
            self.number(*counter.range.start()).number(*counter.range.end()).end();
        }
    }

    fn steps(&mut self, steps: &[Step]) -> &mut Self {
        self.list(steps, |pen, step| pen.action(&step.item))
    }

    fn action(&mut self, action: &Action) -> &mut Self {
        match action {
            Action::Match(pattern) => self.keyword("match").pattern(pattern),
            Action::Each(pattern) => self.keyword("each").pattern(pattern),
            Action::Pick(slot, choices) => self.keyword("pick").size(slot.0).choices(choices),
            Action::Require(condition) => self.keyword("require").condition(condition),
            Action::Fill(region, write) => self.keyword("fill").region(region).write(write),
            Action::Shift(region, along) => self.keyword("shift").region(region).directions(along),
            Action::Carry(region, how) => self
                .keyword("carry")
                .region(region)
                .list(how.regions(), Self::region)
                .list(how.directions(), Self::directions),
            Action::SetMark(mark, region) => self.keyword("set").mark(*mark).region(region),
            Action::SetCounter(counter, sum) => self.keyword("assign").counter(*counter).sum(sum),
            Action::If { branches, otherwise } => self
                .keyword("if")
                .list(branches, |pen, arm| pen.condition(&arm.condition.item).steps(&arm.body))
                .steps(otherwise),
            Action::Repeat(rounds, body) => self
                .keyword(if *rounds == Rounds::ToRestOrFail { "repeat or fail" } else { "repeat" })
                .list(rounds.count().as_slice(), |pen, &times| pen.number(times))
                .steps(body),
            Action::Let(slot, kept) => self.keyword("let").size(slot.0).kept(kept),
            Action::For(slot, choices, body) => {
                self.keyword("for").size(slot.0).choices(choices).steps(body)
            }
            Action::Select(key, members) => self
                .keyword("select")
                .sum(key)
                .list(members, |pen, (key, steps)| pen.number(*key).steps(steps)),
        }
    }

    fn kept(&mut self, kept: &Kept) -> &mut Self {
        match kept {
            Kept::Region(region) => self.keyword("region").region(region),
            Kept::Number(number) => self.keyword("number").sum(number),
            Kept::Directions(set) => {
                self.directions(&set.sure).list(&set.conditional, |pen, case| {
                    pen.condition(&case.0).word(Word::Directions(case.1.into()))
                })
            }
        }
    }

    fn binder<T>(&mut self, keyword: &'static str, each: &Quantified<T>) -> &mut Self {
        self.keyword(keyword).size(each.slot.0).choices(&each.over)
    }

    fn choices(&mut self, choices: &Choices) -> &mut Self {
        match choices {
            Choices::Directions(directions) => self.directions(directions),
            Choices::Numbers(range) => self.keyword("range").number(range.0).number(range.1),
            Choices::Cells(region) => self.keyword("cells").region(region),
            Choices::Groups(region) => self.keyword("groups").region(region),
            Choices::Kinds(region) => self.keyword("kinds").region(region),
            Choices::Members(kinds) => self.keyword("members").kinds(kinds.iter()),
            Choices::Units(units) => {
                self.keyword("units").number(units.need_clue).list(&units.divisions, |own, of| {
                    match *of {
                        Division::Rows => own.keyword("rows"),
                        Division::Cols => own.keyword("cols"),
                        Division::Blocks(rows, cols) => own.keyword("blocks").size(rows).size(cols),
                        Division::Zones => own.keyword("zones"),
                    }
                })
            }
            Choices::Placements(regions, freedom) => {
                self.keyword("placements").size(*freedom as usize).list(&regions[..], Self::region)
            }
        }
    }

    fn pattern(&mut self, pattern: &Pattern) -> &mut Self {
        self.size(pattern.stencil.width).number(pattern.stencil.is_front_first);
        self.list(pattern.guard.as_slice(), |pen, guard| pen.condition(&guard.item));
        self.directions(&pattern.along).list(&pattern.terms, |pen, term| {
            pen.test(&term.test).slot(term.binds).list(term.write.as_slice(), Self::write)
        })
    }

    fn test(&mut self, test: &Test) -> &mut Self {
        match test {
            Test::Anything => self.keyword("anything"),
            Test::In(region) => self.keyword("in").region(region),
            Test::NotIn(region) => self.keyword("not in").region(region),
            Test::Run(region) => self.keyword("run").region(region),
        }
    }

    fn write(&mut self, write: &Write) -> &mut Self {
        match write {
            Write::Empty => self.keyword("empty"),
            Write::Piece(kind) => self.kinds([*kind]),
            Write::Held(slot) => self.size(slot.0),
            Write::Changed(slot, piece) => self.keyword("changed").size(slot.0).write(piece),
            Write::Member(key, members) => self
                .keyword("member")
                .sum(key)
                .list(members, |pen, &(key, kind)| pen.number(key).kinds([kind])),
        }
    }

    fn directions(&mut self, directions: &DirectionsExpr) -> &mut Self {
        self.word(Word::Directions(directions.fixed))
            .list(&directions.picked, |pen, of| pen.size(of.slot.0).word(Word::Turn(of.turn)))
    }

    fn region(&mut self, region: &RegionExpr) -> &mut Self {
        match region {
            RegionExpr::Kinds(kinds) => self.kinds(kinds.iter()),
            RegionExpr::Mark(mark) => self.mark(*mark),
            RegionExpr::Binding(slot) => self.size(slot.0),
            RegionExpr::Empty => self.keyword("empty"),
            RegionExpr::Board => self.keyword("board"),
            RegionExpr::Placed => self.keyword("placed"),
            RegionExpr::Combine(operator, a, b) => {
                self.keyword("combine").number(*operator as u8).region(a).region(b)
            }
            RegionExpr::Near(of, along) => self.keyword("near").region(of).directions(along),
            RegionExpr::Flood { from, through } => {
                self.keyword("flood").region(from).region(through)
            }
            RegionExpr::Ray { from, through, along } => {
                self.keyword("ray").region(from).region(through).directions(along)
            }
            RegionExpr::Group(of) => self.keyword("group").region(of),
            RegionExpr::Edge(along) => self.keyword("edge").directions(along),
            RegionExpr::Start(of) => self.keyword("start").region(of),
            RegionExpr::Far(of, along, steps) => {
                self.keyword("far").region(of).directions(along).sum(steps)
            }
            RegionExpr::First(of) => self.keyword("first").region(of),
            RegionExpr::Matches(pattern) => self.keyword("matches").pattern(pattern),
            RegionExpr::Cases(cases) => {
                self.keyword("cases").list(cases, |pen, (test, of)| pen.condition(test).region(of))
            }
            RegionExpr::Union(each) => self.binder("union", each).region(&each.body),
        }
    }

    fn sum(&mut self, sum: &NumberExpr) -> &mut Self {
        match sum {
            NumberExpr::Literal(value) => self.number(*value),
            NumberExpr::Counter(counter) => self.counter(*counter),
            NumberExpr::Arithmetic(operator, a, b) => {
                self.keyword("arithmetic").number(*operator as u8).sum(a).sum(b)
            }
            NumberExpr::Count(of) => self.keyword("count").region(of),
            NumberExpr::Row(of) => self.keyword("row").region(of),
            NumberExpr::Col(of) => self.keyword("col").region(of),
            NumberExpr::Binding(slot, _) => self.keyword("binding").size(slot.0),
            NumberExpr::Cases(cases) => {
                self.keyword("cases").list(cases, |pen, (test, of)| pen.condition(test).sum(of))
            }
            NumberExpr::Clue(slot) => self.keyword("clue").size(slot.0),
            NumberExpr::Sum(each) => self.binder("sum", each).sum(&each.body),
            NumberExpr::Product(each) => self.binder("product", each).sum(&each.body),
        }
    }

    fn condition(&mut self, condition: &Condition) -> &mut Self {
        match condition {
            Condition::Any(of) => self.keyword("any").region(of),
            Condition::Compare(comparison, a, b) => {
                self.keyword("compare").number(*comparison as u8).sum(a).sum(b)
            }
            Condition::Not(inner) => self.keyword("not").condition(inner),
            Condition::And(a, b) => self.keyword("and").condition(a).condition(b),
            Condition::Or(a, b) => self.keyword("or").condition(a).condition(b),
            Condition::Constant(holds) => self.number(*holds),
            Condition::Same(a, b) => self.keyword("same").directions(a).directions(b),
            Condition::Held(slot, kind) => self.keyword("held").size(slot.0).kinds([*kind]),
            Condition::Some(each) => self.binder("some", each).condition(&each.body),
            Condition::Formed => self.keyword("formed"),
            Condition::Distinct(of) => self.keyword("distinct").region(of),
            Condition::Runs(of, slot) => self.keyword("runs").region(of).size(slot.0),
        }
    }
}
