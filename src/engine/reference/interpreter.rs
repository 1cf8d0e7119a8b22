//! Whole moves: listing them, playing one as it is spelled, and finding one by where it leads.

use std::ops::ControlFlow;

use super::chains::Ends;
use super::choices::{Chooser, Exit, Filter, Link};
use super::effects::Play;
use super::failure::{Failure, Refusal};
use super::pulse::Pulse;
use super::trail::{Checkpoint, Delta};
use crate::engine::{Board, Move, Setting, State};
use crate::error::Error;
use crate::grid::Region;
use crate::hash::Set;
use crate::rules::{Action, Choices, Kind, MoveRule};
use crate::search::Watch;

/// A position on which moves are played in place. Any of its work may end in [`Error::Stopped`].
/// Whatever fails leaves the position as it was.
pub(crate) struct Interpreter<'a> {
    start: &'a Board,
    play: Play<'a>,
}

/// Where one spelling of a legal move leads.
pub(crate) struct Successor<'a> {
    pub state: &'a State,
    pub delta: &'a Delta,
    is_one_link: bool,
    spell: &'a dyn Fn() -> Move,
}

impl Successor<'_> {
    pub fn spelling(&self) -> Move {
        (self.spell)()
    }
}

/// Hears of each move, and says how much more memory it now holds, or that it wants no more.
type Visitor<'v> = &'v mut dyn FnMut(Successor<'_>) -> ControlFlow<(), usize>;

impl<'a> Interpreter<'a> {
    pub fn new(start: &'a Board, watch: &'a Watch) -> Self {
        let pulse = Pulse::new(watch, &start.setting().grid);
        Self { start, play: Play::new(start.setting(), start.state().clone(), pulse) }
    }

    pub fn setting(&self) -> &'a Setting {
        self.play.setting
    }

    pub fn state(&self) -> &State {
        self.play.state()
    }

    pub fn board(&self) -> Board {
        self.start.with_state(self.state().clone())
    }

    pub fn into_board(self) -> Board {
        self.start.with_state(self.play.trail.into_state())
    }

    /// Counts memory that the caller holds against the limit.
    pub fn hold(&mut self, bytes: usize) {
        self.play.pulse.bytes += bytes;
    }

    /// The cells that hold a kind of piece.
    pub fn holding(&self, kind: Kind) -> Region {
        self.play.scope().holding([Some(kind)])
    }

    /// Visits every legal move, in the order of the rules. Of the spellings of one name that lead
    /// to one state, only the first counts. `visit` says how much more memory it then holds.
    pub fn for_each_move(
        &mut self,
        mut visit: impl FnMut(Successor<'_>) -> usize,
    ) -> Result<(), Error> {
        let held = self.play.pulse.bytes;
        let listed = self.play.setting.rules().moves.iter().try_for_each(|rule| {
            let mut listed = Set::default();
            self.visit_moves(rule, Filter::All, &mut |next| {
                let bytes = 2 * size_of::<Delta>() + next.delta.heap_bytes();
                let is_new = listed.insert(next.delta.clone());
                ControlFlow::Continue(if is_new { bytes + visit(next) } else { 0 })
            })
        });
        self.play.pulse.bytes = held;
        listed
    }

    /// The moves of one rule that have one link, in all their spellings, with where each leads.
    pub fn links(&mut self, rule: &'a MoveRule) -> Result<Vec<(Move, Board)>, Error> {
        let (start, checkpoint, mut links) = (self.start, self.play.trail.checkpoint(), Vec::new());
        self.visit_moves(rule, Filter::All, &mut |next| {
            if !next.is_one_link {
                return ControlFlow::Break(());
            }
            let played = next.spelling();
            let bytes = played.bytes() + next.state.bytes();
            links.push((played, start.with_state(next.state.clone())));
            ControlFlow::Continue(bytes)
        })?;
        self.play.trail.rewind(checkpoint);
        Ok(links)
    }

    /// Moves of one link, with what each changes: at least those of a rule that name one of `cells`.
    pub fn links_at(
        &mut self,
        rule: &'a MoveRule,
        cells: Option<&Region>,
    ) -> Result<Vec<(Move, Delta)>, Error> {
        let patterns = rule.body.steps.iter().filter(|step| matches!(step.item, Action::Match(_)));
        let groups = rule
            .body
            .steps
            .iter()
            .filter(|step| matches!(step.item, Action::Pick(_, Choices::Groups(_))));
        let filter = match (cells, patterns.count(), groups.count()) {
            (Some(cells), 1, 0) => Filter::Near(cells),
            (Some(cells), 0, 1) => Filter::At(cells),
            _ => Filter::All,
        };
        let (start, mut links) = (self.play.trail.checkpoint(), Vec::new());
        let mut list = |play: &mut Play<'a>, link: Link<'_>| {
            let played = Move::new(&rule.name, link.choices.iter().cloned());
            links.push((played, play.trail.delta_since(start)));
            Ok(())
        };
        let mut chooser = Chooser::new(&self.play, rule, (filter, None), &mut list);
        if let Err(Exit::Failed(failure)) = chooser.run(&mut self.play) {
            let played = Move::new(&rule.name, chooser.chosen);
            return Err(self.abandon(start, failure, &played));
        }
        Ok(links)
    }

    /// Does some work that may [`Interpreter::apply`] changes, and takes those back.
    pub fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.play.trail.checkpoint();
        let result = work(self);
        self.play.trail.rewind(start);
        result
    }

    /// Makes the changes of a move that is legal here. Only for work [`Interpreter::aside`].
    pub fn apply(&mut self, delta: &Delta) {
        self.play.trail.apply(delta);
    }

    /// Plays a move as it is spelled.
    pub fn play(&mut self, played: &Move) -> Result<(), Error> {
        self.try_move(played)?;
        self.play.trail.commit();
        Ok(())
    }

    /// What a move as it is spelled would change.
    pub fn delta_of(&mut self, played: &Move) -> Result<Delta, Error> {
        let start = self.try_move(played)?;
        let delta = self.play.trail.delta_since(start);
        self.play.trail.rewind(start);
        Ok(delta)
    }

    /// Plays a move, and says where to go back to.
    fn try_move(&mut self, played: &Move) -> Result<Checkpoint, Error> {
        let (rule, start) =
            (self.setting().rule_named(played.name())?, self.play.trail.checkpoint());
        self.play_links(rule, played).map_err(|failure| self.abandon(start, failure, played))?;
        Ok(start)
    }

    fn play_links(&mut self, rule: &'a MoveRule, played: &Move) -> Result<(), Failure<'a>> {
        let illegal = |refusal| Failure::Illegal(refusal, &rule.origin);
        if rule.chain.is_none() && played.links().len() > 1 {
            let cause = format!("`{}` is not a chain, so it has no commas", rule.name);
            return Err(illegal(Refusal::Spelling(cause)));
        }
        let (play, mut carried) = (&mut self.play, None);
        let start = play.trail.checkpoint();
        for choices in played.links() {
            let follows: Option<Region> = carried.take();
            let mut keep = |_: &mut Play<'a>, link: Link<'_>| {
                carried = link.carried.cloned();
                Err(Exit::Satisfied)
            };
            let wanted = (Filter::Spelled(choices), follows.as_ref());
            let mut chooser = Chooser::new(play, rule, wanted, &mut keep);
            match (chooser.run(play), chooser.refusal) {
                (Err(Exit::Satisfied), _) => {}
                (Err(Exit::Failed(failure)), _) => return Err(failure),
                (Ok(()), Some((refusal, origin))) => return Err(Failure::Illegal(refusal, origin)),
                (Ok(()), None) => return Err(illegal(Refusal::Unchanged)),
            }
        }
        if play.trail.has_changed_since(start) { Ok(()) } else { Err(illegal(Refusal::Unchanged)) }
    }

    /// Plays the first move of `rules` whose delta `is_wanted`, if there is one. `rules` have the
    /// cheapest first. A move nearly always touches what it changes, so those that touch the
    /// `likely` cells are tried before the others of their cost.
    pub fn play_matching(
        &mut self,
        rules: &[&'a MoveRule],
        likely: &Region,
        is_wanted: impl Fn(&Delta) -> bool,
    ) -> Result<Option<Move>, Error> {
        let mut found = None;
        for equals in rules.chunk_by(|a, b| a.cost == b.cost) {
            for filter in [Filter::At(likely), Filter::Near(likely), Filter::All] {
                for rule in equals {
                    self.visit_moves(rule, filter, &mut |next| {
                        if !is_wanted(next.delta) {
                            return ControlFlow::Continue(0);
                        }
                        found = Some(next.spelling());
                        ControlFlow::Break(())
                    })?;
                    if found.is_some() {
                        self.play.trail.commit();
                        return Ok(found);
                    }
                }
            }
        }
        Ok(None)
    }

    /// Visits the moves of one rule in all their spellings, shorter chains first. `filter` applies
    /// to the first link. A move at which the visitor breaks off stays played.
    fn visit_moves(
        &mut self,
        rule: &'a MoveRule,
        mut filter: Filter<'_>,
        visit: Visitor<'_>,
    ) -> Result<(), Error> {
        let (start, grid) = (self.play.trail.checkpoint(), &self.play.setting.grid);
        let (mut ends, mut before, mut follows) = (Ends::default(), None, None);
        let result = loop {
            let mut arrive = |play: &mut Play<'a>, link: Link<'_>| {
                let (state, delta) = (play.trail.state(), play.trail.delta_since(start));
                if !delta.is_empty() {
                    let spell = &|| ends.spell(rule, before, link.choices);
                    let next =
                        Successor { state, delta: &delta, is_one_link: before.is_none(), spell };
                    play.pulse.bytes += visit(next).continue_value().ok_or(Exit::Satisfied)?;
                }
                let held = ends.bytes();
                ends.add(before, &link, delta);
                play.pulse.bytes += ends.bytes() - held;
                Ok(())
            };
            let mut chooser =
                Chooser::new(&self.play, rule, (filter, follows.as_ref()), &mut arrive);
            match chooser.run(&mut self.play) {
                Ok(()) => self.play.trail.rewind(start),
                Err(Exit::Satisfied) => break Ok(()),
                Err(Exit::Failed(failure)) => {
                    let chosen = chooser.chosen;
                    break Err(self.abandon(start, failure, &ends.spell(rule, before, &chosen)));
                }
            }
            let next = before.map_or(0, |at| at + 1);
            let Some(end) = ends.list.get(next) else { break Ok(()) };
            self.play.trail.apply(&end.delta);
            (before, filter) = (Some(next), Filter::All);
            follows = Some(grid.region(end.carried.iter().copied()));
        };
        self.play.pulse.bytes -= ends.bytes();
        result
    }

    /// Takes back a move that has failed.
    fn abandon(&mut self, start: Checkpoint, failure: Failure<'_>, played: &Move) -> Error {
        self.play.trail.rewind(start);
        failure.error(self.play.setting, self.state(), played)
    }
}
