//! `gridrule compare`.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use comfy_table::{CellAlignment, ContentLineStyle, LineStyle, Table, TableStyle};
use gridrule::search::Status;
use gridrule::{
    Comparison, Contender, JsonLine, PagePart, Puzzle, Report, Rules, Solver, Trial, printable,
};

use crate::exit::Failure;
use crate::input::options::{LimitOptions, Tuning};
use crate::input::{InputOptions, is_standard_stream};
use crate::output::console::{Console, Tone};
use crate::output::file::OutputFile;
use crate::output::pictures::PageFile;
use crate::output::wording;
use crate::run::{Runner, interrupt};

const EXAMPLES: &str = "\
Examples:
  gridrule compare gameball --strategies editorial,bfs,astar:balls,greedy:balls --timeout 2
  gridrule compare sliding --strategies astar:distance,idastar:pdb --csv results.csv";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Compare {
    #[command(flatten)]
    input: InputOptions,

    /// Print one JSON object for each level and strategy
    #[arg(long)]
    json: bool,

    /// Write a row for each level and strategy to FILE, or with no FILE to standard output
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(num_args = 0..=1, default_missing_value = "-")]
    csv: Option<PathBuf>,

    /// Write a web page with the tables and plots
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    html: Option<PathBuf>,

    /// What to compare, separated by commas: each a strategy, or strategy:heuristic
    /// [default: auto,bfs,dijkstra,astar,greedy,beam; for a pencil puzzle, sat,backtrack]
    #[arg(long, value_name = "LIST", value_delimiter = ',', help_heading = "Search")]
    strategies: Vec<Contender>,

    #[command(flatten)]
    tuning: Tuning,

    #[command(flatten)]
    limits: LimitOptions,
}

/// What goes to standard output while the levels run.
#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Tables,
    Json,
    Csv,
}

impl Compare {
    pub fn run(self, console: &mut Console) -> Result<(), Failure> {
        let shown = self.shown()?;
        let csv_path = self.csv.as_deref().filter(|_| shown != Shown::Csv);
        let csv = csv_path.map(|path| OutputFile::claim(path, self.input.paths())).transpose()?;
        let input = self.input.load(console)?;
        let others = self.input.paths().chain(csv_path);
        let page = PageFile::claim(self.html.as_deref(), others, &input.rules)?;
        let solver = self.tuning.solver();
        let mut comparison =
            Comparison::new(contenders(self.strategies, &input.rules)?).totals_only();
        comparison.check_names(&solver, &input.rules)?;
        let mut outputs = Outputs { shown, csv, page, header: comparison.to_csv(), levels: 0 };
        Runner::new(&self.limits).one_at_a_time(
            input.levels,
            console,
            |puzzle, limits, console| {
                outputs.run_level(&mut comparison, &solver.clone().limits(limits), puzzle, console)
            },
        )?;
        let Outputs { csv, page, levels, .. } = outputs;
        let written = csv.map_or(Ok(()), |file| file.finish(console));
        written.and(page.finish(|| PagePart::totals(&comparison, &input.rules), console))?;
        if shown == Shown::Tables && levels > 1 {
            let levels = wording::counted(levels, "level");
            let heading = console.palette().paint(Tone::Heading, format!("Summary of {levels}"));
            console.print(&format!("{heading}\n\n{}", summary_table(&comparison)))?;
        }
        Ok(())
    }

    fn shown(&self) -> Result<Shown, Failure> {
        match (self.json, self.csv.as_deref().is_some_and(is_standard_stream)) {
            (false, false) => Ok(Shown::Tables),
            (true, false) => Ok(Shown::Json),
            (false, true) => Ok(Shown::Csv),
            (true, true) => Err(Failure::usage(
                "`--json` and `--csv` cannot both go to standard output",
                "name a file: `--csv results.csv`",
            )),
        }
    }
}

fn contenders(chosen: Vec<Contender>, rules: &Rules) -> Result<Vec<Contender>, gridrule::Error> {
    let usual =
        if rules.is_pencil() { "sat,backtrack" } else { "auto,bfs,dijkstra,astar,greedy,beam" };
    if chosen.is_empty() { usual.split(',').map(str::parse).collect() } else { Ok(chosen) }
}

/// Where each trial goes as it ends, so that none is kept.
struct Outputs {
    shown: Shown,
    csv: Option<OutputFile>,
    page: PageFile,
    /// Of the CSV, until it is written with the first row.
    header: String,
    /// How many have had a trial.
    levels: usize,
}

impl Outputs {
    fn run_level(
        &mut self,
        comparison: &mut Comparison,
        solver: &Solver,
        puzzle: &Puzzle,
        console: &mut Console,
    ) -> Result<(), Failure> {
        let (mut written, mut table) = (Ok(()), LevelTable::default());
        let agreed = comparison.run_with(solver, puzzle, |trial| {
            table.add(trial);
            if written.is_ok() {
                written = self.add(trial, console).inspect_err(|_| interrupt::catch().cancel());
            }
        });
        written?;
        if !table.rows.is_empty() {
            self.levels += 1;
            if self.shown == Shown::Tables {
                let heading = console.palette().heading(puzzle.level());
                let table = table.into_text(puzzle.rules().has_objective());
                console.println(format_args!("{heading}\n\n{table}"))?;
            }
        }
        Ok(agreed?)
    }

    fn add(&mut self, trial: &Trial, console: &mut Console) -> Result<(), Failure> {
        if let Some(report) = trial.report() {
            console.record(report.status);
        }
        let mut row = || std::mem::take(&mut self.header) + &trial.to_csv();
        self.csv.as_mut().map_or(Ok(()), |file| file.add(&row()))?;
        self.page.add(|| PagePart::trial(trial))?;
        match self.shown {
            Shown::Tables => Ok(()),
            Shown::Json => console.println(JsonLine::trial(trial)),
            Shown::Csv => console.print(&row()),
        }
    }
}

/// A row for each trial, and under the table the reason for each that has no solution.
#[derive(Default)]
struct LevelTable {
    rows: Vec<Vec<String>>,
    reasons: String,
}

impl LevelTable {
    fn add(&mut self, trial: &Trial) {
        let mut row = vec![trial.contender.to_string()];
        row.extend(trial.report().map_or(vec!["does not apply".to_owned()], figures));
        self.rows.push(row);
        let reason = match &trial.outcome {
            Ok(report) => report.reason.as_ref().filter(|_| report.status != Status::Solved),
            Err(why) => Some(why),
        };
        let line = |reason| wording::indented(2, format!("{}: {reason}", trial.contender));
        self.reasons.extend(reason.map(line));
    }

    fn into_text(self, has_objective: bool) -> String {
        let score = if has_objective { "value" } else { "cost" };
        let header = ["strategy", "result", score, "nodes", "time", "memory"];
        let table = table(&header, 2, self.rows.into_iter());
        if self.reasons.is_empty() { table } else { format!("{table}\n{}", self.reasons) }
    }
}

fn figures(report: &Report) -> Vec<String> {
    let result = match report.status {
        Status::Solved if report.optimal => "optimal".to_owned(),
        status => status.to_string(),
    };
    let score = match (report.value, report.cost, report.status) {
        (Some(value), ..) => value.to_string(),
        (_, Some(cost), _) => cost.to_string(),
        (.., Status::Stopped) if report.lower_bound > 0 => format!("≥ {}", report.lower_bound),
        _ => String::new(),
    };
    let (nodes, time) =
        (wording::number(report.stats.expanded), wording::duration(report.stats.elapsed));
    vec![result, score, nodes, time, wording::bytes(report.stats.peak_bytes)]
}

fn summary_table(comparison: &Comparison) -> String {
    let header = "strategy solved best optimal unsolvable stopped n/a nodes time memory";
    let rows = comparison.summaries().map(|(contender, of)| {
        let levels = [of.solved, of.best, of.optimal, of.unsolvable, of.stopped, of.not_applicable];
        let mut row = vec![contender.to_string()];
        row.extend(levels.map(wording::number));
        row.extend([
            wording::number(of.expanded),
            wording::duration(of.elapsed),
            wording::bytes(of.peak_bytes),
        ]);
        row
    });
    table(&header.split(' ').collect::<Vec<_>>(), 1, rows)
}

/// The columns after the first `text_columns` hold figures, and are aligned to the right.
fn table(header: &[&str], text_columns: usize, rows: impl Iterator<Item = Vec<String>>) -> String {
    let style = TableStyle::new()
        .header_lines(ContentLineStyle::none().junction(' '))
        .content_lines(ContentLineStyle::none().junction(' '))
        .header_separator(LineStyle::none().fill('─').junction('─'));
    let mut table = Table::new();
    table.load_style(style).set_header(header);
    table.add_rows(
        rows.map(|row| row.iter().map(|cell| printable(cell).into_owned()).collect::<Vec<_>>()),
    );
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((u16::from(index > 0), 0));
        if index >= text_columns {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    wording::indented(2, table)
}
