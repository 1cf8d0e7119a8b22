//! Options that several commands share, and the reading of their values.

use std::time::Duration;

use clap::Args;
use gridrule::Solver;
use gridrule::search::Limits;

/// More threads than any machine has cores, and few enough for any system to start.
const MOST_THREADS: usize = 1024;

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitOptions {
    /// Stop a level after this many seconds, such as 10 or 0.5
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,

    /// Memory for all searches together, such as 512M or 2G [default: half the machine's]
    #[arg(long, value_name = "SIZE", value_parser = size, allow_hyphen_values = true)]
    memory: Option<usize>,

    /// Stop a level after expanding this many states
    #[arg(long, value_name = "N", value_parser = whole, allow_negative_numbers = true)]
    max_nodes: Option<u64>,

    /// Threads to work with [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads, allow_negative_numbers = true)]
    threads: Option<usize>,
}

impl LimitOptions {
    pub fn timeout(&self) -> Option<Duration> {
        self.timeout
    }

    pub fn memory(&self) -> Option<usize> {
        self.memory
    }

    pub fn limits(&self) -> Limits {
        let limits = Limits::new();
        let limits = self.timeout.into_iter().fold(limits, Limits::timeout);
        let limits = self.memory.into_iter().fold(limits, Limits::memory);
        let limits = self.max_nodes.into_iter().fold(limits, Limits::max_nodes);
        self.threads.into_iter().fold(limits, Limits::threads)
    }
}

/// Settings of single strategies.
#[derive(Args)]
#[command(next_help_heading = "Search")]
pub struct Tuning {
    /// Multiply the estimate of `astar`; above 1 it is faster, but proves less [default: 1]
    #[arg(long, value_name = "W", value_parser = weight, allow_negative_numbers = true)]
    weight: Option<f64>,

    /// States that `beam` keeps at each depth
    #[arg(long, value_name = "N", value_parser = positive, allow_negative_numbers = true)]
    width: Option<usize>,

    /// Make `auto`, weighted `astar`, `greedy` or `beam` go on until its solution is proven best
    #[arg(long)]
    optimal: bool,
}

impl Tuning {
    pub fn solver(&self) -> Solver {
        let solver = Solver::new().optimal(self.optimal);
        let solver = self.weight.into_iter().fold(solver, Solver::weight);
        self.width.into_iter().fold(solver, Solver::width)
    }
}

fn amount(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|amount: &f64| amount.is_finite() && *amount >= 0.0)
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = amount(text.strip_suffix('s').unwrap_or(text));
    let seconds = seconds.ok_or("give a number of seconds, 0 or more, such as 10 or 0.5")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

fn weight(text: &str) -> Result<f64, &'static str> {
    amount(text).filter(|&weight| weight >= 1.0).ok_or("give a number, 1 or more, such as 1.5")
}

fn size(text: &str) -> Result<usize, &'static str> {
    const HELP: &str = "give a size above 0 with the unit K, M, G or T, such as 512M or 1.5G";
    let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let power = match &*text[digits.len()..].to_ascii_lowercase() {
        "" | "b" => 0,
        "k" | "kb" | "kib" => 1,
        "m" | "mb" | "mib" => 2,
        "g" | "gb" | "gib" => 3,
        "t" | "tb" | "tib" => 4,
        _ => return Err(HELP),
    };
    let bytes = amount(digits).map(|amount| (amount * 1024_f64.powi(power)) as usize);
    bytes.filter(|&bytes| bytes > 0).ok_or(HELP)
}

/// Reads a number of 0 or more.
pub fn whole(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| "give a whole number, 0 or more, in digits alone")
}

/// Reads a count of at least 1.
pub fn positive(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&count| count > 0).ok_or("give a whole number, 1 or more")
}

fn threads(text: &str) -> Result<usize, String> {
    let count = positive(text).ok().filter(|&count| count <= MOST_THREADS);
    count.ok_or_else(|| format!("give a whole number from 1 to {MOST_THREADS}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_any_usual_unit() {
        for text in ["512M", "512m", "512MB", "512 MiB", "0.5G", "524288K", "536870912"] {
            assert_eq!(size(text), Ok(512 << 20), "{text}");
        }
        for text in ["", "M", "0", "-1G", "12Q", "nan", "infG", "1,5G"] {
            assert!(size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_timeout_too_long_to_hold_is_no_limit() {
        assert_eq!(seconds("1e300"), Ok(Duration::MAX));
        assert_eq!(seconds("0.25s"), Ok(Duration::from_millis(250)));
    }
}
