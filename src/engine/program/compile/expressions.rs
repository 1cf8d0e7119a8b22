//! Instructions for conditions, numbers and regions.

use super::{Compiler, boxed};
use crate::engine::program::code::{Address, Num, Op, Reg};
use crate::engine::program::planes::Plane;
use crate::engine::reference::Scope;
use crate::grid::Region;
use crate::rules::{Condition, Kind, KindSet, MarkId, NumberExpr, RegionExpr, SetOp};

impl Compiler<'_> {
    /// Emits jumps that are taken if the condition is `wanted`. Until landed, they refuse the move.
    pub(super) fn jump_if(&mut self, condition: &Condition, wanted: bool) -> Vec<usize> {
        let mark = self.in_use.len();
        let op = match condition {
            Condition::Any(region) => Op::JumpIfAny(self.region(region), wanted, Address::REFUSE),
            Condition::Compare(comparison, a, b) => Op::JumpIfCompare(
                *comparison,
                self.number(a),
                self.number(b),
                wanted,
                Address::REFUSE,
            ),
            Condition::Not(inner) => return self.jump_if(inner, !wanted),
            Condition::And(a, b) | Condition::Or(a, b) => {
                let decisive = matches!(condition, Condition::Or(..));
                let mut early = self.jump_if(a, decisive);
                let mut jumps = self.jump_if(b, wanted);
                if decisive == wanted {
                    jumps.append(&mut early)
                } else {
                    self.land(early)
                }
                return jumps;
            }
        };
        self.release(mark);
        vec![self.emit(op)]
    }

    pub(super) fn number(&mut self, number: &NumberExpr) -> Num {
        let (result, mark) = (self.numbers(1), self.in_use.len());
        let op = match number {
            NumberExpr::Counter(counter) => return Num(counter.0 as u32),
            NumberExpr::Literal(value) => {
                self.code.constant_numbers.push((result, *value));
                return result;
            }
            NumberExpr::Arithmetic(operator, a, b) => {
                Op::Arithmetic(result, *operator, self.number(a), self.number(b))
            }
            NumberExpr::Count(region) => Op::Count(result, self.region(region)),
            NumberExpr::Row(region) => Op::Row(result, self.region(region)),
            NumberExpr::Col(region) => Op::Col(result, self.region(region)),
        };
        self.release(mark);
        self.emit(op);
        result
    }

    pub(super) fn mark(&mut self, mark: MarkId) -> Reg {
        match self.planes.planes.iter().position(|&plane| plane == Plane::Mark(mark)) {
            Some(plane) => Reg(plane as u32),
            None => self.constant(self.planes.background.marks[mark.0].clone()),
        }
    }

    pub(super) fn region(&mut self, region: &RegionExpr) -> Reg {
        if self.scenery.is_constant(region) && !region.has_bindings() {
            return self
                .constant(Scope::unbound(self.setting, &self.planes.background).region(region));
        }
        let mark = self.in_use.len();
        match region {
            RegionExpr::Kinds(kinds) => self.kinds(*kinds),
            RegionExpr::Mark(id) => self.mark(*id),
            RegionExpr::Binding(slot) => self.code.binding(*slot),
            RegionExpr::Empty => self.empty(),
            RegionExpr::Placed => self.placed(),
            RegionExpr::Board | RegionExpr::Start(_) => {
                self.constant(self.setting.grid.cells().clone())
            }
            RegionExpr::Combine(operator, a, b) => {
                let (a, b) = (self.region(a), self.region(b));
                self.combine(mark, *operator, a, b)
            }
            RegionExpr::Near(from, along) => {
                let from = self.region(from);
                self.result(mark, |to| Op::Near(to, from, boxed(along)))
            }
            RegionExpr::Flood { from, through } => {
                let (from, through) = (self.region(from), self.region(through));
                self.result(mark, |to| Op::Flood(to, from, through))
            }
            RegionExpr::Ray { from, through, along } => {
                let (from, through) = (self.region(from), self.region(through));
                self.result(mark, |to| Op::Ray(to, from, through, boxed(along)))
            }
            RegionExpr::Group(of) => {
                let of = self.region(of);
                self.result(mark, |to| Op::Group(to, of))
            }
            RegionExpr::Edge(along) => self.result(mark, |to| Op::Edge(to, boxed(along))),
        }
    }

    fn combine(&mut self, mark: usize, operator: SetOp, a: Reg, b: Reg) -> Reg {
        self.result(mark, |to| match operator {
            SetOp::Intersection => Op::And(to, a, b),
            SetOp::Union => Op::Or(to, a, b),
            SetOp::Difference => Op::Minus(to, a, b),
            SetOp::Toggle => Op::Xor(to, a, b),
        })
    }

    /// The cells whose piece, in the background state, is fixed and wanted.
    fn fixed_cells(&self, is_wanted: impl Fn(Kind) -> bool) -> Region {
        let fixed = self.code.fixed.iter().filter(|(kind, _)| is_wanted(*kind));
        fixed.fold(self.setting.grid.region([]), |all, (_, cells)| all.combine(cells, |a, b| a | b))
    }

    fn kinds(&mut self, kinds: KindSet) -> Reg {
        let mark = self.in_use.len();
        let every_code = 1..=self.planes.coded.len();
        let codes: Box<[usize]> = every_code
            .clone()
            .filter(|&code| kinds.contains(self.planes.coded[code - 1]))
            .collect();
        let is_plane = |bit: &usize| {
            every_code.clone().filter(|code| code >> bit & 1 == 1).eq(codes.iter().copied())
        };
        let moving = match (0..self.planes.code_planes).find(is_plane) {
            Some(plane) => Reg(plane as u32),
            None => self.result(mark, |to| Op::Select(to, codes.clone())),
        };
        let fixed = self.fixed_cells(|kind| kinds.contains(kind));
        if fixed.is_empty() {
            return moving;
        }
        let fixed = self.constant(fixed);
        self.combine(mark, SetOp::Union, moving, fixed)
    }

    fn empty(&mut self) -> Reg {
        let mark = self.in_use.len();
        self.result(mark, |to| Op::Select(to, Box::new([0])))
    }

    /// The cells that may be placed, less those where some plane differs from the goal picture's.
    fn placed(&mut self) -> Reg {
        let (mark, grid, planes) = (self.in_use.len(), &self.setting.grid, self.planes);
        let Some(goal) = &self.setting.goal_picture else { return self.constant(grid.region([])) };
        let start = &planes.background;
        let is_uncoded = |piece: Option<_>| piece.is_some() && planes.code(piece) == 0;
        let fixed_marks = || {
            (0..start.marks.len()).filter(|&id| !self.scenery.changing_marks.contains(MarkId(id)))
        };
        let possible = grid.cells().filter(|at| {
            let (has, wants) = (start.piece(at), goal.piece(at));
            (has == wants || !(is_uncoded(has) || is_uncoded(wants)))
                && fixed_marks()
                    .all(|id| start.marks[id].contains(at) == goal.marks[id].contains(at))
        });
        let mut placed = self.constant(possible);
        for (index, plane) in planes.planes.iter().enumerate() {
            let wanted = match *plane {
                Plane::Code(bit) => {
                    grid.cells().filter(|at| planes.code(goal.piece(at)) >> bit & 1 == 1)
                }
                Plane::Mark(id) => goal.marks[id.0].clone(),
                Plane::Link(_) => continue,
            };
            let wanted = self.constant(wanted);
            let differing =
                self.combine(self.in_use.len(), SetOp::Toggle, Reg(index as u32), wanted);
            placed = self.combine(mark, SetOp::Difference, placed, differing);
        }
        placed
    }
}
