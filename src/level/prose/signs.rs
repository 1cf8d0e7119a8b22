//! What marks a line as a remark or a note, under any rules.

use std::ops::RangeInclusive;

use crate::level::reader::{Span, is_number};

/// What follows the `;` that starts a remark.
pub(in crate::level) fn after_semicolon(line: &str) -> Option<&str> {
    line.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}').strip_prefix(';')
}

/// A line's text, less the signs that start a remark or a Markdown heading.
pub(in crate::level) fn wording(line: &str) -> &str {
    let is_lead = |c: char| c.is_whitespace() || matches!(c, ';' | '#' | '\u{feff}');
    line.trim_start_matches(is_lead).trim_end()
}

/// The two parts of a `Key: value` line. A key has no digits, so `Level 2: Ice` is not one.
pub(in crate::level) fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = wording(line).split_once(':')?;
    let is_key = key.starts_with(char::is_alphabetic)
        && key.chars().all(|c| c.is_alphabetic() || matches!(c, ' ' | '-' | '_' | '/'));
    is_key.then(|| (key.trim_end(), value.trim()))
}

/// What a `Title:` line says.
pub(in crate::level) fn named_title(line: &str) -> Option<&str> {
    let (key, value) = key_and_value(line)?;
    (key.eq_ignore_ascii_case("title") && !value.is_empty()).then_some(value)
}

/// The lines from each `Comment:` to its `Comment-End:`, which may hold anything, even pictures.
pub(in crate::level) fn comment_blocks(lines: &[Span]) -> Vec<RangeInclusive<usize>> {
    let mut blocks = Vec::new();
    let mut opened = None;
    for (at, line) in lines.iter().enumerate() {
        let key = key_and_value(line.text).map_or(line.text.trim(), |(key, _)| key);
        let is_one_of = |keys: [&str; 2]| keys.iter().any(|it| key.eq_ignore_ascii_case(it));
        if is_one_of(["comment-end", "comment_end"]) {
            blocks.extend(opened.take().map(|start| start..=at));
        } else if is_one_of(["comment", "comments"]) {
            opened = Some(at);
        }
    }
    blocks
}

/// If the first line is `;; zones`, those below it, as far as a blank line, a remark or a directive.
pub(in crate::level) fn zone_lines<'l, 'a>(lines: &'l [Span<'a>]) -> &'l [Span<'a>] {
    let directive = after_semicolon(lines[0].text).and_then(|rest| rest.strip_prefix(';'));
    if directive.and_then(|words| words.split_whitespace().next()) != Some("zones") {
        return &[];
    }
    let goes_on = |line: &&Span| {
        let text = line.text.trim();
        !text.is_empty() && !text.starts_with("```") && after_semicolon(text).is_none()
    };
    &lines[1..][..lines[1..].iter().take_while(goes_on).count()]
}

/// Whether a line is part of a saved Sokoban game.
pub(in crate::level) fn is_moves(line: &str) -> bool {
    let is_step = |c: char| "lurdLURD".contains(c);
    let is_title = line.starts_with('L') && is_number(line[1..].trim_start());
    line.contains(is_step)
        && line.chars().all(|c| is_step(c) || c.is_ascii_digit() || "()[]{}* ".contains(c))
        && !is_title
}

/// A number alone on its line, and how it is set off: `  7`, `#7`, `7.`.
pub(super) struct Numeral<'a> {
    pub value: u64,
    before: &'a str,
    pub digits: &'a str,
    pub after: &'a str,
}

impl<'a> Numeral<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let (before, rest) = line.split_at(line.find(|c: char| c.is_ascii_digit())?);
        let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let is_plain = matches!(before.trim(), "" | "#" | "(" | "No." | "Nr.")
            && matches!(after, "" | "." | ")" | ":");
        Some(Self { value: digits.parse().ok().filter(|_| is_plain)?, before, digits, after })
    }

    pub fn follows(&self, earlier: &Self) -> bool {
        // Right-aligned numbers lose a space of indent as they gain a digit.
        let is_aligned = self.before == earlier.before
            || (earlier.before.strip_suffix(' ') == Some(self.before)
                && self.value.is_multiple_of(10));
        earlier.value.checked_add(1) == Some(self.value)
            && is_aligned
            && self.after == earlier.after
    }
}
