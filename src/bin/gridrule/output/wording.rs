//! Figures and boards as people read them.

use std::fmt::{self, Display, Write};
use std::ops::Range;
use std::time::Duration;

use gridrule::search::{Limits, Stats};
use gridrule::{Board, Breach, Error, Level, Move, Phrase, Puzzle, printable};

/// A count with its thousands marked: `25,955`.
pub fn number(count: impl Display) -> String {
    let digits = count.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 state`, `25,955 states`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = number(count);
    let ending = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

pub fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ ..0.01 => format!("{:.2} ms", seconds * 1e3),
        seconds @ ..0.9995 => format!("{:.0} ms", seconds * 1e3),
        seconds @ ..100.0 => format!("{seconds:.2} s"),
        seconds => format!("{seconds:.0} s"),
    }
}

/// A size in the units of `--memory`, each 1,024 of the one before.
pub fn bytes(count: usize) -> String {
    match count as f64 / 1024.0 {
        kilobytes @ ..1e3 => format!("{:.0} KB", kilobytes.ceil()),
        kilobytes @ ..1e6 => format!("{:.1} MB", kilobytes / 1024.0),
        kilobytes => format!("{:.2} GB", kilobytes / 1024.0 / 1024.0),
    }
}

/// `1,204 nodes, 3 ms, 96 KB`.
pub fn effort(stats: &Stats) -> String {
    let (nodes, time) = (counted(stats.expanded, "node"), duration(stats.elapsed));
    match stats.peak_bytes {
        0 => format!("{nodes}, {time}"),
        peak => format!("{nodes}, {time}, {}", bytes(peak)),
    }
}

/// `Level 3: its title`.
pub fn level(level: &Level) -> String {
    let title = level.title().map(|title| format!(": {}", printable(title)));
    format!("Level {}{}", level.number(), title.unwrap_or_default())
}

/// `cost 9`, with the value if there is one, and the number of moves where it differs from the cost.
pub fn score(cost: u64, value: Option<i64>, moves: usize) -> String {
    match value {
        Some(value) => format!("value {value} after {}", counted(moves, "move")),
        None if cost == moves as u64 => format!("cost {cost}"),
        None => format!("cost {cost} in {}", counted(moves, "move")),
    }
}

/// Users' lines made printable, each after `margin` spaces and with a line end.
pub fn indented(margin: usize, text: impl Display) -> String {
    let line = |line| format!("{:margin$}{}", "", printable(line)).trim_end().to_owned() + "\n";
    text.to_string().lines().map(line).collect()
}

/// A board with its rows and columns labelled, [`indented`].
pub fn board(margin: usize, board: &Board) -> String {
    indented(margin, board.diagram())
}

/// Each line of the rules once, and under it the parts of the board.
pub fn breaches(breaches: &[Breach]) -> String {
    const PARTS_PER_LINE: usize = 5;
    let rule = |alike: &[Breach]| {
        let words: Vec<_> = alike[0].rule.text().split_whitespace().collect();
        let parts: Vec<_> = alike.iter().filter_map(|breach| breach.part.as_deref()).collect();
        let parts = parts.chunks(PARTS_PER_LINE).map(|parts| format!("  {}\n", parts.join(", ")));
        format!("line {}: {}\n{}", alike[0].rule.line(), words.join(" "), parts.collect::<String>())
    };
    breaches.chunk_by(|a, b| a.rule.line() == b.rule.line()).map(rule).collect()
}

/// Numbered lines, in the form that `verify` reads back. A run has the number of its first move.
#[derive(Clone, Copy)]
pub struct MoveList<'a> {
    pub moves: &'a [Move],
    /// With none, the moves are spelled as in the rule language.
    phrases: &'a [Phrase],
    first_number: usize,
    /// Where the numbers end.
    width: usize,
}

impl<'a> MoveList<'a> {
    pub fn new(margin: usize, moves: &'a [Move], phrases: &'a [Phrase]) -> Self {
        Self { moves, phrases, first_number: 1, width: margin + moves.len().to_string().len() }
    }

    /// The lines of some of the moves, as they are in the whole.
    pub fn part(self, moves: Range<usize>) -> Self {
        let [first, end] = [moves.start, moves.end]
            .map(|at| self.phrases.partition_point(|phrase| phrase.moves.start < at));
        let (first_number, phrases) = (self.first_number + moves.start, &self.phrases[first..end]);
        Self { first_number, phrases, moves: &self.moves[moves], ..self }
    }
}

impl Display for MoveList<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut line, width) = (String::new(), self.width);
        let mut add = |number: usize, text: &dyn Display| {
            line.clear();
            write!(line, "{number:>width$}. {text}")?;
            writeln!(f, "{}", printable(&line))
        };
        match self.phrases {
            [] => self.moves.iter().zip(self.first_number..).try_for_each(|(of, at)| add(at, of)),
            phrases => phrases.iter().try_for_each(|phrase| add(phrase.moves.start + 1, phrase)),
        }
    }
}

/// The [`MoveList`] of moves from the start, in phrases as far as the limits allow.
pub fn move_list(
    margin: usize,
    puzzle: &Puzzle,
    moves: &[Move],
    limits: Limits,
) -> Result<String, Error> {
    Ok(MoveList::new(margin, moves, &puzzle.start().phrases(moves, limits)?).to_string())
}

/// `5 levels: 4 solved, 1 stopped`, leaving out the kinds of which there are none.
pub fn tally(levels: usize, kinds: &[(usize, &str)]) -> String {
    let present = kinds.iter().filter(|(count, _)| *count > 0);
    let parts: Vec<_> = present.map(|(count, kind)| format!("{} {kind}", number(count))).collect();
    format!("{}: {}", counted(levels, "level"), parts.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_read_well() {
        assert_eq!([0, 999, 1000, 23_475_688].map(number), ["0", "999", "1,000", "23,475,688"]);
        assert_eq!([1, 2].map(|count| counted(count, "node")), ["1 node", "2 nodes"]);
        let times = [250, 42_000, 999_900, 300_000_000].map(Duration::from_micros);
        assert_eq!(times.map(duration), ["0.25 ms", "42 ms", "1.00 s", "300 s"]);
        assert_eq!([1, 3 << 19, 2 << 30].map(bytes), ["1 KB", "1.5 MB", "2.00 GB"]);
    }
}
