//! `solve --svg` and `solve --html`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use gridrule::{Error, Page, Puzzle, Report, animation};

use crate::console::Console;
use crate::exit::Failure;
use crate::input::{Input, InputOptions, is_standard_stream};
use crate::output_file::OutputFile;

#[derive(Args)]
#[command(next_help_heading = "Pictures")]
pub struct PictureOptions {
    /// Write the solution of one level as a looping animation
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    svg: Option<PathBuf>,

    /// Write a web page on which each level's solution can be stepped through
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    html: Option<PathBuf>,
}

/// As [`OutputFile::claim`], but standard output is kept for the results.
pub fn claim<'a>(
    path: &Path,
    others: impl IntoIterator<Item = &'a Path>,
) -> Result<OutputFile, Failure> {
    if is_standard_stream(path) {
        let cause = "a picture or a page cannot share standard output with the results";
        return Err(Failure::usage(cause, "name a file"));
    }
    OutputFile::claim(path, others)
}

impl PictureOptions {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.svg.iter().chain(&self.html).map(PathBuf::as_path)
    }

    /// Checks, before any work, that the pictures can be made and written.
    pub fn claim(&self, options: &InputOptions, input: &Input) -> Result<Pictures, Failure> {
        if self.svg.is_some() {
            input.ensure_one_level("`--svg`")?;
        }
        let claim = |path: &Option<PathBuf>, other: &Option<PathBuf>| {
            let others = options.paths().chain(other.as_deref());
            path.as_deref().map(|path| claim(path, others)).transpose()
        };
        let (svg, html) = (claim(&self.svg, &self.html)?, claim(&self.html, &self.svg)?);
        Ok(Pictures {
            svg: svg.map(|file| (file, None)),
            html: html.map(|file| (file, Page::new(&input.rules))),
            has_levels: false,
        })
    }
}

/// The pictures that were asked for, filled in as levels are solved.
pub struct Pictures {
    svg: Option<(OutputFile, Option<String>)>,
    html: Option<(OutputFile, Page)>,
    has_levels: bool,
}

impl Pictures {
    pub fn add(&mut self, puzzle: &Puzzle, report: &Report) -> Result<(), Error> {
        if let Some((_, drawn)) = &mut self.svg {
            *drawn = Some(animation(puzzle, &report.moves)?);
        }
        if let Some((_, page)) = &mut self.html {
            page.add_report(puzzle, report)?;
        }
        self.has_levels = true;
        Ok(())
    }

    /// If no level gave a result, the files are left as they were.
    pub fn write(self, console: &Console) -> Result<(), Failure> {
        if let Some((file, Some(drawn))) = self.svg {
            file.write(&drawn, console)?;
        }
        let html = self.html.filter(|_| self.has_levels);
        html.map_or(Ok(()), |(file, page)| file.write(&page.into_html(), console))
    }
}
