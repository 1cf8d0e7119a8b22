//! The line that shows, on a terminal, how a long run is going.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use gridrule::search::{self, Limits};
use indicatif::{ProgressBar, ProgressStyle};

use crate::output::wording;

/// A run shorter than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(400);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

/// Clones share the line. Where standard error is no terminal, there is none.
#[derive(Clone)]
pub struct ProgressLine {
    line: Option<Arc<Mutex<Line>>>,
    shares_screen_with_results: bool,
}

struct Line {
    bar: Option<ProgressBar>,
    next_draw: Instant,
    done: usize,
    total: usize,
}

impl Line {
    fn draw(&mut self, detail: impl FnOnce() -> String) {
        let now = Instant::now();
        if now < self.next_draw {
            return;
        }
        self.next_draw = now + REDRAW_INTERVAL;
        let levels = match self.total {
            0 | 1 => String::new(),
            total => format!("[{}/{}] ", wording::number(self.done), wording::number(total)),
        };
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{spinner} {wide_msg}");
            ProgressBar::new_spinner()
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
        });
        bar.set_message(levels + &detail());
        bar.tick();
    }
}

impl ProgressLine {
    pub fn new() -> Self {
        let line = || Line { bar: None, next_draw: Instant::now() + PATIENCE, done: 0, total: 0 };
        Self {
            line: io::stderr().is_terminal().then(|| Arc::new(Mutex::new(line()))),
            shares_screen_with_results: io::stdout().is_terminal(),
        }
    }

    fn line(&self) -> Option<MutexGuard<'_, Line>> {
        Some(self.line.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn begin(&self, levels: usize) {
        if let Some(mut line) = self.line() {
            (line.done, line.total) = (0, levels);
        }
    }

    pub fn level_done(&self) {
        if let Some(mut line) = self.line() {
            line.done += 1;
            line.draw(|| "levels done".to_owned());
        }
    }

    /// Shows some text, if the line is due to be drawn again.
    pub fn show(&self, text: impl FnOnce() -> String) {
        if let Some(mut line) = self.line() {
            line.draw(text);
        }
    }

    /// `limits`, made to report here on the search of a level.
    pub fn watching(&self, level: usize, limits: Limits) -> Limits {
        if self.line.is_none() {
            return limits;
        }
        let progress = self.clone();
        limits.on_progress(move |search| {
            if let Some(mut line) = progress.line() {
                line.draw(|| describe(level, search));
            }
        })
    }

    /// Wipes the line and keeps it away while `print` runs.
    pub fn hidden<T>(&self, print: impl FnOnce() -> T) -> T {
        let mut line = self.line();
        if let Some(bar) = line.as_mut().and_then(|line| line.bar.take()) {
            bar.finish_and_clear();
        }
        print()
    }

    /// As [`ProgressLine::hidden`], for writing to standard output.
    pub fn beside_results<T>(&self, print: impl FnOnce() -> T) -> T {
        if self.shares_screen_with_results { self.hidden(print) } else { print() }
    }
}

fn describe(level: usize, search: &search::Progress) -> String {
    let mut text = format!("level {level}: {}", wording::effort(&search.stats));
    match (search.value, search.cost) {
        (Some(value), _) => text += &format!(", best value {value}"),
        (None, Some(cost)) => text += &format!(", best cost {cost}"),
        (None, None) => {}
    }
    if search.lower_bound > 0 {
        text += &format!(", lower bound {}", search.lower_bound);
    }
    text
}
