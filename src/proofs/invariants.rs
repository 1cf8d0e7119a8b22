//! Sets of atoms whose parity no move changes, such as peg solitaire's position classes.

use crate::engine::tables::{Atom, Model, Operator, Tables, Tally};
use crate::facts::{Goal, Requirement};
use crate::hash::Set;
use crate::math::gf2::{Basis, Vector};

/// Elimination takes time in proportion to operators times atoms squared.
const MOST_ATOMS: usize = 2048;
const MOST_OPERATORS: usize = 20_000;
/// A goal that allows up to this many of some atoms is followed exactly.
const MOST_COUNTED: i64 = 8;
const MOST_CLASSES: usize = 4096;

/// Parities that some operators keep, and the patterns of them that goals can have.
#[derive(Debug)]
pub(crate) struct Invariants {
    parities: Vec<Tally>,
    goal_classes: Set<u64>,
}

impl Invariants {
    /// Up to `most` (at most 64) invariants of the operators that `keeps` them.
    pub fn of(
        tables: &Tables,
        goal: &Goal,
        most: usize,
        keeps: impl Fn(&Operator) -> bool,
    ) -> Option<Self> {
        let model = &tables.model;
        if model.atoms.len() > MOST_ATOMS || model.operators.len() > MOST_OPERATORS {
            return None;
        }
        let counted = goal.requirements.iter().find(|of| (1..=MOST_COUNTED).contains(&of.most));
        let vector = |atoms: &mut dyn Iterator<Item = Atom>| {
            Vector::of(model.atoms.len(), atoms.map(Atom::index))
        };
        let mut basis = Basis::new(model.atoms.len());
        for operator in model.operators.iter().filter(|operator| keeps(operator)) {
            let flipped = operator.flips.iter().flat_map(|&var| model.atoms_of(var));
            basis.insert(&vector(
                &mut operator.effects().flat_map(|c| [c.from, c.to]).chain(flipped),
            ));
        }
        for var in model.vars() {
            // Each variable has exactly one atom, which says nothing; so its first is left out.
            basis.insert(&vector(&mut model.atoms_of(var).take(1)));
            // Nor is a parity of use if it tells apart atoms that the goal does not.
            let sample =
                |is_in| goal.options(model, var).find(|&atom| is_counted(counted, atom) == is_in);
            for atom in goal.options(model, var) {
                basis.insert(&vector(
                    &mut sample(is_counted(counted, atom)).into_iter().chain([atom]),
                ));
            }
        }
        let sums: Vec<Vector> = basis.invariants().take(most).collect();
        let class = |atom: Atom| {
            sums.iter().enumerate().map(|(at, sum)| u64::from(sum.get(atom.index())) << at).sum()
        };
        let goal_classes = goal_classes(model, goal, counted, class)?;
        let parities: Vec<_> =
            sums.iter().map(|sum| tables.tally(|atom| sum.get(atom.index()))).collect();
        (!parities.is_empty()).then_some(Self { parities, goal_classes })
    }

    pub fn len(&self) -> usize {
        self.parities.len()
    }

    /// Whether some goal has the same parities as this state.
    #[inline]
    pub fn admits(&self, state: &[u64]) -> bool {
        let parities = self.parities.iter().enumerate();
        self.goal_classes.contains(
            &parities.map(|(at, tally)| u64::from(tally.is_odd(state)) << at).sum::<u64>(),
        )
    }
}

fn is_counted(counted: Option<&Requirement>, atom: Atom) -> bool {
    counted.is_some_and(|requirement| requirement.tally.contains(atom))
}

/// The classes of all states of allowed atoms that meet the `counted` requirement.
fn goal_classes(
    model: &Model,
    goal: &Goal,
    counted: Option<&Requirement>,
    class: impl Fn(Atom) -> u64,
) -> Option<Set<u64>> {
    let (least, most) = counted.map_or((0, 0), |requirement| (requirement.least, requirement.most));
    let mut partial: Set<(i64, u64)> = [(0, 0)].into_iter().collect();
    for var in model.vars() {
        let option = |is_in| {
            let atom = goal.options(model, var).find(|&atom| is_counted(counted, atom) == is_in)?;
            Some((i64::from(is_in), class(atom)))
        };
        let options = [option(false), option(true)];
        let extend = |(count, sum): (i64, u64)| {
            options.into_iter().flatten().map(move |(more, own)| (count + more, sum ^ own))
        };
        partial =
            partial.into_iter().flat_map(extend).filter(|&(count, _)| count <= most).collect();
        if partial.len() > MOST_CLASSES {
            return None;
        }
    }
    Some(partial.into_iter().filter(|&(count, _)| count >= least).map(|(_, sum)| sum).collect())
}
