//! Read-only walks over checked rules. Each visits a node and then all inside it.

use smallvec::{SmallVec, smallvec};

use super::{
    Action, Choices, Condition, Definition, DirectionsExpr, Division, Kept, Kind, NumberExpr,
    Pattern, RegionExpr, Slot, Step, Test, Write,
};

/// An expression of any type.
#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    Region(&'a RegionExpr),
    Number(&'a NumberExpr),
    Condition(&'a Condition),
    Directions(&'a DirectionsExpr),
}

type Parts<'a> = SmallVec<[Part<'a>; 4]>;

impl Definition {
    /// Every step of the moves and then of `after`, nested ones too.
    pub fn steps<'a>(&'a self, visit: &mut impl FnMut(&'a Step)) {
        let blocks = self.moves.iter().map(|rule| &rule.body).chain([&self.after]);
        blocks.flat_map(|block| &block.steps).for_each(|step| step.walk(visit));
    }

    /// The expressions that are read in play, but outside any step.
    pub fn observers(&self) -> impl Iterator<Item = Part<'_>> {
        let conditions = self.goal.iter().chain(&self.losses).map(|of| Part::Condition(&of.item));
        let estimates = self.heuristics.iter().map(|heuristic| &heuristic.estimate);
        let numbers = self.objective.iter().map(|objective| &objective.value).chain(estimates);
        conditions.chain(numbers.map(|number| Part::Number(&number.item)))
    }

    /// Every expression of the rules, and all inside it.
    pub fn parts<'a>(&'a self, visit: &mut impl FnMut(Part<'a>)) {
        self.steps(&mut |step| step.parts().into_iter().for_each(|part| part.walk(visit)));
        let checks = self.levels.checks.iter().map(|check| Part::Condition(&check.condition.item));
        self.observers().chain(checks).for_each(|part| part.walk(visit));
    }

    /// Each way in which the rules cut the board into units.
    pub fn divisions(&self) -> Vec<Division> {
        let mut all = Vec::new();
        let mut add = |choices: &Choices| {
            if let Choices::Units(units) = choices {
                units
                    .divisions
                    .iter()
                    .for_each(|of| all.extend((!all.contains(of)).then_some(*of)));
            }
        };
        self.parts(&mut |part| part.quantifier().into_iter().for_each(|(_, over, _)| add(over)));
        self.steps(&mut |step| {
            if let Action::For(_, over, _) = &step.item {
                add(over);
            }
        });
        all
    }

    /// Whether the rules use `start(..)`, other than as every `choose` line does.
    pub fn reads_start(&self) -> bool {
        let mut found = false;
        let mut visit = |region: &RegionExpr| found |= matches!(region, RegionExpr::Start(_));
        match &self.pencil {
            Some(pencil) => pencil
                .constraints
                .iter()
                .for_each(|rule| Part::Condition(&rule.item).regions(&mut visit)),
            None => self.regions(&mut visit),
        }
        found
    }

    /// Every region of the rules, and all inside it.
    pub fn regions<'a>(&'a self, visit: &mut impl FnMut(&'a RegionExpr)) {
        self.parts(&mut |part| part.region().into_iter().for_each(&mut *visit));
    }
}

impl Step {
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Step)) {
        visit(self);
        self.blocks().into_iter().flatten().for_each(|step| step.walk(visit));
    }

    /// The blocks directly inside it.
    pub fn blocks(&self) -> SmallVec<[&[Step]; 2]> {
        match &self.item {
            Action::If { branches, otherwise } => {
                branches.iter().map(|branch| &branch.body[..]).chain([&otherwise[..]]).collect()
            }
            Action::Repeat(_, body) | Action::For(.., body) => smallvec![&body[..]],
            Action::Select(_, members) => members.iter().map(|(_, steps)| &steps[..]).collect(),
            Action::Match(_) | Action::Each(_) | Action::Pick(..) | Action::Require(_) => {
                smallvec![]
            }
            Action::Fill(..) | Action::Shift(..) | Action::Carry(..) | Action::Let(..) => {
                smallvec![]
            }
            Action::SetMark(..) | Action::SetCounter(..) => smallvec![],
        }
    }

    /// What this one step writes in place of pieces.
    pub fn writes(&self) -> impl Iterator<Item = &Write> {
        let (terms, filling) = match &self.item {
            Action::Match(pattern) | Action::Each(pattern) => (&pattern.terms[..], None),
            Action::Fill(_, write) => (&[][..], Some(write)),
            Action::Pick(..) | Action::Require(_) | Action::Let(..) => Default::default(),
            Action::Shift(..) | Action::SetMark(..) | Action::SetCounter(..) => Default::default(),
            Action::If { .. } | Action::Repeat(..) => Default::default(),
            Action::For(..) | Action::Select(..) | Action::Carry(..) => Default::default(),
        };
        terms.iter().flat_map(|term| &term.write).chain(filling)
    }

    /// The pieces that this one step writes by name.
    pub fn written_kinds(&self, visit: &mut impl FnMut(Kind)) {
        for write in self.writes() {
            match write.piece() {
                Write::Piece(kind) => visit(*kind),
                Write::Member(_, members) => members.iter().for_each(|&(_, kind)| visit(kind)),
                Write::Empty | Write::Held(_) | Write::Changed(..) => {}
            }
        }
    }

    /// The expressions of this one step: for an `if`, its conditions.
    pub fn parts(&self) -> Parts<'_> {
        use Part::{Condition as C, Directions as D, Number as N, Region as R};
        let mut parts = match &self.item {
            Action::Match(pattern) | Action::Each(pattern) => pattern.parts(),
            Action::Pick(_, choices) | Action::For(_, choices, _) => choices.parts(),
            Action::Fill(region, _)
            | Action::SetMark(_, region)
            | Action::Let(_, Kept::Region(region)) => smallvec![R(region)],
            Action::Shift(region, along) => smallvec![R(region), D(along)],
            Action::Carry(region, how) => {
                let regions = [region].into_iter().chain(how.regions()).map(R);
                regions.chain(how.directions().iter().map(D)).collect()
            }
            Action::Require(condition) => smallvec![C(condition)],
            Action::SetCounter(_, number)
            | Action::Select(number, _)
            | Action::Let(_, Kept::Number(number)) => smallvec![N(number)],
            Action::Let(_, Kept::Directions(set)) => {
                set.conditional.iter().map(|(test, _)| C(test)).chain([D(&set.sure)]).collect()
            }
            Action::If { branches, .. } => {
                branches.iter().map(|branch| C(&branch.condition.item)).collect()
            }
            Action::Repeat(..) => smallvec![],
        };
        for write in self.writes() {
            if let Write::Member(key, _) = write.piece() {
                parts.push(N(key));
            }
        }
        parts
    }
}

impl Test {
    pub fn region(&self) -> Option<&RegionExpr> {
        match self {
            Self::In(region) | Self::NotIn(region) | Self::Run(region) => Some(region),
            Self::Anything => None,
        }
    }
}

impl Pattern {
    fn parts(&self) -> Parts<'_> {
        let terms = self.terms.iter().filter_map(|term| term.test.region()).map(Part::Region);
        let guard = self.guard.iter().map(|guard| Part::Condition(&guard.item));
        terms.chain([Part::Directions(&self.along)]).chain(guard).collect()
    }
}

impl Choices {
    fn parts(&self) -> Parts<'_> {
        match self {
            Self::Directions(among) => smallvec![Part::Directions(among)],
            Self::Numbers(_) | Self::Units(_) | Self::Members(_) => smallvec![],
            Self::Cells(of) | Self::Groups(of) | Self::Kinds(of) => smallvec![Part::Region(of)],
            Self::Placements(regions, _) => regions.iter().map(Part::Region).collect(),
        }
    }
}

impl<'a> Part<'a> {
    /// The expressions directly inside this one. The body of a quantifier is the last.
    pub fn parts(self) -> Parts<'a> {
        use Part::{Condition as C, Directions as D, Number as N, Region as R};
        let with = |over: &'a Choices, body| over.parts().into_iter().chain([body]).collect();
        match self {
            R(RegionExpr::Kinds(_) | RegionExpr::Mark(_) | RegionExpr::Binding(_))
            | R(RegionExpr::Empty | RegionExpr::Board | RegionExpr::Placed)
            | N(NumberExpr::Literal(_) | NumberExpr::Counter(_) | NumberExpr::Binding(..))
            | N(NumberExpr::Clue(_))
            | C(Condition::Constant(_) | Condition::Held(..) | Condition::Formed)
            | D(_) => smallvec![],
            R(RegionExpr::Combine(_, a, b) | RegionExpr::Flood { from: a, through: b }) => {
                smallvec![R(a), R(b)]
            }
            R(RegionExpr::Near(of, along)) => smallvec![R(of), D(along)],
            R(RegionExpr::Far(of, along, steps)) => smallvec![R(of), D(along), N(steps)],
            R(RegionExpr::Ray { from, through, along }) => smallvec![R(from), R(through), D(along)],
            R(RegionExpr::Group(of) | RegionExpr::Start(of) | RegionExpr::First(of)) => {
                smallvec![R(of)]
            }
            R(RegionExpr::Edge(along)) => smallvec![D(along)],
            R(RegionExpr::Matches(pattern)) => pattern.parts(),
            R(RegionExpr::Cases(cases)) => cases.iter().flat_map(|(a, b)| [C(a), R(b)]).collect(),
            N(NumberExpr::Cases(cases)) => cases.iter().flat_map(|(a, b)| [C(a), N(b)]).collect(),
            N(NumberExpr::Arithmetic(_, a, b)) => smallvec![N(a), N(b)],
            N(NumberExpr::Count(of) | NumberExpr::Row(of) | NumberExpr::Col(of))
            | C(Condition::Any(of) | Condition::Distinct(of) | Condition::Runs(of, _)) => {
                smallvec![R(of)]
            }
            C(Condition::Compare(_, a, b)) => smallvec![N(a), N(b)],
            C(Condition::Not(inner)) => smallvec![C(inner)],
            C(Condition::And(a, b) | Condition::Or(a, b)) => smallvec![C(a), C(b)],
            C(Condition::Same(a, b)) => smallvec![D(a), D(b)],
            R(RegionExpr::Union(each)) => with(&each.over, R(&each.body)),
            N(NumberExpr::Sum(each) | NumberExpr::Product(each)) => with(&each.over, N(&each.body)),
            C(Condition::Some(each)) => with(&each.over, C(&each.body)),
        }
    }

    /// If it is a quantifier: its binding, the values of that, and where it stands.
    pub fn quantifier(self) -> Option<(Slot, &'a Choices, &'a super::Origin)> {
        match self {
            Self::Region(RegionExpr::Union(of)) => Some((of.slot, &of.over, &of.origin)),
            Self::Number(NumberExpr::Sum(of) | NumberExpr::Product(of)) => {
                Some((of.slot, &of.over, &of.origin))
            }
            Self::Condition(Condition::Some(of)) => Some((of.slot, &of.over, &of.origin)),
            _ => None,
        }
    }

    /// The bindings that it reads itself, apart from its parts.
    pub fn slots(self) -> SmallVec<[Slot; 2]> {
        match self {
            Self::Region(RegionExpr::Binding(slot))
            | Self::Number(NumberExpr::Binding(slot, _) | NumberExpr::Clue(slot))
            | Self::Condition(Condition::Held(slot, _) | Condition::Runs(_, slot)) => {
                smallvec![*slot]
            }
            Self::Directions(along) => along.picked.iter().map(|picked| picked.slot).collect(),
            _ => smallvec![],
        }
    }

    /// Visits the parts that read a binding which is made outside this one.
    pub fn free_uses(self, visit: &mut impl FnMut(Self, Slot)) {
        let mut own = Vec::new();
        self.walk(&mut |part| {
            own.extend(part.quantifier().map(|(slot, ..)| slot));
            part.slots().into_iter().filter(|of| !own.contains(of)).for_each(|of| visit(part, of));
        });
    }

    /// Whether it reads no such binding.
    pub fn is_closed(self) -> bool {
        let mut is_closed = true;
        self.free_uses(&mut |_, _| is_closed = false);
        is_closed
    }

    pub fn region(self) -> Option<&'a RegionExpr> {
        if let Self::Region(region) = self { Some(region) } else { None }
    }

    pub fn walk(self, visit: &mut impl FnMut(Self)) {
        let mut pending: Parts = smallvec![self];
        while let Some(part) = pending.pop() {
            visit(part);
            pending.extend(part.parts().into_iter().rev());
        }
    }

    /// Every region in it, at any depth.
    pub fn regions(self, visit: &mut impl FnMut(&'a RegionExpr)) {
        self.walk(&mut |part| part.region().into_iter().for_each(&mut *visit));
    }
}
