//! One link of a move: every way to make its choices.

use std::ops::ControlFlow;

use super::effects::Play;
use super::failure::{Failure, Refusal};
use super::{Binding, Fault};
use crate::engine::placement::{Cover, Covered, Placer};
use crate::engine::{Choice, Setting, State};
use crate::error::Error;
use crate::grid::{CellId, Region};
use crate::rules::{
    Action, Choices, Kind, KindSet, MoveRule, Origin, Pattern, RegionExpr, Slot, Step, Write,
};

/// Which ways of choosing are of interest.
#[derive(Clone, Copy)]
pub(super) enum Guide<'a> {
    All,
    /// Patterns and groups that touch these cells.
    Touching(&'a Region),
    Spelled(&'a [Choice]),
}

/// A legal link.
pub(super) struct Link {
    pub choices: Vec<Choice>,
    pub next: State,
    /// Where a chain's binding was carried to.
    pub carried: Option<Region>,
}

/// Lists the links of one rule from one state.
pub(super) struct Chooser<'a> {
    setting: &'a Setting,
    rule: &'a MoveRule,
    from: &'a State,
    guide: Guide<'a>,
    /// The cells that the chain's binding must have, after the first link.
    follows: Option<&'a Region>,
    /// Listing ends with the first link that leads here.
    sought: Option<&'a State>,
    is_over: bool,
    chosen: Vec<Choice>,
    links: Vec<Link>,
    /// Why the last way that failed is illegal.
    refusal: Option<(Refusal, &'a Origin)>,
}

type Faulted<'a> = (Fault, &'a Origin);

impl<'a> Chooser<'a> {
    pub fn new(
        setting: &'a Setting,
        rule: &'a MoveRule,
        (from, follows): (&'a State, Option<&'a Region>),
        guide: Guide<'a>,
    ) -> Self {
        let (chosen, links) = (Vec::new(), Vec::new());
        Self {
            setting,
            rule,
            from,
            guide,
            follows,
            sought: None,
            is_over: false,
            chosen,
            links,
            refusal: None,
        }
    }

    pub fn seeking(self, sought: Option<&'a State>) -> Self {
        Self { sought, ..self }
    }

    pub fn links(&mut self) -> Result<Vec<Link>, Error> {
        let slots = self.rule.body.slots.max(self.setting.rules().after.slots);
        let bindings = vec![Binding::Unbound; slots];
        let play = Play { setting: self.setting, state: self.from.clone(), bindings };
        self.proceed(play, &self.rule.body.steps, None)
            .map_err(|(fault, origin)| fault.error(self.setting, origin, self.from))?;
        Ok(std::mem::take(&mut self.links))
    }

    /// Why there are no links.
    pub fn into_refusal(self) -> Error {
        let (refusal, origin) = self.refusal.unwrap_or((Refusal::Unchanged, &self.rule.origin));
        refusal.error(self.setting, origin)
    }

    fn refuse(&mut self, refusal: Refusal, origin: &'a Origin) -> Result<(), Faulted<'a>> {
        self.refusal = Some((refusal, origin));
        Ok(())
    }

    fn fail(&mut self, failure: Failure<'a>) -> Result<(), Faulted<'a>> {
        match failure {
            Failure::Illegal(refusal, origin) => self.refuse(refusal, origin),
            Failure::Fault(fault, origin) => Err((fault, origin)),
        }
    }

    /// What is left of the spelling that is being followed.
    fn spelled(&self) -> Option<&'a [Choice]> {
        match self.guide {
            Guide::Spelled(choices) => Some(&choices[self.chosen.len()..]),
            Guide::All | Guide::Touching(_) => None,
        }
    }

    fn proceed(
        &mut self,
        mut play: Play<'a>,
        steps: &'a [Step],
        mut carried: Option<Region>,
    ) -> Result<(), Faulted<'a>> {
        for (index, step) in steps.iter().enumerate() {
            let rest = Rest { origin: &step.origin, steps: &steps[index + 1..], carried: &carried };
            match &step.item {
                Action::Match(pattern) => return self.choose_match(&play, pattern, rest),
                Action::Pick(slot, choices) => return self.pick(&play, *slot, choices, rest),
                Action::Shift(region @ RegionExpr::Binding(slot), along)
                    if Some(*slot) == self.rule.chain =>
                {
                    let (scope, grid) = (play.scope(), &self.setting.grid);
                    let direction = scope.directions(along).single();
                    carried = direction.map(|to| grid.shifted(&scope.region(region), to));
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
        if let Err(failure) = play.run(&self.setting.rules().after.steps) {
            return self.fail(failure);
        }
        if play.state == *self.from {
            return self.refuse(Refusal::Unchanged, &self.rule.origin);
        }
        self.is_over = self.sought == Some(&play.state);
        self.links.push(Link { choices: self.chosen.clone(), next: play.state, carried });
        Ok(())
    }

    fn leaves_the_chain(&self, slot: Option<Slot>, cells: &Region) -> bool {
        slot == self.rule.chain && self.follows.is_some_and(|followed| followed != cells)
    }

    fn choose_match(
        &mut self,
        play: &Play<'a>,
        pattern: &'a Pattern,
        rest: Rest<'a, '_>,
    ) -> Result<(), Faulted<'a>> {
        let covers = self.covers(play, pattern, play.scope().tests(pattern));
        if covers.is_empty() && self.spelled().is_some() {
            let (cause, origin) = self.mismatch(play, pattern, rest.origin);
            return self.refuse(Refusal::Spelling(cause), origin);
        }
        let (grid, depth) = (&self.setting.grid, self.chosen.len());
        for cover in covers {
            let strays = |at: &Covered| {
                self.leaves_the_chain(pattern.terms[at.term].binds, &grid.region([at.cell]))
            };
            if cover.iter().any(strays) {
                self.refuse(Refusal::LeavesTheChain, &self.rule.origin)?;
                continue;
            }
            let mut play = play.clone();
            let writes = play.bind(pattern, &cover);
            play.write(writes).map_err(|fault| (fault, rest.origin))?;
            let carry = self.rule.chain.map(Write::Held);
            let landing =
                cover.iter().find(|at| carry.is_some() && pattern.terms[at.term].write == carry);
            let carried = landing.map(|at| grid.region([at.cell])).or_else(|| rest.carried.clone());
            self.chosen.extend(named_cells(pattern, &cover).map(|at| Choice::Cell(grid.cell(at))));
            self.proceed(play, rest.steps, carried)?;
            self.chosen.truncate(depth);
            if self.is_over {
                break;
            }
        }
        Ok(())
    }

    /// The matches that the guide allows.
    fn covers(
        &self,
        play: &Play<'a>,
        pattern: &Pattern,
        accepts: impl Fn(usize, Option<CellId>) -> bool,
    ) -> Vec<Cover> {
        let grid = &self.setting.grid;
        let is_allowed = |cover: &[Covered]| match self.guide {
            Guide::All => true,
            Guide::Touching(cells) => cover.iter().any(|at| cells.contains(at.cell)),
            Guide::Spelled(choices) => {
                named_cells(pattern, cover).enumerate().all(|(index, at)| {
                    choices.get(self.chosen.len() + index) == Some(&Choice::Cell(grid.cell(at)))
                })
            }
        };
        let mut covers = Vec::new();
        let directions = play.scope().directions(&pattern.along);
        let anchors = match self.spelled() {
            // No term before the anchor is named, so a named anchor is spelled first.
            Some([Choice::Cell(first), ..]) if pattern.terms[pattern.anchor].is_named() => {
                grid.region(grid.id(*first))
            }
            _ => grid.cells().clone(),
        };
        let _: ControlFlow<()> =
            Placer::new(grid, pattern, accepts).among(&anchors, directions, &mut |cover| {
                covers.extend(is_allowed(cover).then(|| Cover::from_slice(cover)));
                ControlFlow::Continue(())
            });
        covers
    }

    /// Finds the first term that keeps the spelled cells from matching.
    fn mismatch(
        &self,
        play: &Play<'a>,
        pattern: &'a Pattern,
        origin: &'a Origin,
    ) -> (String, &'a Origin) {
        let accepts = play.scope().tests(pattern);
        let fitting = |tested: usize| {
            let is_named = |term: usize| pattern.terms[term].is_named();
            let lenient = |term, cell: Option<CellId>| match term < tested {
                true => accepts(term, cell),
                false => cell.is_some() || !is_named(term),
            };
            self.covers(play, pattern, lenient).into_iter().next()
        };
        let Some(mut cover) = fitting(0) else {
            let wanted = pattern.terms.iter().filter(|term| term.is_named()).count();
            let cause = format!(
                "the move needs {wanted} cell{} of the board here, placed as in this pattern",
                if wanted == 1 { "" } else { "s" }
            );
            return (cause, origin);
        };
        for (index, term) in pattern.terms.iter().enumerate() {
            let Some(better) = fitting(index + 1) else {
                let text = self.setting.rules().place(&term.origin).text().to_owned();
                let mut under = cover.iter().filter(|at| at.term == index);
                let cause = match under.find(|at| !accepts(index, Some(at.cell))) {
                    Some(at) => {
                        format!("{} does not match `{text}`", self.setting.grid.cell(at.cell))
                    }
                    None => format!("no cell there matches `{text}`"),
                };
                return (cause, &term.origin);
            };
            cover = better;
        }
        ("the pattern does not match".to_owned(), origin)
    }

    fn pick(
        &mut self,
        play: &Play<'a>,
        slot: Slot,
        choices: &Choices,
        rest: Rest<'a, '_>,
    ) -> Result<(), Faulted<'a>> {
        let mut options = self.options(play, slot, choices);
        if let Some(spelled) = self.spelled() {
            let offered: Vec<_> = options.iter().map(|(choice, _)| choice.to_string()).collect();
            let word = spelled.first().map(Choice::to_string).unwrap_or_default();
            let is_exact = offered.contains(&word) || !matches!(choices, Choices::Kinds(_));
            options.retain(|(choice, binding)| match is_exact {
                true => choice.to_string() == word,
                false => self.has_glyph(binding, &word),
            });
            if options.is_empty() {
                return self
                    .refuse(Refusal::Spelling(no_such_option(&word, &offered)), rest.origin);
            }
        }
        for (choice, binding) in options {
            if matches!(&binding, Binding::Cells { cells, .. } if self.leaves_the_chain(Some(slot), cells))
            {
                self.refuse(Refusal::LeavesTheChain, &self.rule.origin)?;
                continue;
            }
            let mut play = play.clone();
            play.bindings[slot.0] = binding;
            self.chosen.push(choice);
            self.proceed(play, rest.steps, rest.carried.clone())?;
            self.chosen.pop();
            if self.is_over {
                break;
            }
        }
        Ok(())
    }

    fn has_glyph(&self, binding: &Binding, glyph: &str) -> bool {
        let vocabulary = self.setting.vocabulary();
        matches!(binding, Binding::Cells { held: Some(kind), .. }
            if vocabulary.piece(*kind).glyphs.iter().any(|known| known == glyph))
    }

    fn options(&self, play: &Play<'a>, slot: Slot, choices: &Choices) -> Vec<(Choice, Binding)> {
        let (scope, grid, state) = (play.scope(), &self.setting.grid, &play.state);
        match choices {
            Choices::Directions(directions) => {
                let option =
                    |direction| (Choice::Direction(direction), Binding::Direction(direction));
                scope.directions(directions).iter().map(option).collect()
            }
            Choices::Groups(region) => {
                let within = scope.region(region);
                let meeting = match (self.guide, self.follows) {
                    (Guide::Touching(cells), _) => cells,
                    (Guide::All, Some(cells)) if Some(slot) == self.rule.chain => cells,
                    _ => &within,
                };
                let groups = state.groups(grid, meeting).into_iter();
                let option = |cells: Region| {
                    let first = cells.first().filter(|_| cells.is_within(&within))?;
                    let held = state.piece(first);
                    Some((Choice::Cell(grid.cell(first)), Binding::Cells { cells, held }))
                };
                groups.filter_map(option).collect()
            }
            Choices::Kinds(region) => {
                let (within, vocabulary) = (scope.region(region), self.setting.vocabulary());
                let present: KindSet = within.iter().filter_map(|at| state.piece(at)).collect();
                let option = |kind: Kind| {
                    let cells = within.filter(|cell| state.piece(cell) == Some(kind));
                    let name = vocabulary.spelling(kind).to_owned();
                    (Choice::Piece(name), Binding::Cells { cells, held: Some(kind) })
                };
                present.iter().map(option).collect()
            }
        }
    }
}

/// What comes after a choice.
#[derive(Clone, Copy)]
struct Rest<'a, 'b> {
    origin: &'a Origin,
    steps: &'a [Step],
    carried: &'b Option<Region>,
}

/// The cells by which a match is spelled.
fn named_cells<'a>(
    pattern: &'a Pattern,
    cover: &'a [Covered],
) -> impl Iterator<Item = CellId> + 'a {
    cover.iter().filter(|at| pattern.terms[at.term].is_named()).map(|at| at.cell)
}

fn no_such_option(word: &str, offered: &[String]) -> String {
    const MOST_LISTED: usize = 12;
    let listed = offered[..offered.len().min(MOST_LISTED)].join(", ");
    let more = if offered.len() > MOST_LISTED { ", ..." } else { "" };
    match (word, offered) {
        (_, []) => "there is nothing to pick".to_owned(),
        ("", _) => format!("a choice is missing: one of {listed}{more}"),
        _ => format!("`{word}` cannot be picked here, only {listed}{more}"),
    }
}
