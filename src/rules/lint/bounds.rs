//! What is certain of an expression in every state of every level.

use crate::rules::{
    Action, Condition, Contents, Holdings, Interval, KindSet, MarkId, MarkSet, Meaning, NumberExpr,
    RegionExpr, SetOp, Step, Vocabulary,
};

/// The pieces and marks that are taken to exist. All others are on no board.
#[derive(Clone, Copy)]
pub(super) struct Stock<'v> {
    vocabulary: &'v Vocabulary,
    pub kinds: KindSet,
    pub marks: MarkSet,
}

impl<'v> Stock<'v> {
    pub fn declared(vocabulary: &'v Vocabulary) -> Self {
        let marks = (0..vocabulary.marks.len()).map(MarkId).collect();
        Self { vocabulary, kinds: vocabulary.kinds().collect(), marks }
    }

    /// What a picture can show.
    pub fn drawable(vocabulary: &'v Vocabulary) -> Self {
        let tiles = vocabulary.meanings.values().filter_map(|meaning| match meaning {
            Meaning::Cell(tile) => Some(tile),
            Meaning::Void => None,
        });
        let kinds = tiles.clone().filter_map(|tile| tile.kind).collect();
        Self { vocabulary, kinds, marks: tiles.flat_map(|tile| tile.marks.iter()).collect() }
    }

    /// Adds what `step`, or a step inside it, can put on the board.
    pub fn add_writes(&mut self, step: &Step) {
        step.walk(&mut |step| {
            step.written_kinds(&mut |kind| self.kinds.insert(kind));
            if let Action::SetMark(mark, _) = step.item {
                self.marks = self.marks.with(mark);
            }
        });
    }

    /// What the cells of `region` can hold. Nothing, if it never has a cell.
    pub fn contents(&self, region: &RegionExpr) -> Contents {
        self.bounds(region).may
    }

    fn bounds(&self, region: &RegionExpr) -> Holdings {
        let anything = Contents { kinds: self.kinds, empty: true };
        match region {
            RegionExpr::Kinds(kinds) => {
                Holdings::exactly(Contents { kinds: *kinds & self.kinds, empty: false })
            }
            RegionExpr::Empty => Holdings::exactly(Contents { empty: true, ..Contents::default() }),
            RegionExpr::Board => Holdings::exactly(anything),
            RegionExpr::Mark(mark) if !self.marks.contains(*mark) => Holdings::default(),
            RegionExpr::Combine(SetOp::Difference | SetOp::Toggle, a, b) if a == b => {
                Holdings::default()
            }
            RegionExpr::Combine(op, a, b) => self.bounds(a).combine(*op, self.bounds(b)),
            RegionExpr::Flood { from, through } | RegionExpr::Ray { from, through, .. } => {
                match self.contents(from) {
                    from if from.is_nothing() => Holdings::default(),
                    from => Holdings::within(from | self.contents(through)),
                }
            }
            RegionExpr::Group(met) => {
                Holdings::within(Contents { empty: false, ..self.contents(met) })
            }
            RegionExpr::First(of) => Holdings::within(self.contents(of)),
            RegionExpr::Near(inner, _) | RegionExpr::Start(inner)
                if self.contents(inner).is_nothing() =>
            {
                Holdings::default()
            }
            _ => Holdings::within(anything),
        }
    }

    pub fn interval(&self, number: &NumberExpr) -> Interval {
        let is_void = |region: &RegionExpr| self.contents(region).is_nothing();
        number.interval(self.vocabulary, &is_void).unwrap_or(Interval::ANY)
    }

    /// False only if `condition` never comes out as `outcome`.
    pub fn can_be(&self, condition: &Condition, outcome: bool) -> bool {
        match (condition, outcome) {
            (Condition::Any(region), _) => !outcome || !self.contents(region).is_nothing(),
            (Condition::Compare(comparison, a, b), _) => {
                self.interval(a).can_compare(*comparison, self.interval(b), outcome)
            }
            (Condition::Constant(holds), _) => *holds == outcome,
            (Condition::Same(..) | Condition::Held(..), _) => true,
            (Condition::Some(_) | Condition::Formed, _) => true,
            (Condition::Distinct(_) | Condition::Runs(..), _) => true,
            (Condition::Not(inner), _) => self.can_be(inner, !outcome),
            (Condition::And(a, b), true) | (Condition::Or(a, b), false) => {
                self.can_be(a, outcome) && self.can_be(b, outcome)
            }
            (Condition::And(a, b) | Condition::Or(a, b), _) => {
                self.can_be(a, outcome) || self.can_be(b, outcome)
            }
        }
    }
}
