//! The part that each piece and mark plays, read from what the rules do with it.

use crate::engine::Setting;
use crate::grid::Region;
use crate::rules::{
    Action, Definition, Form, Kind, KindSet, MarkId, MoveRule, Part, RegionExpr, SetOp, Step, Term,
    Test,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Archetype {
    /// No rule moves, removes or writes it.
    Wall,
    /// There is one, and every move that offers a choice names it.
    Player,
    /// There is one, the goal singles it out from other pieces, and there is no player.
    Target,
    /// Any other piece.
    Ordinary,
    /// A mark that no rule changes.
    Spot,
    /// A mark that rules switch on and off.
    Light,
    /// A mark on one cell, which rules move about.
    Roamer,
}

/// By [`Kind`].
pub(super) fn of_pieces(setting: &Setting) -> Vec<Archetype> {
    let (rules, vocabulary) = (setting.rules(), setting.vocabulary());
    let (fixed, wanted) = (setting.fixed_pieces() - rewritten(rules), singled_out(rules));
    let archetype = |kind| match vocabulary.piece(kind).form {
        Form::Single if fixed.contains(kind) => Archetype::Wall,
        Form::FamilyMember if vocabulary.piece(kind).traits.facing.is_none() => Archetype::Ordinary,
        _ if !is_alone(setting, vocabulary.facings(kind)) => Archetype::Ordinary,
        _ if is_player(setting, kind) => Archetype::Player,
        Form::FamilyMember => Archetype::Ordinary,
        _ if wanted.contains(kind) => Archetype::Target,
        _ => Archetype::Ordinary,
    };
    let archetypes: Vec<Archetype> = vocabulary.kinds().map(archetype).collect();
    // A lone crate beside a player, or a lone ball, should look as it does in a level with two.
    let changing = vocabulary.kinds().filter(|&kind| !fixed.contains(kind)).count();
    let has_rivals = !archetypes.contains(&Archetype::Player) && changing > 1;
    let settled = |archetype| {
        if archetype == Archetype::Target && !has_rivals { Archetype::Ordinary } else { archetype }
    };
    archetypes.into_iter().map(settled).collect()
}

pub(super) fn is_player(setting: &Setting, kind: Kind) -> bool {
    let vocabulary = setting.vocabulary();
    let (piece, facings) = (vocabulary.piece(kind), vocabulary.facings(kind));
    (piece.form == Form::Single || piece.traits.facing.is_some())
        && leads_every_move(setting.rules(), facings)
        && is_alone(setting, facings)
}

/// The pieces that some pattern names where it writes. They are no walls, even in a level where
/// that pattern never matches.
fn rewritten(rules: &Definition) -> KindSet {
    let mut kinds = KindSet::default();
    rules.steps(&mut |step| {
        if let Action::Match(pattern) | Action::Each(pattern) = &step.item {
            let written = pattern.terms.iter().filter(|term| term.write.is_some());
            kinds = written.filter_map(named_kinds).fold(kinds, |all, own| all | own);
        }
    });
    kinds
}

/// By [`MarkId`].
pub(super) fn of_marks(setting: &Setting) -> Vec<Archetype> {
    let mut archetypes = vec![Archetype::Spot; setting.start.marks.len()];
    setting.rules().steps(&mut |step| {
        if let Action::SetMark(MarkId(mark), value) = &step.item {
            // `m ^= R` and its kin keep the old cells; `m = near(m, d)` replaces them.
            let adjusts = matches!(value, RegionExpr::Combine(_, old, _)
                if **old == RegionExpr::Mark(MarkId(*mark)));
            let is_tag = setting.vocabulary().tags.contains(MarkId(*mark));
            let roams = !adjusts && !is_tag && setting.start.marks[*mark].len() == 1;
            archetypes[*mark] = if roams && archetypes[*mark] != Archetype::Light {
                Archetype::Roamer
            } else {
                Archetype::Light
            };
        }
    });
    archetypes
}

pub(super) fn cells_in_play(setting: &Setting, archetypes: &[Archetype]) -> Region {
    let (grid, start) = (&setting.grid, &setting.start);
    if !archetypes.contains(&Archetype::Player) || !only_walks(setting) {
        return grid.cells().clone();
    }
    let is_wall =
        |cell| start.piece(cell).is_some_and(|kind| archetypes[kind.index()] == Archetype::Wall);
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
        Action::Pick(..)
        | Action::Require(_)
        | Action::SetCounter(..)
        | Action::If { .. }
        | Action::Repeat(..)
        | Action::Let(..)
        | Action::For(..)
        | Action::Select(..) => {}
        _ => walks = false,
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

fn is_alone(setting: &Setting, kinds: KindSet) -> bool {
    let start = &setting.start;
    let firsts = setting.grid.cells().filter(|cell| {
        start.piece(cell).is_some_and(|kind| kinds.contains(kind))
            && start.body(cell).is_none_or(|body| body.first == cell)
    });
    firsts.len() == 1
}

fn leads_every_move(rules: &Definition, only: KindSet) -> bool {
    let names_it = |step: &Step| {
        let (mut named, mut moved) = (false, false);
        step.walk(&mut |step| match &step.item {
            Action::Match(pattern) | Action::Each(pattern) => {
                named |= pattern.terms.iter().any(|term| named_kinds(term) == Some(only));
            }
            Action::Shift(region, _) | Action::Carry(region, _) | Action::Fill(region, _) => {
                moved |= includes(region, only)
            }
            _ => {}
        });
        named || moved
    };
    let mut moves = rules.moves.iter().filter(|rule| offers_choice(rule)).peekable();
    moves.peek().is_some() && moves.all(|rule| rule.body.steps.iter().any(names_it))
}

/// Whether a region is those pieces, or those and more.
fn includes(region: &RegionExpr, kinds: KindSet) -> bool {
    match region {
        RegionExpr::Combine(SetOp::Union, a, b) => includes(a, kinds) || includes(b, kinds),
        _ => *region == RegionExpr::Kinds(kinds),
    }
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
    rules.goal.iter().for_each(|goal| Part::Condition(&goal.item).regions(&mut note));
    named
}
