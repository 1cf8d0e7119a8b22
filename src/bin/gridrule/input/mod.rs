//! Finding and reading the rules and the levels that the arguments name.

pub mod external;
pub mod options;

use std::io::Read;
use std::iter::Zip;
use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use gridrule::{Error, Format, Levels, Puzzle, Rules, Source};

use crate::exit::Failure;
use crate::output::console::Console;
use crate::output::wording;

#[derive(Args)]
pub struct InputOptions {
    /// A rules file, or the name of a built-in puzzle (see `gridrule list`)
    #[arg(value_hint = ValueHint::FilePath)]
    rules: PathBuf,

    /// A level file, or - for standard input [default: the levels in the rules file]
    #[arg(value_hint = ValueHint::FilePath)]
    levels: Option<PathBuf>,

    /// Only this level, or these: 3, 3-9, or 3- for the third and all after it
    #[arg(long, value_name = "N", value_parser = LevelRange::parse, allow_hyphen_values = true)]
    level: Option<LevelRange>,

    /// How LEVELS is written: text, sok, slc, rush, non or lines [default: by its extension]
    #[arg(long, requires = "levels")]
    format: Option<Format>,
}

/// The rules, and the levels that were chosen.
pub struct Input {
    pub rules: Rules,
    pub levels: Selection,
}

/// Levels with their numbers, each built when it is asked for.
pub type Selection = Zip<Range<usize>, Levels>;

impl InputOptions {
    /// Reads the rules and the level file, and shows the rules' warnings.
    pub fn load(&self, console: &Console) -> Result<Input, Failure> {
        self.read(|rules| console.warn(rules.warnings()))
    }

    /// Reads the rules, hands them to `inspect`, and then reads the level file.
    pub fn read(&self, inspect: impl FnOnce(&Rules)) -> Result<Input, Failure> {
        ensure_one_reader(self.paths())?;
        let rules = load_rules(&self.rules)?;
        inspect(&rules);
        let levels = match &self.levels {
            Some(path) => {
                let format = self.format.unwrap_or_else(|| Format::for_path(path));
                rules.read_levels(&read(path)?, format)
            }
            None => rules.levels(),
        };
        let levels = self.level.unwrap_or(LevelRange::ALL).select(levels)?;
        Ok(Input { rules, levels })
    }

    /// Whether LEVELS or `--level` was given.
    pub fn asks_for_levels(&self) -> bool {
        self.levels.is_some() || self.level.is_some()
    }

    /// LEVELS, or else RULES.
    pub fn file_of_levels(&self) -> &Path {
        self.levels.as_ref().unwrap_or(&self.rules)
    }

    /// RULES and LEVELS as they were given.
    pub fn paths(&self) -> impl Iterator<Item = &Path> + Clone {
        std::iter::once(&*self.rules).chain(self.levels.as_deref())
    }
}

impl Input {
    /// Fails unless exactly one level was chosen. `purpose` is the command or option that needs it.
    pub fn ensure_one_level(&self, purpose: &str) -> Result<(), Failure> {
        match self.levels.len() {
            1 => Ok(()),
            count => Err(Failure::usage(
                format!("{purpose} needs one level, but there are {}", wording::number(count)),
                "choose one with `--level N`",
            )),
        }
    }

    /// The one level that was chosen, after showing its warnings.
    pub fn only_puzzle(mut self, purpose: &str, console: &Console) -> Result<Puzzle, Failure> {
        self.ensure_one_level(purpose)?;
        let puzzle = Puzzle::new(self.levels.next().expect("there is one level").1?)?;
        console.warn(puzzle.level().warnings());
        Ok(puzzle)
    }
}

/// Whether a path is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Fails if more than one of the paths is standard input.
pub fn ensure_one_reader<'a>(paths: impl Iterator<Item = &'a Path>) -> Result<(), Failure> {
    match paths.filter(|path| is_standard_stream(path)).count() {
        0 | 1 => Ok(()),
        _ => Err(Failure::usage(
            "standard input can be read only once, but `-` is given twice",
            "put one of the two in a file",
        )),
    }
}

/// Reads a file, or standard input for `-`.
pub fn read(path: &Path) -> Result<Source, Failure> {
    if !is_standard_stream(path) {
        return Ok(Source::read(path)?);
    }
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes).map_err(|cause| {
        Failure::usage(format!("cannot read standard input: {cause}"), "name a file instead")
    })?;
    Ok(Source::from_bytes("<stdin>", &bytes))
}

/// The rules in the file at `path`, or if there is no such file, the built-in puzzle of that name.
fn load_rules(path: &Path) -> Result<Rules, Failure> {
    let name = path.to_string_lossy();
    let is_file = is_standard_stream(path) || (path.exists() && !path.is_dir());
    let could_be_a_name = !name.contains(|c| c == '.' || std::path::is_separator(c));
    if !is_file && could_be_a_name {
        match Rules::builtin(&name) {
            Err(Error::Unknown(_)) if path.is_dir() => {}
            found => return Ok(found?),
        }
    }
    let stem = path.file_stem().unwrap_or_default();
    match (read(path), Rules::builtin_names().find(|&name| name == stem)) {
        (Err(Failure::Library(error)), Some(name)) => {
            Err(Failure::usage(error.to_string(), format!("the built-in puzzle is just `{name}`")))
        }
        (source, _) => Ok(Rules::from_source(source?)?),
    }
}

/// The value of `--level`.
#[derive(Clone, Copy)]
struct LevelRange {
    first: usize,
    last: Option<usize>,
}

impl LevelRange {
    const ALL: Self = Self { first: 1, last: None };

    fn parse(text: &str) -> Result<Self, &'static str> {
        let number = |text: &str| match text.trim().parse() {
            Ok(0) => Err("levels are counted from 1"),
            Ok(number) => Ok(number),
            Err(_) => Err("give a level's number, such as 3, or a range, such as 3-9"),
        };
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let (first, last) = (number(first)?, (!last.is_empty()).then(|| number(last)).transpose()?);
        if last.is_some_and(|last| last < first) {
            return Err("a range goes from its lower number to its higher");
        }
        Ok(Self { first, last })
    }

    fn select(self, mut levels: Levels) -> Result<Selection, Failure> {
        let count = levels.len();
        let last = self.last.unwrap_or(count.max(self.first));
        if last > count {
            // A file that cannot be read at all counts as one bad level, and that is the real cause.
            if let (1, Some(Err(error))) = (count, levels.next()) {
                return Err(error.into());
            }
            let missing = if self.first > count { self.first } else { last };
            let help = format!("the file has {}", wording::counted(count, "level"));
            return Err(Failure::usage(format!("there is no level {missing}"), help));
        }
        if let Some(skipped) = self.first.checked_sub(2) {
            levels.nth(skipped);
        }
        Ok((self.first..last + 1).zip(levels))
    }
}
