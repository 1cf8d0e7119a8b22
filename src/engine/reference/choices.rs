//! One link of a move: every way to make its choices.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::Binding;
use super::effects::Play;
use super::failure::{Failure, Refusal};
use super::mismatch;
use super::scope::Load;
use super::trail::Checkpoint;
use crate::engine::placement::Covered;
use crate::engine::{Choice, Setting};
use crate::grid::{CellId, Grid, Region};
use crate::hash::Set;
use crate::rules::{
    Action, Choices, Kind, MoveRule, Origin, Pattern, RegionExpr, Slot, Step, Test, Write,
};
use crate::search::Stop;

/// Which ways of choosing are of interest.
#[derive(Clone, Copy)]
pub(super) enum Filter<'a> {
    All,
    /// Patterns that are anchored on these cells, and groups that meet them.
    At(&'a Region),
    /// Patterns that could reach these cells, and any group.
    Near(&'a Region),
    Spelled(&'a [Choice]),
}

/// A legal link, which has just been played.
pub(super) struct Link<'a> {
    pub choices: &'a [Choice],
    /// Where a chain's binding was carried to.
    pub carried: Option<&'a Region>,
}

/// Why a listing ends early. The state is then left as it was at that moment.
pub(super) enum Exit<'a> {
    /// The visitor wants no more.
    Satisfied,
    Failed(Failure<'a>),
}

impl From<Stop> for Exit<'_> {
    fn from(stop: Stop) -> Self {
        Self::Failed(stop.into())
    }
}

pub(super) type Flow<'a> = Result<(), Exit<'a>>;

/// Plays each link of one rule from the present state, shows it to a visitor, and takes it back.
pub(super) struct Chooser<'a, 'b> {
    setting: &'a Setting,
    rule: &'a MoveRule,
    filter: Filter<'b>,
    /// The cells that the chain's binding must have, after the first link.
    follows: Option<&'b Region>,
    start: Checkpoint,
    visit: &'b mut dyn FnMut(&mut Play<'a>, Link<'_>) -> Flow<'a>,
    pub chosen: SmallVec<[Choice; 4]>,
    /// Why the last way that failed is illegal.
    pub refusal: Option<(Refusal, &'a Origin)>,
}

/// What comes after a choice.
#[derive(Clone, Copy)]
struct Rest<'a, 'c> {
    origin: &'a Origin,
    steps: &'a [Step],
    carried: Option<&'c Region>,
}

impl<'a, 'b> Chooser<'a, 'b> {
    pub fn new(
        play: &Play<'a>,
        rule: &'a MoveRule,
        (filter, follows): (Filter<'b>, Option<&'b Region>),
        visit: &'b mut dyn FnMut(&mut Play<'a>, Link<'_>) -> Flow<'a>,
    ) -> Self {
        let (setting, start, chosen) = (play.setting, play.trail.checkpoint(), SmallVec::new());
        Self { setting, rule, filter, follows, start, visit, chosen, refusal: None }
    }

    pub fn run(&mut self, play: &mut Play<'a>) -> Flow<'a> {
        self.proceed(play, &self.rule.body.steps, None)?;
        play.trail.rewind(self.start);
        Ok(())
    }

    fn refuse(&mut self, refusal: Refusal, origin: &'a Origin) -> Flow<'a> {
        self.refusal = Some((refusal, origin));
        Ok(())
    }

    fn fail(&mut self, failure: Failure<'a>) -> Flow<'a> {
        match failure {
            Failure::Illegal(refusal, origin) => self.refuse(refusal, origin),
            Failure::Fault(..) | Failure::Stopped(_) => Err(Exit::Failed(failure)),
        }
    }

    /// What is left of the spelling that is being followed.
    fn spelled(&self) -> Option<&'b [Choice]> {
        match self.filter {
            Filter::Spelled(choices) => Some(&choices[self.chosen.len()..]),
            Filter::All | Filter::At(_) | Filter::Near(_) => None,
        }
    }

    /// The caller takes back whatever this leaves changed.
    fn proceed(
        &mut self,
        play: &mut Play<'a>,
        steps: &'a [Step],
        carried: Option<&Region>,
    ) -> Flow<'a> {
        play.pulse.beat()?;
        let mut shifted = None;
        for (index, step) in steps.iter().enumerate() {
            let carried = shifted.as_ref().or(carried);
            let rest = Rest { origin: &step.origin, steps: &steps[index + 1..], carried };
            match &step.item {
                Action::Match(pattern) => return self.choose_match(play, pattern, rest),
                Action::Pick(slot, choices) => return self.pick(play, *slot, choices, rest),
                Action::Shift(region @ RegionExpr::Binding(slot), along)
                    if Some(*slot) == self.rule.chain =>
                {
                    let (scope, grid) = (play.scope(), &self.setting.grid);
                    let direction = scope.directions(along).single();
                    shifted = direction.map(|to| grid.shifted(&scope.region(region), to));
                }
                _ => {}
            }
            if let Err(failure) = play.step(step) {
                return self.fail(failure);
            }
        }
        if let Some([extra, ..]) = self.spelled() {
            let cause = format!("`{extra}` is one choice more than `{}` takes", self.rule.name);
            return self.refuse(Refusal::Spelling(cause), &self.rule.origin);
        }
        if let Err(failure) = play.run_after() {
            return self.fail(failure);
        }
        if !play.trail.has_changed_since(self.start) {
            return self.refuse(Refusal::Unchanged, &self.rule.origin);
        }
        (self.visit)(play, Link { choices: &self.chosen, carried: shifted.as_ref().or(carried) })
    }

    /// The cells that a binding must have, if it leads a chain that has begun.
    fn followed(&self, slot: Option<Slot>) -> Option<&'b Region> {
        self.follows.filter(|_| slot == self.rule.chain)
    }

    fn choose_match(
        &mut self,
        play: &mut Play<'a>,
        pattern: &'a Pattern,
        rest: Rest<'a, '_>,
    ) -> Flow<'a> {
        let (grid, tests) = (&self.setting.grid, play.scope().tests(pattern));
        let directions = play.scope().directions(&pattern.along);
        let anchors =
            self.anchors(pattern).combine(tests.cells(pattern.stencil.anchor), |a, b| a & b);
        let (spelled, mut tried) = (self.spelled(), Spellings::default());
        let accepts = |term, cell| tests.accepts(term, cell);
        let flow = play.pulse.clone().with_placer((grid, pattern, accepts), |mut placer| {
            placer.among(&anchors, directions, &mut |cover| {
                let is_wanted = spelled.is_none_or(|choices| spells(grid, pattern, cover, choices));
                // Matches that name the same cells do the same.
                if !is_wanted || !tried.insert(named_cells(pattern, cover).collect()) {
                    return ControlFlow::Continue(());
                }
                play.pulse.bytes += tried.bytes();
                let flow = self.try_match(play, pattern, cover, rest);
                play.pulse.bytes -= tried.bytes();
                flow.map_or_else(ControlFlow::Break, ControlFlow::Continue)
            })
        })?;
        match (flow, spelled) {
            (ControlFlow::Break(exit), _) => Err(exit),
            (_, Some(choices)) if tried.few.is_empty() => {
                let (cause, origin) =
                    mismatch::of_pattern(play, pattern, &self.anchors(pattern), choices)?;
                self.refuse(Refusal::Spelling(cause), origin.unwrap_or(rest.origin))
            }
            _ => Ok(()),
        }
    }

    /// Where a match that is of interest can have its anchor.
    fn anchors(&self, pattern: &Pattern) -> Region {
        let (grid, anchor) = (&self.setting.grid, &pattern.terms[pattern.stencil.anchor]);
        let followed = pattern.terms.iter().find_map(|term| self.followed(term.binds));
        match (self.filter, self.spelled().and_then(<[_]>::first), followed) {
            // No term before the anchor is named, so a named anchor is spelled first.
            (_, Some(Choice::Cell(first)), _) if anchor.is_named() => grid.region(grid.id(*first)),
            (_, Some(Choice::Cell(first)), _) if pattern.terms.iter().any(|of| of.is_named()) => {
                within_reach(grid, pattern, &grid.region(grid.id(*first)))
            }
            (Filter::All, _, Some(cells)) if self.followed(anchor.binds).is_some() => cells.clone(),
            (Filter::All, _, Some(cells)) | (Filter::Near(cells), ..) => {
                within_reach(grid, pattern, cells)
            }
            (Filter::At(cells), ..) => cells.clone(),
            (Filter::All | Filter::Spelled(_), ..) => grid.cells().clone(),
        }
    }

    fn try_match(
        &mut self,
        play: &mut Play<'a>,
        pattern: &'a Pattern,
        cover: &[Covered],
        rest: Rest<'a, '_>,
    ) -> Flow<'a> {
        let (grid, term) = (&self.setting.grid, |at: &Covered| &pattern.terms[at.term]);
        let strays = |at: &Covered| {
            self.followed(term(at).binds).is_some_and(|cells| *cells != grid.region([at.cell]))
        };
        if cover.iter().any(strays) {
            return self.refuse(Refusal::LeavesTheChain, &self.rule.origin);
        }
        let (checkpoint, depth) = (play.trail.checkpoint(), self.chosen.len());
        self.chosen.extend(named_cells(pattern, cover).map(|at| Choice::Cell(grid.cell(at))));
        let writes = match play.bind(pattern, cover, rest.origin) {
            Ok(writes) => writes,
            Err(failure) => return self.fail(failure).map(|()| self.chosen.truncate(depth)),
        };
        play.write(writes).map_err(|fault| Exit::Failed(Failure::Fault(fault, rest.origin)))?;
        let carry = self.rule.chain.map(Write::Held);
        let landing = cover.iter().find(|at| carry.is_some() && term(at).write == carry);
        let landing = landing.map(|at| grid.region([at.cell]));
        self.proceed(play, rest.steps, landing.as_ref().or(rest.carried))?;
        self.chosen.truncate(depth);
        play.trail.rewind(checkpoint);
        Ok(())
    }

    fn pick(
        &mut self,
        play: &mut Play<'a>,
        slot: Slot,
        choices: &Choices,
        rest: Rest<'a, '_>,
    ) -> Flow<'a> {
        let grid = &self.setting.grid;
        let options = match (self.filter, self.spelled()) {
            (Filter::At(cells), _) => options(play, choices, Some(cells)),
            (_, None) => options(play, choices, self.followed(Some(slot))),
            (_, Some(spelled)) => {
                let cell = match spelled.first() {
                    Some(Choice::Cell(cell)) => grid.id(*cell),
                    _ => None,
                };
                let offered = options(play, choices, Some(&grid.region(cell)));
                let meant = self.meant(offered, spelled);
                if meant.is_none() {
                    let offered = options(play, choices, None);
                    let cause = mismatch::of_pick(spelled, offered.iter().map(|of| &of.0[..]));
                    return self.refuse(Refusal::Spelling(cause), rest.origin);
                }
                meant.into_iter().collect()
            }
        };
        let (checkpoint, depth) = (play.trail.checkpoint(), self.chosen.len());
        for (words, binding) in options {
            if let Binding::Cells { cells, .. } = &binding
                && self.followed(Some(slot)).is_some_and(|followed| followed != cells)
            {
                self.refuse(Refusal::LeavesTheChain, &self.rule.origin)?;
                continue;
            }
            play.bindings[slot.0] = binding;
            self.chosen.extend(words);
            self.proceed(play, rest.steps, rest.carried)?;
            self.chosen.truncate(depth);
            play.trail.rewind(checkpoint);
        }
        Ok(())
    }

    /// The option with which `words` begin, or failing that the kind whose glyph is the first.
    fn meant(&self, mut options: Options, words: &[Choice]) -> Option<Offer> {
        let word = words.first()?;
        // The name of a piece may read as a cell or a direction.
        let is_spelled = |(own, _): &Offer| match &own[..] {
            [Choice::Piece(name)] => *name == word.to_string(),
            [choice] if matches!(word, Choice::Piece(word) if *word == choice.to_string()) => true,
            own => words.starts_with(own),
        };
        let has_glyph = |(own, binding): &Offer| {
            matches!((&own[..], binding), ([Choice::Piece(_)], Binding::Cells { held: Load { piece: Some(kind), .. }, .. })
                if self.setting.vocabulary().piece(*kind).glyphs.contains(&word.to_string()))
        };
        let at = options.iter().position(is_spelled).or_else(|| options.iter().position(has_glyph));
        at.map(|at| options.swap_remove(at))
    }
}

/// A binding, and how it is spelled. Only a placement takes several words.
type Offer = (SmallVec<[Choice; 1]>, Binding);
type Options = SmallVec<[Offer; 4]>;

/// What a `pick` offers. Groups that do not meet `meeting` are left out.
fn options(play: &Play<'_>, choices: &Choices, meeting: Option<&Region>) -> Options {
    let (grid, vocabulary) = (&play.setting.grid, play.setting.vocabulary());
    let option = |binding: Binding| {
        let spelling = match (&binding, choices) {
            (Binding::Cells { cells, .. }, Choices::Placements(..)) => {
                let words = cells.iter().map(|cell| Choice::Cell(grid.cell(cell))).collect();
                return Some((words, binding));
            }
            (Binding::Cells { held, .. }, Choices::Kinds(_)) => {
                Choice::Piece(vocabulary.spelling(held.piece?).to_owned())
            }
            (Binding::Cells { cells, .. }, _) => Choice::Cell(grid.cell(cells.first()?)),
            (Binding::Directions(directions), _) => Choice::Direction(directions.single()?),
            (Binding::Number(kind), Choices::Members(_)) => {
                Choice::Piece(vocabulary.spelling(Kind(*kind as u8)).to_owned())
            }
            (Binding::Number(number), _) => Choice::Piece(number.to_string()),
            (Binding::Unbound | Binding::Unit(_), _) => return None,
        };
        Some(([spelling].into(), binding))
    };
    play.scope().values(choices, meeting).into_iter().filter_map(option).collect()
}

/// The cells by which a match is spelled.
fn named_cells<'a>(
    pattern: &'a Pattern,
    cover: &'a [Covered],
) -> impl Iterator<Item = CellId> + 'a {
    cover.iter().filter(|at| pattern.terms[at.term].is_named()).map(|at| at.cell)
}

/// Whether `choices` begin with the spelling of a match.
pub(super) fn spells(
    grid: &Grid,
    pattern: &Pattern,
    cover: &[Covered],
    choices: &[Choice],
) -> bool {
    let mut choices = choices.iter();
    named_cells(pattern, cover).all(|at| choices.next() == Some(&Choice::Cell(grid.cell(at))))
}

/// At least the anchors from which a pattern could cover one of `cells`, or a neighbour of one.
fn within_reach(grid: &Grid, pattern: &Pattern, cells: &Region) -> Region {
    // A step on a hex grid can be two columns.
    let (rows, cols) = (pattern.terms.len() as i32, 2 * pattern.terms.len() as i32);
    let has_runs = pattern.terms.iter().any(|term| matches!(term.test, Test::Run(_)));
    if has_runs || cells.len() * (4 * rows * cols) as usize > grid.area() {
        return grid.cells().clone();
    }
    let offsets = || (-rows..=rows).flat_map(|row| (-cols..=cols).map(move |col| (row, col)));
    let around = |cell| offsets().filter_map(move |offset| grid.displaced(cell, offset));
    grid.region(cells.iter().flat_map(around)).combine(grid.cells(), |a, b| a & b)
}

type Spelling = SmallVec<[CellId; 8]>;

/// A set that allocates nothing while it is small.
#[derive(Default)]
struct Spellings {
    few: SmallVec<[Spelling; 4]>,
    many: Set<Spelling>,
}

impl Spellings {
    /// Says whether it is new.
    fn insert(&mut self, spelling: Spelling) -> bool {
        if self.few.contains(&spelling) {
            false
        } else if self.few.len() < self.few.inline_size() {
            self.few.push(spelling);
            true
        } else {
            self.many.insert(spelling)
        }
    }

    fn bytes(&self) -> usize {
        // The table is copied as it grows.
        2 * self.many.allocation_size()
    }
}
