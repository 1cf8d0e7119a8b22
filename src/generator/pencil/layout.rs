//! What a pencil puzzle shows beside its clues, and small changes to it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::random_solution;
use crate::engine::core::Sheet;
use crate::engine::{Puzzle, State};
use crate::generator::Random;
use crate::generator::mutation::Mutations;
use crate::generator::template::Template;
use crate::grid::{CellId, Grid};
use crate::level::Clue;
use crate::level::clues::Zone;
use crate::pencil::Sat;
use crate::search::Meter;

/// For each thing that can move, the changes after which little is left of the template.
const STIRS: usize = 3;

pub(super) struct Layouts {
    pub template: Arc<Template>,
    /// The template less its clues; or with them, if it cannot do without, as Flow cannot.
    pub bare: Puzzle,
    /// One of `bare`.
    pub solution: Option<State>,
    /// The clues in the margins and of zones that the template gives, if `bare` is without them.
    pub annotated: Vec<Clue>,
    /// Whether marks, or pieces that cannot be chosen, are to be put in as clues.
    pub has_readings: bool,
    /// Whether cells are to be filled in as clues.
    pub has_givens: bool,
    /// Whether clues are to be read from a solution that floods have biased.
    pub wanders: bool,
    pieces: Option<Mutations>,
    /// The sizes that zones may have, if they may change.
    zones: Option<RangeInclusive<usize>>,
}

impl Layouts {
    pub fn new(template: Arc<Template>, meter: &mut Meter) -> Self {
        let (puzzle, setting) = (&template.puzzle, template.setting());
        let mut clues = puzzle.clues();
        clues.retain(|clue| !template.keeps_clue(puzzle, clue));
        let stripped = puzzle.without_clues(&clues);
        // A limit that is met here will be met again, and reported, in the search.
        let mut solve = |puzzle: &Puzzle| random_solution(puzzle, 0, meter).ok().flatten();
        let (bare, solution, is_bare) = match stripped.map(|bare| (solve(&bare), bare)) {
            Some((solution, bare)) if solution.is_some() || clues.is_empty() => {
                (bare, solution, true)
            }
            _ => (puzzle.clone(), solve(puzzle), false),
        };
        let pencil =
            setting.rules().pencil.as_ref().expect("these are the rules of a pencil puzzle");
        let piece = |clue| setting.start.piece(puzzle.clue_cell(clue)?);
        let shows_givens =
            is_bare && clues.iter().filter_map(piece).any(|kind| pencil.offers(kind));
        let mut kinds = pencil.clues.iter().flat_map(|of| (of.kinds - template.kept_pieces).iter());
        let has_readings = is_bare
            && (kinds.any(|kind| !pencil.offers(kind))
                || !(pencil.clue_marks - template.kept_marks).is_empty());
        let annotated: Vec<Clue> =
            clues.iter().filter(|clue| is_bare && clue.is_annotation()).cloned().collect();
        // Where a rule looks back at the start, as at a tray of shapes, that is the question and no layout.
        let moves_pieces = !is_bare || !(shows_givens || setting.rules().reads_start());
        let pieces = Mutations::new(
            Arc::new(Template { puzzle: bare.clone(), ..(*template).clone() }),
            meter.watch(),
        );
        // Zones that cross were drawn to fit each other and the walls.
        let may_change = setting.level.annotations.layers() < 2;
        let pieces = Some(pieces).filter(|of| may_change && moves_pieces && of.are_possible());
        let all = &setting.level.annotations.zones;
        let sizes = || all.iter().map(|zone| zone.cells.len());
        let zones = sizes().min().zip(sizes().max()).map(|(least, most)| least..=most);
        let zones = zones.filter(|_| {
            may_change
                && template.moves_zones
                && all.iter().all(|zone| is_joined(&setting.grid, &zone.cells))
        });
        let has_other_means =
            pieces.is_some() || zones.is_some() || has_readings || !annotated.is_empty();
        let has_givens = shows_givens || !has_other_means;
        let has_floods = || {
            let sat = Sat::new(Sheet::new(&bare, meter.watch()).ok()?, meter.watch()).ok()?;
            Some(sat.encoding.refined_floods() > 0)
        };
        let wanders =
            (has_readings || has_givens || !annotated.is_empty()) && has_floods() == Some(true);
        Self {
            template: template.clone(),
            bare,
            solution,
            annotated,
            has_readings,
            has_givens,
            wanders,
            pieces,
            zones,
        }
    }

    pub fn stirs(&self) -> usize {
        let zoned = self.zones.as_ref().map_or(0, |_| self.template.free.len());
        STIRS * (self.pieces.as_ref().map_or(0, Mutations::size) + zoned)
    }

    /// `None` if the change that was drawn cannot be made.
    pub fn change(&self, puzzle: &Puzzle, random: &mut Random) -> Option<Puzzle> {
        let level = match (&self.pieces, &self.zones) {
            (Some(pieces), zones) if zones.is_none() || random.random() => {
                pieces.apply(puzzle, random)?
            }
            (_, sizes) => {
                let mut level = puzzle.level().clone();
                move_border(
                    &puzzle.setting().grid,
                    &mut level.annotations.zones,
                    sizes.as_ref()?,
                    random,
                )?;
                level
            }
        };
        Puzzle::new(level).ok()
    }
}

fn is_joined(grid: &Grid, cells: &[CellId]) -> bool {
    let first = grid.region(cells.first().copied());
    grid.spread(first, grid.sides(), |_, to| cells.contains(&to)).len() == cells.len()
}

/// Gives a cell of one zone to its neighbour, and takes another back if their sizes demand it.
fn move_border(
    grid: &Grid,
    zones: &mut [Zone],
    sizes: &RangeInclusive<usize>,
    random: &mut Random,
) -> Option<()> {
    let border = |zones: &[Zone], from: usize, to: usize| -> Vec<CellId> {
        let beside = grid.near(&grid.region(zones[to].cells.iter().copied()), grid.sides());
        zones[from].cells.iter().copied().filter(|&at| beside.contains(at)).collect()
    };
    let taker = random.random_range(0..zones.len());
    let neighbours: Vec<_> = (0..zones.len())
        .filter(|&other| other != taker && !border(zones, other, taker).is_empty())
        .collect();
    let giver = *neighbours.choose(random)?;
    let is_fit =
        |zones: &[Zone]| [giver, taker].iter().all(|&of| sizes.contains(&zones[of].cells.len()));
    for (from, to) in [(giver, taker), (taker, giver)] {
        let cell = *border(zones, from, to).choose(random)?;
        zones[from].cells.retain(|&at| at != cell);
        zones[to].cells.push(cell);
        zones[to].cells.sort_unstable();
        if is_fit(zones) {
            break;
        }
    }
    (is_fit(zones) && [giver, taker].iter().all(|&of| is_joined(grid, &zones[of].cells)))
        .then_some(())
}
