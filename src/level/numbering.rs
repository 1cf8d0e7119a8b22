//! Finds the lines that number the levels of a file.

use super::census::Census;
use super::reader::{Reader, Span, is_number};
use super::roles::{Role, after_semicolon};
use crate::rules::Layout;

/// A number alone on its line, and how it is set off: `  7`, `#7`, `7.`.
struct Numeral<'a> {
    at: usize,
    value: u64,
    before: &'a str,
    after: &'a str,
}

impl<'a> Numeral<'a> {
    fn parse(at: usize, line: &'a str) -> Option<Self> {
        let (before, rest) = line.split_at(line.find(|c: char| c.is_ascii_digit())?);
        let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_plain = matches!(before.trim(), "" | "#" | "(" | "No." | "Nr.")
            && matches!(after, "" | "." | ")" | ":");
        let value = rest[..rest.len() - after.len()].parse().ok().filter(|_| is_plain)?;
        Some(Self { at, value, before, after })
    }

    fn follows(&self, earlier: &Self) -> bool {
        // Right-aligned numbers lose a space of indent as they gain a digit.
        let is_aligned = self.before == earlier.before
            || (earlier.before.strip_suffix(' ') == Some(self.before)
                && self.value.is_multiple_of(10));
        earlier.value.checked_add(1) == Some(self.value)
            && is_aligned
            && self.after == earlier.after
    }
}

/// The lines whose numbers count up by one, each above a picture and none directly under a row.
pub(super) fn counting_lines(reader: Reader, lines: &[Span], roles: &[Role]) -> Vec<usize> {
    let is_glyphs = |text: &str| Census::of(reader, text).strays == 0;
    let is_free = |at: usize| match at.checked_sub(1).map(|above| (roles[above], lines[above].text))
    {
        Some((Role::Row | Role::Glyphless, _)) => false,
        // These may yet prove to be the first row of the picture that this line is part of.
        Some((Role::Invisible, _)) => !is_glyphs(lines[at].text),
        Some((Role::Remark, above)) => {
            !(after_semicolon(above).is_some_and(is_glyphs) && is_glyphs(lines[at].text))
        }
        _ => true,
    };
    let numerals: Vec<Numeral> = (0..lines.len())
        .filter(|&at| {
            matches!(roles[at], Role::Row | Role::Glyphless | Role::Number) && is_free(at)
        })
        .filter_map(|at| Numeral::parse(at, lines[at].text))
        .filter(|numeral| heads_a_picture(reader, &lines[numeral.at..], &roles[numeral.at..]))
        .collect();
    let mut all_series: Vec<Vec<Numeral>> = Vec::new();
    for numeral in numerals {
        // Where digits are glyphs, a picture of one line may lie between two of the numbers.
        let mut recent = all_series.iter_mut().rev().take(2);
        match recent.find(|series| series.last().is_some_and(|last| numeral.follows(last))) {
            Some(series) => series.push(numeral),
            None => all_series.push(vec![numeral]),
        }
    }

    all_series.retain(|series| match series.as_slice() {
        [_] => false,
        // A short first row, and a slip in the next picture's, can look like a pair.
        [first, second] => {
            first.value == 1 || is_glyphs(lines[first.at].text) == is_glyphs(lines[second.at].text)
        }
        _ => true,
    });
    all_series.iter().flatten().map(|numeral| numeral.at).collect()
}

/// Whether the first line stands above a picture, and cannot be its first row or one like it.
fn heads_a_picture(reader: Reader, lines: &[Span], roles: &[Role]) -> bool {
    let is_text = |role| matches!(role, Role::Blank | Role::Remark | Role::Directive | Role::Prose);
    let below = (1..lines.len()).find(|&at| !is_text(roles[at]));
    below.filter(|&at| matches!(roles[at], Role::Row | Role::Glyphless)).is_some_and(|at| {
        let (line, row) = (lines[0].text, lines[at].text);
        let is_odd_width = reader.layout() == Layout::Words || line.len() != row.len();
        Census::of(reader, line).strays > 0 || (is_number(line.trim_start()) && is_odd_width)
    })
}
