//! What the rules can never change.

use crate::rules::{
    Action, Block, Choices, Contents, Definition, Holdings, Kind, KindSet, MarkSet, Pattern,
    RegionExpr, Test, Write,
};

/// Which pieces and marks some rule can add, move or remove. The rest are scenery.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scenery {
    changing: KindSet,
    /// The pieces that some rule writes by name, which need not be in a level to appear.
    pub created: KindSet,
    pub changing_marks: MarkSet,
}

impl Scenery {
    pub fn of(rules: &Definition) -> Self {
        let mut scenery = Self::default();
        let blocks = rules.moves.iter().map(|rule| &rule.body);
        blocks.chain([&rules.after]).for_each(|block| scenery.note_block(block));
        scenery
    }

    fn note_block(&mut self, block: &Block) {
        // Whatever comes to a binding's cells later was put there by a rule, and is noted there.
        let mut bound = vec![Contents::default(); block.slots];
        for step in &block.steps {
            step.walk(&mut |step| {
                let may = |region| Holdings::of(region, &|slot| bound[slot.0]).may;
                match &step.item {
                    Action::Match(pattern) | Action::Each(pattern) => {
                        self.note_pattern(pattern, &mut bound);
                    }
                    Action::Pick(slot, Choices::Groups(region) | Choices::Kinds(region)) => {
                        bound[slot.0] = may(region);
                    }
                    Action::Fill(region, write) => self.note_write(may(region), *write, &bound),
                    Action::Shift(region, _) => self.changing = self.changing | may(region).kinds,
                    Action::SetMark(mark, _) => {
                        self.changing_marks = self.changing_marks.with(*mark)
                    }
                    _ => {}
                }
            });
        }
    }

    fn note_pattern(&mut self, pattern: &Pattern, bound: &mut [Contents]) {
        let accepted = |test: &Test| match test {
            Test::In(region) => Holdings::of(region, &|slot| bound[slot.0]).may,
            _ => Contents::default(),
        };
        let accepted: Vec<_> = pattern.terms.iter().map(|term| accepted(&term.test)).collect();
        for (term, &contents) in pattern.terms.iter().zip(&accepted) {
            term.binds.into_iter().for_each(|slot| bound[slot.0] = contents);
        }
        for (term, &contents) in pattern.terms.iter().zip(&accepted) {
            term.write.into_iter().for_each(|write| self.note_write(contents, write, bound));
        }
    }

    fn note_write(&mut self, over: Contents, write: Write, bound: &[Contents]) {
        self.changing = self.changing | over.kinds;
        match write {
            Write::Empty => {}
            Write::Piece(kind) => {
                self.created.insert(kind);
                self.changing.insert(kind);
            }
            Write::Held(slot) => self.changing = self.changing | bound[slot.0].kinds,
        }
    }

    /// Whether every piece of this kind stays where the level puts it, and none is ever added.
    pub fn is_fixed(&self, kind: Kind) -> bool {
        !self.changing.contains(kind)
    }

    /// Whether a region is the same in every state, given the same bindings.
    pub fn is_constant(&self, region: &RegionExpr) -> bool {
        match region {
            RegionExpr::Kinds(kinds) => (*kinds & self.changing).is_empty(),
            RegionExpr::Mark(mark) => !self.changing_marks.contains(*mark),
            RegionExpr::Empty | RegionExpr::Placed | RegionExpr::Group(_) => false,
            RegionExpr::Binding(_)
            | RegionExpr::Board
            | RegionExpr::Edge(_)
            | RegionExpr::Start(_) => true,
            RegionExpr::Near(of, _) => self.is_constant(of),
            RegionExpr::Combine(_, a, b)
            | RegionExpr::Flood { from: a, through: b }
            | RegionExpr::Ray { from: a, through: b, .. } => {
                self.is_constant(a) && self.is_constant(b)
            }
        }
    }
}
