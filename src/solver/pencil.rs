//! What a solver does with a pencil puzzle, beside finding one solution.

use super::answer::Answer;
use super::context::Context;
use super::lane::Method;
use super::strategies::filling::{Filling, Search};
use super::{Alternative, Explanation, Solutions, Solver};
use crate::clauses::{Encoding, Floods, dimacs};
use crate::engine::core::Sheet;
use crate::engine::{Board, Puzzle, State};
use crate::error::Error;
use crate::grid::Symmetry;
use crate::hash::Set;
use crate::pencil::{Hint, hint};
use crate::search::{Census, Meter, Stop};
use crate::task::Detail;
use crate::wording::counted;

fn ensure_pencil(puzzle: &Puzzle, what: &str) -> Result<(), Error> {
    let refusal = || format!("{what} only for pencil puzzles, whose rules have `choose`");
    puzzle.rules().is_pencil().then_some(()).ok_or_else(|| Error::NotApplicable(refusal()))
}

impl Solver {
    /// Advises on a partly filled board of a pencil puzzle: an entry that is forced, or one that is wrong.
    ///
    /// ```
    /// use gridrule::{HintKind, Puzzle, Rules, Solver};
    ///
    /// let puzzle = Puzzle::new(Rules::builtin("akari")?.level(".1#")?)?;
    /// let hint = Solver::new().hint(&puzzle.start())?;
    /// assert_eq!((hint.kind, hint.played.unwrap().to_string()), (HintKind::Forced, "lamp r1c1".into()));
    /// # Ok::<(), gridrule::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NotApplicable`] for any other puzzle, and [`Error::Stopped`] at a limit.
    pub fn hint(&self, board: &Board) -> Result<Hint, Error> {
        ensure_pencil(board.puzzle(), "such hints are")?;
        hint(board, &mut self.meter())
    }

    /// The clauses of a pencil puzzle in the DIMACS format. Each model is one solution, and comments
    /// say which literal puts what on which cell. Errors are as for [`Solver::hint`].
    pub fn dimacs(&self, puzzle: &Puzzle) -> Result<String, Error> {
        ensure_pencil(puzzle, "there are clauses")?;
        let meter = self.meter();
        dimacs(Sheet::new(puzzle, meter.watch())?, meter.watch())
    }

    /// Shows `visit` each solution for as long as it wants more, and gives the limit that was met, if any.
    fn each_solution(
        &self,
        puzzle: &Puzzle,
        meter: &mut Meter,
        mut visit: impl FnMut(&Search, Option<State>, &mut Meter) -> Result<bool, Error>,
    ) -> Result<Option<Stop>, Error> {
        let filling = Filling::named(self.method(&self.strategy)?.name())?;
        let ending = filling.start(&puzzle.start(), meter.watch()).and_then(|mut search| {
            loop {
                let next = search.filler.next(meter)?;
                if next.is_none() | !visit(&search, next, meter)? {
                    return Ok(None);
                }
            }
        });
        ending.or_else(
            |error| if let Error::Stopped(stop) = error { Ok(Some(stop)) } else { Err(error) },
        )
    }

    pub(super) fn finished_boards(
        &self,
        puzzle: &Puzzle,
        count: usize,
    ) -> Result<Solutions, Error> {
        let (mut meter, mut answer, mut list) =
            (self.meter(), Answer::new(&self.strategy), Vec::new());
        let stop = self.each_solution(puzzle, &mut meter, |search, end, meter| {
            let played = end.map(|end| search.replay(&end, meter)).transpose()?;
            if list.is_empty() {
                let proof = Some(search.proof(played.is_some()));
                answer = Answer {
                    solution: played.clone(),
                    proof,
                    ..Answer::new(search.filling.name())
                };
            }
            meter.held += played.as_ref().map_or(0, |played| 2 * played.bytes);
            list.extend(played.map(Alternative::from));
            Ok(list.len() < count)
        })?;
        list.truncate(count);
        let context = Context::new(self, &puzzle.start(), Detail::LEAST, meter.watch());
        Ok(Solutions {
            report: Answer { stop, ..answer }.into_report(&context, meter.stats()),
            list,
            stop,
        })
    }

    /// One layer, of the solutions. With `folds`, turned and mirrored images of each other are one.
    pub(super) fn count_boards(&self, puzzle: &Puzzle, folds: bool) -> Result<Census, Error> {
        let (setting, mut meter) = (puzzle.setting(), self.meter());
        let (grid, domains) = (&setting.grid, setting.domains());
        let open = grid.cells().filter(|cell| domains[cell.index()].len() > 1);
        let symmetries = if folds { Symmetry::all(grid, &open) } else { Vec::new() };
        let vocabulary = setting.vocabulary();
        let turned = |kind, map: &Symmetry| {
            let facing = |kind| vocabulary.piece(kind).traits.facing;
            let image = facing(kind).map(|way| map.direction(way));
            vocabulary.facings(kind).iter().find(|&other| facing(other) == image).unwrap_or(kind)
        };
        let (mut seen, mut count) = (Set::default(), 0);
        let stop = self.each_solution(puzzle, &mut meter, |_, end, meter| {
            let Some(end) = end else { return Ok(false) };
            let seen_by = |map: &Symmetry| {
                let mut image: Vec<_> =
                    open.iter().map(|at| (map.cell(at), end.piece(at))).collect();
                image.sort_unstable();
                image.into_iter().map(|(_, piece)| piece.map(|kind| turned(kind, map))).collect()
            };
            let own: Vec<_> = open.iter().map(|at| end.piece(at)).collect();
            if !symmetries.iter().map(seen_by).any(|image: Vec<_>| seen.contains(&image)) {
                count += 1;
                if !symmetries.is_empty() {
                    meter.held += size_of_val(&own[..]) + 2 * size_of_val(&own);
                    seen.insert(own);
                }
            }
            Ok(true)
        })?;
        Ok(Census { layers: vec![count], stop, stats: meter.stats() })
    }

    pub(super) fn explain_sheet(&self, puzzle: &Puzzle) -> Result<Explanation, Error> {
        let (meter, mut explanation) = (self.meter(), Explanation { findings: Vec::new() });
        let sheet = Sheet::new(puzzle, meter.watch())?;
        let options: usize = sheet.open_cells().map(|cell| sheet.domains[cell.index()].len()).sum();
        let cells = counted(sheet.open_cells().count(), "cell");
        explanation.add(
            "choices",
            format!("{cells} to fill in, with {} in all", counted(options, "option")),
        );
        let (mut encoding, rules) = (
            Encoding::new(sheet.clone(), Floods::default(), meter.watch()),
            sheet.setting().rules(),
        );
        for own in sheet.constraints.chunk_by(|a, b| a.rule == b.rule) {
            let (line, before) =
                (rules.place(sheet.origin(&own[0])).line(), encoding.circuit.cnf.clauses);
            match own.iter().try_for_each(|constraint| encoding.require(constraint, true.into())) {
                Err(Error::NotApplicable(why)) => {
                    explanation.add("auto", format!("backtrack, because of line {line}: {why}"));
                    return Ok(explanation);
                }
                required => required?,
            }
            let clauses = counted(encoding.circuit.cnf.clauses - before, "clause");
            explanation.add(
                "rules",
                format!("line {line}: {}, in {clauses}", counted(own.len(), "constraint")),
            );
        }
        if let floods @ 1.. = encoding.refined_floods() {
            let floods = counted(floods, "flood");
            explanation.add(
                "rules",
                format!("{floods}, with clauses added whenever a model has a patch cut off"),
            );
        }
        let cnf = &encoding.circuit.cnf;
        let (clauses, variables) =
            (counted(cnf.clauses, "clause"), counted(cnf.variables as usize, "variable"));
        explanation.add("auto", format!("sat, on {clauses} over {variables}"));
        Ok(explanation)
    }
}
