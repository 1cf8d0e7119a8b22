//! Titles and notes among the text around pictures.

use std::ops::RangeInclusive;

use super::reader::{Span, is_number};

/// A line's text, less the signs that start a remark or a Markdown heading.
pub(super) fn wording(line: &str) -> &str {
    let is_lead = |c: char| c.is_whitespace() || matches!(c, ';' | '#' | '\u{feff}');
    line.trim_start_matches(is_lead).trim_end()
}

/// The two parts of a `Key: value` line. A key has no digits, so `Level 2: Ice` is not one.
pub(super) fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = wording(line).split_once(':')?;
    let is_key = key.starts_with(char::is_alphabetic)
        && key.chars().all(|c| c.is_alphabetic() || matches!(c, ' ' | '-' | '_' | '/'));
    is_key.then(|| (key.trim_end(), value.trim()))
}

/// What a `Title:` line says.
pub(super) fn named_title(line: &str) -> Option<&str> {
    let (key, value) = key_and_value(line)?;
    (key.eq_ignore_ascii_case("title") && !value.is_empty()).then_some(value)
}

/// The title that a line gives to a picture below it. `Key: value` lines and rulings give none.
pub(super) fn heading(line: &str) -> Option<&str> {
    let text = wording(line);
    (text.contains(char::is_alphanumeric) && key_and_value(line).is_none()).then_some(text)
}

/// The lines from each `Comment:` to its `Comment-End:`, which may hold anything, even pictures.
pub(super) fn comment_blocks(lines: &[Span]) -> Vec<RangeInclusive<usize>> {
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

/// Whether a line is part of a saved Sokoban game.
pub(super) fn is_moves(line: &str) -> bool {
    let is_step = |c: char| "lurdLURD".contains(c);
    let is_title = line.starts_with('L') && is_number(line[1..].trim_start());
    line.contains(is_step)
        && line.chars().all(|c| is_step(c) || c.is_ascii_digit() || "()[]{}* ".contains(c))
        && !is_title
}
