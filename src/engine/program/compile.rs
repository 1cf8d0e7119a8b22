//! From checked rules to instructions.

use super::code::{Address, Code, Loop, Matcher, MoveCode, Num, Op, Reg, Snapshot};
use super::planes::{Plane, Planes};
use crate::engine::Setting;
use crate::engine::reference::Scope;
use crate::engine::scenery::Scenery;
use crate::grid::Region;
use crate::hash::Map;
use crate::rules::{
    Action, Branch, Choices, Condition, DirectionsExpr, KindSet, MarkId, NumberExpr, Pattern,
    RegionExpr, SetOp, Slot, Step, Test,
};

/// Compiles the rules, or only `number` as if it were their objective.
pub(super) fn compile(
    setting: &Setting,
    scenery: &Scenery,
    planes: &Planes,
    number: Option<&NumberExpr>,
) -> Code {
    let rules = setting.rules();
    let slots = rules.moves.iter().map(|rule| rule.body.slots).fold(rules.after.slots, usize::max);
    let state = &planes.background;
    let present: KindSet = state.pieces.iter().flatten().copied().collect();
    let cells_of = |kind| (kind, setting.grid.cells().filter(|at| state.piece(at) == Some(kind)));
    let code = Code {
        ops: vec![Op::Refuse],
        first_binding: planes.planes.len() as u32,
        slots,
        registers: (planes.planes.len() + slots) as u32,
        numbers: planes.counters.len() as u32,
        fixed: present.iter().filter(|&kind| planes.code(Some(kind)) == 0).map(cells_of).collect(),
        ..Code::default()
    };
    let mut compiler = Compiler {
        setting,
        scenery,
        planes,
        code,
        constants: Map::default(),
        free: Vec::new(),
        in_use: Vec::new(),
        snapshots: Vec::new(),
        depth: 0,
        chain: None,
    };
    match number {
        Some(number) => compiler.code.objective = Some(compiler.yielding(number)),
        None => compiler.rules(),
    }
    compiler.code
}

struct Compiler<'a> {
    setting: &'a Setting,
    scenery: &'a Scenery,
    planes: &'a Planes,
    code: Code,
    constants: Map<Region, Reg>,
    /// Registers for values that last no longer than a step.
    free: Vec<Reg>,
    in_use: Vec<Reg>,
    /// Shared by all moves; the first `depth` are in use.
    snapshots: Vec<(Snapshot, Reg)>,
    depth: usize,
    chain: Option<Slot>,
}

impl Compiler<'_> {
    fn rules(&mut self) {
        let rules = self.setting.rules();
        let mut ends = Vec::new();
        let mut deepest = 0;
        for rule in &rules.moves {
            (self.chain, self.depth) = (rule.chain, 0);
            let entry = self.here();
            self.code.moves.push(MoveCode { entry, chain: rule.chain });
            self.steps(&rule.body.steps);
            deepest = deepest.max(self.depth);
            ends.push(self.emit(if rules.after.steps.is_empty() {
                Op::Emit
            } else {
                Op::Jump(Address::REFUSE)
            }));
            if rule.chain.is_none() && self.planes.piece_planes == self.planes.code_planes {
                self.code.find_lanes(entry);
            }
        }
        self.land(ends);
        (self.chain, self.depth) = (None, deepest);
        self.steps(&rules.after.steps);
        self.emit(Op::Emit);
        self.code.goal = rules.goal.as_ref().map(|goal| {
            let entry = self.here();
            self.jump_if(&goal.item, false);
            self.emit(Op::Accept);
            entry
        });
        self.code.objective = rules.objective.as_ref().map(|of| self.yielding(&of.value.item));
    }

    fn yielding(&mut self, number: &NumberExpr) -> Address {
        let entry = self.here();
        let result = self.number(number);
        self.emit(Op::Yield(result));
        entry
    }

    fn here(&self) -> Address {
        Address(self.code.ops.len() as u32)
    }

    fn emit(&mut self, op: Op) -> usize {
        self.code.ops.push(op);
        self.code.ops.len() - 1
    }

    /// Makes these jumps, which so far refuse the move, lead here.
    fn land(&mut self, jumps: Vec<usize>) {
        let here = self.here();
        for jump in jumps {
            if let Op::Jump(to) | Op::JumpIfAny(.., to) | Op::JumpIfCompare(.., to) =
                &mut self.code.ops[jump]
            {
                *to = here;
            }
        }
    }

    fn registers(&mut self, count: usize) -> Reg {
        self.code.registers += count as u32;
        Reg(self.code.registers - count as u32)
    }

    fn numbers(&mut self, count: usize) -> Num {
        self.code.numbers += count as u32;
        Num(self.code.numbers - count as u32)
    }

    /// Emits an instruction whose operands, all in use from `mark` on, are not needed again.
    fn result(&mut self, mark: usize, op: impl FnOnce(Reg) -> Op) -> Reg {
        self.release(mark);
        let result = self.free.pop().unwrap_or_else(|| self.registers(1));
        self.in_use.push(result);
        self.emit(op(result));
        result
    }

    fn release(&mut self, mark: usize) {
        self.free.extend(self.in_use.drain(mark..));
    }

    /// Room for the state and one more bitboard, until the move or loop ends.
    fn snapshot(&mut self) -> (Snapshot, Reg) {
        if self.depth == self.snapshots.len() {
            let planes = self.registers(self.planes.planes.len());
            let snapshot = Snapshot { planes, counters: self.numbers(self.planes.counters.len()) };
            let spare = self.registers(1);
            self.snapshots.push((snapshot, spare));
        }
        self.depth += 1;
        self.snapshots[self.depth - 1]
    }

    fn constant(&mut self, cells: Region) -> Reg {
        if let Some(&known) = self.constants.get(&cells) {
            return known;
        }
        let register = self.registers(1);
        self.constants.insert(cells.clone(), register);
        self.code.constant_regions.push((register, cells));
        register
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            self.step(&step.item);
            self.release(0);
        }
    }

    fn step(&mut self, action: &Action) {
        let op = match action {
            Action::Require(condition) => return drop(self.jump_if(condition, false)),
            Action::If { branches, otherwise } => return self.branches(branches, otherwise),
            Action::Repeat { times: Some(0), .. } => return,
            Action::Repeat { times, body } => self.repeat(*times, body),
            Action::Match(pattern) => Op::Match(self.matcher(pattern), self.snapshot().0),
            Action::Each(pattern) => Op::Each(self.matcher(pattern)),
            Action::Pick(slot, choices) => {
                let (snapshot, spare) = self.snapshot();
                match choices {
                    Choices::Directions(among) => Op::PickDirection(*slot, boxed(among), snapshot),
                    Choices::Groups(region) => {
                        Op::PickGroup(*slot, self.region(region), spare, snapshot)
                    }
                    Choices::Kinds(region) => {
                        Op::PickKind(*slot, self.region(region), spare, snapshot)
                    }
                }
            }
            Action::Fill(region, write) => Op::Fill(self.region(region), *write),
            Action::Shift(region, along) => {
                let carries = self.chain.map(RegionExpr::Binding).as_ref() == Some(region);
                Op::Shift(self.region(region), boxed(along), carries)
            }
            Action::SetMark(mark, region) => Op::Copy(self.mark(*mark), self.region(region)),
            Action::SetCounter(counter, number) => {
                Op::SetCounter(Num(counter.0 as u32), self.number(number))
            }
        };
        self.emit(op);
    }

    fn branches(&mut self, branches: &[Branch], otherwise: &[Step]) {
        let mut ends = Vec::new();
        for branch in branches {
            let skips = self.jump_if(&branch.condition.item, false);
            self.steps(&branch.body);
            ends.push(self.emit(Op::Jump(Address::REFUSE)));
            self.land(skips);
        }
        self.steps(otherwise);
        self.land(ends);
    }

    fn repeat(&mut self, times: Option<u64>, body: &[Step]) -> Op {
        let (before, landmark) = (self.snapshot().0, self.snapshot().0);
        let rounds = Box::new(Loop { times, round: self.numbers(1), before, landmark });
        self.emit(Op::BeginLoop(rounds.clone()));
        let top = self.here();
        self.steps(body);
        self.depth -= 2;
        Op::EndLoop(rounds, top)
    }

    fn matcher(&mut self, pattern: &Pattern) -> Box<Matcher> {
        let mut test = |test: &Test| match test {
            Test::Anything => (self.constant(self.setting.grid.region([])), false),
            Test::In(region) | Test::Run(region) => (self.region(region), true),
            Test::NotIn(region) => (self.region(region), false),
        };
        Box::new(Matcher {
            tests: pattern.terms.iter().map(|term| test(&term.test)).collect(),
            named: (0..pattern.terms.len())
                .filter(|&term| pattern.terms[term].is_named())
                .collect(),
            pattern: pattern.clone(),
            runs_in_lanes: false,
        })
    }

    /// Emits jumps that are taken if the condition is `wanted`. Until landed, they refuse the move.
    fn jump_if(&mut self, condition: &Condition, wanted: bool) -> Vec<usize> {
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

    fn number(&mut self, number: &NumberExpr) -> Num {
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

    fn mark(&mut self, mark: MarkId) -> Reg {
        match self.planes.planes.iter().position(|&plane| plane == Plane::Mark(mark)) {
            Some(plane) => Reg(plane as u32),
            None => self.constant(self.planes.background.marks[mark.0].clone()),
        }
    }

    fn region(&mut self, region: &RegionExpr) -> Reg {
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
    fn fixed_cells(&self, is_wanted: impl Fn(crate::rules::Kind) -> bool) -> Region {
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

fn boxed(directions: &DirectionsExpr) -> Box<DirectionsExpr> {
    Box::new(directions.clone())
}
