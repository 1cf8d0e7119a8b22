//! `gridrule analyze`.

mod clues;

use std::path::PathBuf;

use clap::{Args, ValueHint};
use gridrule::search::Status;
use gridrule::{Analysis, HeuristicCheck, JsonLine, PieceCheck, Position, Puzzle, Removal};
use gridrule::{PagePart, SolutionCount, Solver, printable};

use crate::exit::{Exit, Failure};
use crate::input::options::LimitOptions;
use crate::input::{Input, InputOptions};
use crate::output::console::{Console, Palette, Tone};
use crate::output::pictures::PageFile;
use crate::output::wording;
use crate::run::Runner;

const EXAMPLES: &str = "\
Examples:
  gridrule analyze rush-hour --html report.html
  gridrule analyze sokoban my.xsb --level 3 --timeout 10 --json";

/// Where the text of each row begins.
const MARGIN: usize = 22;
const CELLS_PER_LINE: usize = 8;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Analyze {
    #[command(flatten)]
    input: InputOptions,

    /// Print one JSON object for each level
    #[arg(long)]
    json: bool,

    /// Write a web page with each level's findings, solution and states
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    html: Option<PathBuf>,

    #[command(flatten)]
    limits: LimitOptions,
}

impl Analyze {
    pub fn run(self, console: &mut Console) -> Result<(), Failure> {
        let Input { rules, levels } = self.input.load(console)?;
        let mut page = PageFile::claim(self.html.as_deref(), self.input.paths(), &rules)?;
        let mut runner = Runner::new(&self.limits);
        let (mut solvable, mut unsolvable, mut stopped) = (0, 0, 0);
        runner.side_by_side(
            &Solver::new(),
            levels,
            console,
            |solver, puzzle, mut allowance| {
                let mut analysis = solver.limits(allowance.for_search()).analyze(puzzle)?;
                allowance.set_aside_for(&analysis);
                let draw = |_| PagePart::analysis(puzzle, &analysis, allowance.for_output());
                let part = self.html.as_ref().map(draw).transpose()?;
                analysis.graph = None;
                Ok((analysis, part))
            },
            |puzzle, (analysis, part), console| {
                let (tally, exit) = match analysis.status {
                    _ if !analysis.is_complete() => (&mut stopped, Exit::Stopped),
                    Status::Unsolvable => (&mut unsolvable, Exit::Refuted),
                    _ => (&mut solvable, Exit::Success),
                };
                page.add_level(puzzle, part, console)?;
                *tally += 1;
                console.record(exit);
                match self.json {
                    true => console.println(JsonLine::analysis(puzzle.level(), &analysis)),
                    false => console.println(text(puzzle, &analysis, console.palette())),
                }
            },
        )?;
        page.finish(PagePart::closing, console)?;
        let kinds = [(solvable, "solvable"), (unsolvable, "unsolvable"), (stopped, "stopped")];
        if self.json { Ok(()) } else { runner.summarise(&kinds, console) }
    }
}

/// A label, and what is known under it: a line, and perhaps more below.
type Row = (&'static str, Option<String>);

fn text(puzzle: &Puzzle, analysis: &Analysis, palette: Palette) -> String {
    let mut text = palette.heading(puzzle.level()) + "\n\n" + &wording::board(2, &puzzle.start());
    text.push('\n');
    for (label, answer) in rows(puzzle, analysis) {
        let answer = match answer {
            Some(answer) => wording::indented(MARGIN, answer).trim_start().to_owned(),
            None => palette.paint(Tone::Doubtful, "unknown") + "\n",
        };
        text += &format!("  {label:<width$}{answer}", width = MARGIN - 2);
    }
    text.push('\n');
    if let Some(stop) = analysis.stop {
        let stopped = palette.paint(Tone::Doubtful, "Stopped");
        text += &format!("  {stopped}, so the report is partial\n  Reason: {stop}\n");
    }
    text + "  " + &palette.paint(Tone::Quiet, wording::effort(&analysis.stats)) + "\n"
}

fn rows(puzzle: &Puzzle, analysis: &Analysis) -> Vec<Row> {
    if let Some(found) = &analysis.clues {
        return clues::rows(found);
    }
    let mut rows = vec![("States", Some(states(analysis))), ("Best solution", best(analysis))];
    let unused = ("Unused moves", analysis.unused_moves.as_deref().map(names));
    if analysis.status == Status::Unsolvable {
        rows.push(unused);
        return rows;
    }
    rows.extend([
        ("Cheapest solutions", analysis.shortest_solutions.as_ref().map(solutions)),
        ("Dead ends", analysis.dead_ends.map(|count| dead_ends(count, analysis))),
        unused,
        ("Needed moves", analysis.needed_moves.as_deref().map(names)),
    ]);
    let pieces = |removal| analysis.pieces.as_ref().map(|all| piece_list(all, removal));
    match pieces(Removal::Undecided).flatten() {
        Some(undecided) => rows.extend([
            ("Spare pieces", pieces(Removal::Harmless).flatten().or(Some("none found".into()))),
            ("Undecided pieces", Some(undecided)),
        ]),
        None => {
            let spare = pieces(Removal::Harmless).map(|list| list.unwrap_or_else(|| names(&[])));
            rows.push(("Spare pieces", spare));
        }
    }
    if puzzle.rules().heuristic_names().len() > 0 {
        let checks = analysis.heuristics.as_ref();
        rows.push(("Heuristics", checks.map(|checks| checks.iter().map(heuristic).collect())));
    }
    rows.push(("Hardest start", analysis.hardest_start.as_ref().map(hardest_start)));
    rows
}

fn states(analysis: &Analysis) -> String {
    let states = wording::number(analysis.states);
    let depth = wording::counted(analysis.layers.len().saturating_sub(1), "move");
    match analysis.has_all_states {
        true => format!("{states}, none more than {depth} away"),
        false => format!("at least {states}, which are those within {depth}"),
    }
}

fn best(analysis: &Analysis) -> Option<String> {
    let moves = &analysis.solution;
    let score = wording::score(analysis.cost.unwrap_or(0), analysis.value, moves.len());
    match analysis.status {
        Status::Solved => Some(score + "\n" + &wording::move_list(2, moves)),
        Status::Unsolvable => Some("none: the level is unsolvable".to_owned()),
        Status::Stopped => None,
    }
}

fn solutions(count: &SolutionCount) -> String {
    match count {
        SolutionCount::Finite(digits) => wording::number(digits),
        SolutionCount::Infinite => "infinite: free moves can go round in a loop".to_owned(),
    }
}

fn dead_ends(count: u64, analysis: &Analysis) -> String {
    let Some(Position { moves, .. }) = &analysis.nearest_dead_end else { return names(&[]) };
    let (count, distance) = (wording::number(count), wording::counted(moves.len(), "move"));
    format!("{count}, the nearest {distance} away\n{}", wording::move_list(2, moves))
}

fn names(names: &[String]) -> String {
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}

/// The first cell of each piece that has this verdict, by name; `None` if none has.
fn piece_list(pieces: &[PieceCheck], removal: Removal) -> Option<String> {
    let mut chosen: Vec<_> = pieces.iter().filter(|piece| piece.removal == removal).collect();
    chosen.sort_by_key(|piece| &piece.name);
    let line = |alike: &[&PieceCheck]| {
        let cells: Vec<_> = alike.iter().map(|piece| piece.cells[0].to_string()).collect();
        format!("{} at {}\n", printable(&alike[0].name), cells.join(" "))
    };
    let lines = chosen.chunk_by(|a, b| a.name == b.name).flat_map(|of| of.chunks(CELLS_PER_LINE));
    (!chosen.is_empty()).then(|| lines.map(line).collect())
}

fn heuristic(HeuristicCheck { name, overestimate, .. }: &HeuristicCheck) -> String {
    let Some(excess) = overestimate else { return format!("`{name}` never overestimates\n") };
    let (estimate, cost) = (excess.estimate, excess.position.cost_left.unwrap_or(0));
    let board = wording::indented(2, &excess.position.board);
    format!(
        "`{name}` overestimates: it says {estimate} here, where the cost left is {cost}\n{board}"
    )
}

fn hardest_start(Position { moves, board, cost_left, .. }: &Position) -> String {
    let cost = cost_left.unwrap_or(0);
    if moves.is_empty() {
        return format!("cost {cost}, the level's own start");
    }
    let shown = match board.to_level_text() {
        Some(level) => wording::indented(2, level),
        None => wording::move_list(2, moves),
    };
    format!("cost {cost}, {} from the start\n{shown}", wording::counted(moves.len(), "move"))
}
