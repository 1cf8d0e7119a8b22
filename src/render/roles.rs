//! The part that each piece and mark plays, read from what the rules do with it.

use crate::engine::Setting;
use crate::grid::Region;
use crate::hash::Map;
use crate::rules::{
    Action, Choices, Definition, Form, Kind, KindSet, MarkId, MoveRule, RegionExpr, SetOp, Slot,
    Step, Term, Test, Write,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// No rule moves, removes or writes it.
    Wall,
    /// There is one, and every move that offers a choice names it.
    Player,
    /// There is one, the goal singles it out from other pieces, and there is no player.
    Lead,
    /// Any other piece.
    Extra,
    /// A mark that no rule changes.
    Spot,
    /// A mark that rules switch on and off.
    Light,
    /// A mark on one cell, which rules move about.
    Roamer,
}

/// By [`Kind`].
pub(super) fn of_pieces(setting: &Setting) -> Vec<Role> {
    let (rules, vocabulary) = (setting.rules(), setting.vocabulary());
    let (changed, wanted) = (changed_kinds(rules), singled_out(rules));
    let role = |kind| match vocabulary.piece(kind).form {
        Form::Single if !changed.contains(kind) => Role::Wall,
        Form::FamilyMember => Role::Extra,
        _ if !is_alone(setting, kind) => Role::Extra,
        Form::Single if leads_every_move(rules, kind) => Role::Player,
        _ if wanted.contains(kind) => Role::Lead,
        _ => Role::Extra,
    };
    let roles: Vec<Role> = vocabulary.kinds().map(role).collect();
    // A lone crate beside a player, or a lone ball, should look as it does in a level with two.
    let has_rivals = !roles.contains(&Role::Player) && changed.iter().count() > 1;
    let cast = |role| if role == Role::Lead && !has_rivals { Role::Extra } else { role };
    roles.into_iter().map(cast).collect()
}

/// By [`MarkId`].
pub(super) fn of_marks(setting: &Setting) -> Vec<Role> {
    let mut roles = vec![Role::Spot; setting.start.marks.len()];
    setting.rules().steps(&mut |step| {
        if let Action::SetMark(MarkId(mark), value) = &step.item {
            // `m ^= R` and its kin keep the old cells; `m = near(m, d)` replaces them.
            let adjusts = matches!(value, RegionExpr::Combine(_, old, _)
                if **old == RegionExpr::Mark(MarkId(*mark)));
            let roams = !adjusts && setting.start.marks[*mark].len() == 1;
            roles[*mark] =
                if roams && roles[*mark] != Role::Light { Role::Roamer } else { Role::Light };
        }
    });
    roles
}

/// The cells worth drawing: all but the bare ones that walls shut off from a walking player.
pub(super) fn stage(setting: &Setting, roles: &[Role]) -> Region {
    let (grid, start) = (&setting.grid, &setting.start);
    if !roles.contains(&Role::Player) || !only_walks(setting) {
        return grid.cells().clone();
    }
    let is_wall = |cell| start.piece(cell).is_some_and(|kind| roles[kind.index()] == Role::Wall);
    let furnished = grid.cells().filter(|cell| start.tile(cell) != Default::default());
    grid.spread(furnished, grid.sides(), |from, _| !is_wall(from))
}

/// Whether nothing can get past a wall: every step rewrites an unbroken line of neighbours.
fn only_walks(setting: &Setting) -> bool {
    let mut walks = true;
    setting.rules().steps(&mut |step| match &step.item {
        Action::Match(pattern) | Action::Each(pattern) => {
            walks &= pattern.along.fixed.is_within(setting.grid.sides())
                && pattern.along.picked.is_empty()
                && pattern.terms.len() > 1
                && pattern.terms.iter().all(|term| term.write.is_some())
                && pattern.terms.iter().any(|term| named_kinds(term).is_some());
        }
        Action::Fill(..) | Action::Shift(..) | Action::SetMark(..) => walks = false,
        _ => {}
    });
    walks
}

/// The pieces that a term asks for by name.
pub(super) fn named_kinds(term: &Term) -> Option<KindSet> {
    match term.test {
        Test::In(RegionExpr::Kinds(kinds)) => Some(kinds),
        _ => None,
    }
}

fn is_alone(setting: &Setting, kind: Kind) -> bool {
    let start = &setting.start;
    let firsts = setting.grid.cells().filter(|cell| {
        start.piece(cell) == Some(kind) && start.body(cell).is_none_or(|body| body.first == cell)
    });
    firsts.len() == 1
}

fn leads_every_move(rules: &Definition, kind: Kind) -> bool {
    let only = KindSet::from_iter([kind]);
    let names_it = |step: &Step| {
        let (mut named, mut moved) = (false, false);
        step.walk(&mut |step| match &step.item {
            Action::Match(pattern) | Action::Each(pattern) => {
                named |= pattern.terms.iter().any(|term| named_kinds(term) == Some(only));
            }
            Action::Shift(region, _) => moved |= *region == RegionExpr::Kinds(only),
            _ => {}
        });
        named || moved
    };
    let mut moves = rules.moves.iter().filter(|rule| offers_choice(rule)).peekable();
    moves.peek().is_some() && moves.all(|rule| rule.body.steps.iter().any(names_it))
}

pub(super) fn offers_choice(rule: &MoveRule) -> bool {
    rule.body.steps.iter().any(|step| matches!(step.item, Action::Match(_) | Action::Pick(..)))
}

fn singled_out(rules: &Definition) -> KindSet {
    let mut named = KindSet::default();
    let mut note = |part: &RegionExpr| match part {
        RegionExpr::Kinds(kinds) if kinds.iter().count() == 1 => named = named | *kinds,
        _ => {}
    };
    rules.goal.iter().for_each(|goal| goal.item.regions(&mut |region| region.walk(&mut note)));
    named
}

/// The pieces that some step may move, remove or write.
fn changed_kinds(rules: &Definition) -> KindSet {
    let mut reach = Reach { all: rules.vocabulary.kinds().collect(), bound: Map::default() };
    let mut changed = KindSet::default();
    let written = |write| match write {
        Write::Piece(kind) => KindSet::from_iter([kind]),
        Write::Empty | Write::Held(_) => KindSet::default(),
    };
    rules.steps(&mut |step| match &step.item {
        Action::Match(pattern) | Action::Each(pattern) => {
            for term in &pattern.terms {
                let Test::In(region) = &term.test else { continue };
                let kinds = reach.kinds(region);
                reach.bound.extend(term.binds.map(|Slot(slot)| (slot, kinds)));
                changed = term.write.map_or(changed, |write| changed | kinds | written(write));
            }
        }
        Action::Pick(Slot(slot), Choices::Groups(region) | Choices::Kinds(region)) => {
            reach.bound.insert(*slot, reach.kinds(region));
        }
        Action::Fill(region, write) => changed = changed | reach.kinds(region) | written(*write),
        Action::Shift(region, _) => changed = changed | reach.kinds(region),
        _ => {}
    });
    changed
}

/// Which pieces may stand in a region.
struct Reach {
    all: KindSet,
    bound: Map<usize, KindSet>,
}

impl Reach {
    fn kinds(&self, region: &RegionExpr) -> KindSet {
        match region {
            RegionExpr::Kinds(kinds) => *kinds,
            RegionExpr::Empty => KindSet::default(),
            RegionExpr::Binding(Slot(slot)) => self.bound.get(slot).copied().unwrap_or(self.all),
            RegionExpr::Group(inner) => self.kinds(inner),
            RegionExpr::Combine(SetOp::Intersection, a, b) => self.kinds(a) & self.kinds(b),
            RegionExpr::Combine(SetOp::Difference, a, b) => match **b {
                RegionExpr::Kinds(left_out) => self.kinds(a) - left_out,
                _ => self.kinds(a),
            },
            RegionExpr::Combine(_, a, b)
            | RegionExpr::Flood { from: a, through: b }
            | RegionExpr::Ray { from: a, through: b, .. } => self.kinds(a) | self.kinds(b),
            _ => self.all,
        }
    }
}
