//! Running the rest of a move for several chosen cells at once.
//!
//! On a board of one word, where a move picks a cell and then only works on regions, each register
//! becomes a row of words, one for each choice. Instructions are then decoded once for them all,
//! floods end together, and the compiler can use vector instructions.

use super::{Context, Memory};
use crate::engine::bits::Bits;
use crate::engine::program::code::{Address, Matcher, Op, Reg};
use crate::grid::Directions;
use crate::grid::ones;

const LANES: usize = 8;

/// Used only word by word: no cell ever moves from one lane to the next.
pub(super) type Row = Bits<LANES>;

fn spread<const N: usize>(cells: &Bits<N>) -> Row {
    Bits([cells.0[0]; LANES])
}

/// The lanes that have any cell, as bits.
#[inline]
fn occupied(row: Row) -> u64 {
    (0..LANES).map(|lane| u64::from(row.0[lane] != 0) << lane).sum()
}

impl<const N: usize> Memory<N> {
    /// Does what choosing each match of a one-term pattern in turn would.
    pub(super) fn choose_in_lanes(
        &mut self,
        context: Context<'_, N>,
        matcher: &Matcher,
        next: Address,
    ) {
        if self.along(&matcher.pattern.along) == Directions::NONE {
            return;
        }
        let (term, planes) = (&matcher.pattern.terms[0], context.shared.planes.planes.len());
        let mut cells = self.regions[matcher.tests[0].0].0[0];
        self.rows.clear();
        self.rows.extend(self.regions.0.iter().map(spread));
        while cells != 0 {
            let chosen = Bits(std::array::from_fn(|_| {
                let lowest = cells & cells.wrapping_neg();
                cells ^= lowest;
                lowest
            }));
            self.rows
                .iter_mut()
                .zip(&self.regions.0[..planes])
                .for_each(|(row, plane)| *row = spread(plane));
            if let Some(slot) = term.binds {
                self.rows[context.shared.code.binding(slot).0 as usize] = chosen;
            }
            if let Some(write) = term.writes {
                self.fill_rows(context, chosen, self.code_of(context, write));
            }
            let legal = self.run_rows(context, next, occupied(chosen));
            self.emit_rows(context, legal);
        }
    }

    #[inline]
    fn fill_rows(&mut self, context: Context<'_, N>, cells: Row, code: usize) {
        for (bit, plane) in self.rows[..context.shared.planes.code_planes].iter_mut().enumerate() {
            *plane = if code >> bit & 1 == 1 { *plane | cells } else { *plane - cells };
        }
    }

    /// Gives the lanes, of those in `legal`, in which the move is still legal at its end.
    #[inline]
    fn run_rows(&mut self, context: Context<'_, N>, entry: Address, mut legal: u64) -> u64 {
        let terrain = context.terrain;
        for op in &context.shared.code.ops[entry.0 as usize..] {
            let row = |register: &Reg| self.rows[register.0 as usize];
            let (to, result) = match op {
                Op::And(to, a, b) => (to, row(a) & row(b)),
                Op::Or(to, a, b) => (to, row(a) | row(b)),
                Op::Minus(to, a, b) => (to, row(a) - row(b)),
                Op::Xor(to, a, b) => (to, row(a) ^ row(b)),
                Op::Copy(to, from) => (to, row(from)),
                Op::Select(to, codes) => {
                    let planes = &self.rows[..context.shared.planes.code_planes];
                    (
                        to,
                        codes.iter().fold(Row::NONE, |all, &code| {
                            all | spread(&terrain.open).spelling(planes, code)
                        }),
                    )
                }
                Op::Near(to, from, along) => {
                    let steps = self
                        .along(along)
                        .iter()
                        .map(|direction| &terrain.steps[direction as usize]);
                    (to, steps.fold(Row::NONE, |all, step| all | step.in_lanes(row(from))))
                }
                Op::Flood(to, from, through) => {
                    (to, row(from).flooded(row(through), |cells| terrain.sides.in_lanes(cells)))
                }
                Op::Fill(cells, write) => {
                    self.fill_rows(context, row(cells), self.code_of(context, *write));
                    continue;
                }
                Op::JumpIfAny(cells, is_refused_if_any, _) => {
                    legal &= if *is_refused_if_any {
                        !occupied(row(cells))
                    } else {
                        occupied(row(cells))
                    };
                    continue;
                }
                _ => break,
            };
            self.rows[to.0 as usize] = result;
        }
        legal
    }

    #[inline]
    fn emit_rows(&mut self, context: Context<'_, N>, legal: u64) {
        let layout = &context.shared.planes;
        let planes = &self.rows[..layout.planes.len()];
        if layout.words == 1 && layout.counters.is_empty() {
            let place = |(index, plane): (usize, &Row)| {
                Bits(plane.0.map(|word| word >> layout.span.start << (index * layout.span.len())))
            };
            let packed =
                planes.iter().enumerate().map(place).fold(Row::NONE, |all, plane| all | plane);
            let changed = occupied(packed ^ Bits([self.origin[0]; LANES]));
            return ones(legal & changed)
                .for_each(|lane| self.out.words.push(packed.0[lane % LANES]));
        }
        for lane in ones(legal) {
            let at = self.out.words.len();
            self.out.words.resize(at + layout.words, 0);
            layout.write(
                planes.iter().map(|plane| &plane.0[lane..=lane]),
                &self.numbers,
                &mut self.out.words[at..],
            );
            if self.out.words[at..] == self.origin {
                self.out.words.truncate(at);
            }
        }
    }
}
