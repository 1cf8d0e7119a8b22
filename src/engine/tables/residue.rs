//! What does not ground, run as a bitboard program on states that are packed for the tables.

use smallvec::SmallVec;

use super::layout::Layout;
use super::model::{Atom, Model, Subject, Var};
use super::tally::Finder;
use crate::engine::core::{Core, Field};
use crate::engine::program::{Extent, Halt, Program};
use crate::engine::{BitField, Price, Words};
use crate::grid::ones;
use crate::search::Watch;

/// A state as the program has it.
type Planes = SmallVec<[u64; 12]>;

/// A variable or a wide counter, with the bits of the planes that spell its code, lowest first.
struct Digit {
    bits: Vec<usize>,
    meaning: Meaning,
}

enum Meaning {
    /// By code.
    Atoms(Vec<Option<Atom>>),
    Count(BitField),
}

impl Digit {
    #[inline]
    fn read(&self, planes: &[u64]) -> usize {
        self.bits
            .iter()
            .rev()
            .fold(0, |code, bit| 2 * code + (planes[bit / 64] >> (bit % 64) & 1) as usize)
    }

    #[inline]
    fn flip(&self, planes: &mut [u64], code: usize) {
        ones(code as u64)
            .map(|at| self.bits[at])
            .for_each(|bit| planes[bit / 64] ^= 1 << (bit % 64));
    }
}

pub(crate) struct Residue {
    program: Program,
    /// Whether the goal is more than the tables' claim.
    pub has_goal: bool,
    /// The variables, and then the wide counters.
    digits: Vec<Digit>,
    /// By bit of the planes.
    digit_at: Vec<Option<u32>>,
    /// The planes with every digit 0.
    blank: Planes,
    /// Tags each atom whose code is not 0 with its digit and that code.
    finder: Finder<(Var, u8)>,
    variables: usize,
}

impl Residue {
    pub fn new(
        core: &Core,
        (model, layout): (&Model, &Layout),
        moves: &[usize],
        has_goal: bool,
    ) -> Self {
        let program = Program::new(core, Extent::Moves(moves));
        let planes = program.planes();
        // A relaxed model may have atoms that never hold, and for which the planes have no code.
        let code = |atom| {
            let (symbol, ever) = (model.symbol(atom), &core.reach.ever);
            match model.subject(model.var(atom)) {
                Subject::Cell(cell) => ever
                    .of(Field::PIECES, symbol)
                    .contains(cell)
                    .then(|| planes.code(symbol.piece())),
                Subject::Mark(mark, cell) => {
                    ever.of(Field::of_mark(mark), symbol).contains(cell).then_some(symbol.index())
                }
                Subject::Counter(_) => Some(symbol.index()),
            }
        };
        let of_var = |var| {
            let bits: Vec<usize> = match model.subject(var) {
                Subject::Cell(cell) => planes.piece_bits(cell),
                Subject::Mark(mark, cell) => planes.mark_bit(mark, cell).into_iter().collect(),
                Subject::Counter(id) => planes.counter_bits(id).collect(),
            };
            let mut atoms = vec![None; 1 << bits.len()];
            for (atom, code) in model.atoms_of(var).filter_map(|atom| Some((atom, code(atom)?))) {
                // What never changes has no bits.
                atoms[if bits.is_empty() { 0 } else { code }] = Some(atom);
            }
            Digit { bits, meaning: Meaning::Atoms(atoms) }
        };
        let of_counter = |&(id, field): &(_, BitField)| Digit {
            bits: planes.counter_bits(id).collect(),
            meaning: Meaning::Count(field),
        };
        let digits: Vec<Digit> =
            model.vars().map(of_var).chain(layout.wide_counters.iter().map(of_counter)).collect();
        let mut blank = Planes::from_vec(planes.pack(core.setting(), core.start()));
        let mut digit_at = vec![None; 64 * blank.len()];
        for (digit, index) in digits.iter().zip(0..) {
            let code = digit.read(&blank);
            digit.flip(&mut blank, code);
            digit.bits.iter().for_each(|&bit| digit_at[bit] = Some(index));
        }
        let finder = Finder::new(model, layout, |atom| {
            Some((model.var(atom), code(atom)? as u8))
                .filter(|&(var, code)| code > 0 && !digits[var.index()].bits.is_empty())
        });
        Self {
            program,
            has_goal,
            digits,
            digit_at,
            blank,
            finder,
            variables: model.variables.len(),
        }
    }

    #[inline]
    pub fn planes(&self, state: &[u64]) -> Planes {
        let mut planes = Planes::from_slice(&self.blank);
        self.finder
            .for_each(state, |(var, code)| self.digits[var.index()].flip(&mut planes, code.into()));
        for digit in &self.digits[self.variables..] {
            if let Meaning::Count(field) = digit.meaning {
                digit.flip(&mut planes, field.get(state));
            }
        }
        planes
    }

    /// `state`, changed as its planes have. `None` if the model has no atom for what they hold.
    #[inline]
    fn changed<S: Words>(
        &self,
        layout: &Layout,
        state: &S,
        before: &[u64],
        after: &[u64],
    ) -> Option<S> {
        let mut next = state.clone();
        let differs = |bit: usize| (before[bit / 64] ^ after[bit / 64]) >> (bit % 64) & 1 == 1;
        for bit in (0..before.len())
            .flat_map(|word| ones(before[word] ^ after[word]).map(move |bit| 64 * word + bit))
        {
            let digit = &self.digits[self.digit_at[bit]? as usize];
            if digit.bits.iter().find(|&&own| differs(own)) != Some(&bit) {
                continue;
            }
            for code in [digit.read(before), digit.read(after)] {
                let bits = match &digit.meaning {
                    Meaning::Atoms(atoms) => layout.bits(atoms[code]?),
                    Meaning::Count(field) => field.holding(code),
                };
                bits.flip_in(next.words_mut());
            }
        }
        Some(next)
    }

    /// Visits the end of every move that is not grounded.
    pub fn for_each<S: Words>(
        &self,
        layout: &Layout,
        state: &S,
        watch: &Watch,
        mut visit: impl FnMut(S, &Price),
    ) -> Result<(), Halt> {
        let (before, mut is_sound) = (self.planes(state.words()), true);
        self.program.for_each(&before, watch, |after, price| {
            match self.changed(layout, state, &before, after) {
                Some(next) => visit(next, price),
                None => is_sound = false,
            }
        })?;
        // The interpreter will find no such fault, and report the inconsistency.
        is_sound.then_some(()).ok_or(Halt::Fault)
    }

    pub fn is_goal(&self, state: &[u64], watch: &Watch) -> Result<bool, Halt> {
        self.program.is_goal(&self.planes(state), watch)
    }
}
