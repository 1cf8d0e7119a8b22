//! Whole moves: one link, or a chain of them.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use super::choices::{Chooser, Guide};
use super::failure::Refusal;
use crate::engine::{Choice, Move, Setting, State};
use crate::error::Error;
use crate::hash::Set;
use crate::rules::MoveRule;

/// Visits the moves of one rule, shorter chains first. `guide` applies to the first link,
/// and those after one that leads to `sought` may be left out.
fn visit_moves<B>(
    setting: &Setting,
    rule: &MoveRule,
    from: &State,
    (guide, sought): (Guide<'_>, Option<&State>),
    mut visit: impl FnMut(&[Vec<Choice>], &State) -> ControlFlow<B>,
) -> Result<Option<B>, Error> {
    let mut seen = Set::default();
    let mut unfinished = VecDeque::new();
    let mut links = Chooser::new(setting, rule, (from, None), guide).seeking(sought).links()?;
    let mut so_far = Vec::new();
    loop {
        for link in links {
            let mut chain = so_far.clone();
            chain.push(link.choices);
            if link.next != *from
                && let ControlFlow::Break(result) = visit(&chain, &link.next)
            {
                return Ok(Some(result));
            }
            if let Some(carried) = link.carried
                && seen.insert((link.next.clone(), carried.clone()))
            {
                unfinished.push_back((chain, link.next, carried));
            }
        }
        let Some((chain, state, carried)) = unfinished.pop_front() else { return Ok(None) };
        links = Chooser::new(setting, rule, (&state, Some(&carried)), Guide::All)
            .seeking(sought)
            .links()?;
        so_far = chain;
    }
}

fn spell(rule: &MoveRule, links: &[Vec<Choice>]) -> Move {
    Move { name: rule.name.clone(), links: links.to_vec() }
}

/// The legal moves of one rule, in all their spellings, with where each leads.
pub(crate) fn moves(
    setting: &Setting,
    rule: &MoveRule,
    from: &State,
) -> Result<Vec<(Move, State)>, Error> {
    let mut moves = Vec::new();
    visit_moves(setting, rule, from, (Guide::All, None), |links, next| {
        moves.push((spell(rule, links), next.clone()));
        ControlFlow::<()>::Continue(())
    })?;
    Ok(moves)
}

/// A cheapest legal move from one state to another, with the state as that move leaves it.
pub(crate) fn connect(
    setting: &Setting,
    from: &State,
    to: &State,
) -> Result<Option<(Move, State)>, Error> {
    connect_by(setting, &setting.rules().moves, from, to)
}

/// As [`connect`], with only some of the rules.
pub(crate) fn connect_by(
    setting: &Setting,
    rules: &[MoveRule],
    from: &State,
    to: &State,
) -> Result<Option<(Move, State)>, Error> {
    let mut rules: Vec<&MoveRule> = rules.iter().collect();
    rules.sort_by_key(|rule| rule.cost);
    // A move nearly always touches what it changes, so those are tried first.
    let changed = from.difference(to, &setting.grid);
    for equals in rules.chunk_by(|a, b| a.cost == b.cost) {
        for guide in [Guide::Touching(&changed), Guide::All] {
            for rule in equals {
                let found = visit_moves(setting, rule, from, (guide, Some(to)), |links, next| {
                    match next == to {
                        true => ControlFlow::Break((spell(rule, links), next.clone())),
                        false => ControlFlow::Continue(()),
                    }
                })?;
                if found.is_some() {
                    return Ok(found);
                }
            }
        }
    }
    Ok(None)
}

/// The state after a move as it is spelled.
pub(crate) fn play(setting: &Setting, from: &State, played: &Move) -> Result<State, Error> {
    let rule = setting.rule_named(played.name())?;
    if rule.chain.is_none() && played.links.len() > 1 {
        let cause = format!("`{}` is not a chain, so it has no commas", rule.name);
        return Err(Refusal::Spelling(cause).error(setting, &rule.origin));
    }
    let (mut state, mut carried) = (from.clone(), None);
    for choices in &played.links {
        let guide = Guide::Spelled(choices);
        let mut chooser = Chooser::new(setting, rule, (&state, carried.as_ref()), guide);
        let Some(link) = chooser.links()?.pop() else { return Err(chooser.into_refusal()) };
        (state, carried) = (link.next, link.carried);
    }
    if state == *from { Err(Refusal::Unchanged.error(setting, &rule.origin)) } else { Ok(state) }
}
