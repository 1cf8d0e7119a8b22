//! Under `levels ruled`: grids as people paste them, with rulings between bands of rows.

use super::lines::Line;
use super::makeup::Makeup;
use super::page::Role;
use crate::level::reader::{Reader, Span};

/// Whether a line is mostly dashes, such as `---+---+---`, and so as good as blank.
pub(super) fn is_ruled_line(reader: Reader, line: &str) -> bool {
    let signs = || line.chars().filter(|sign| !sign.is_whitespace());
    let is_dash = |sign: &char| "-=–—─━═".contains(*sign) && !reader.is_glyph(&sign.to_string());
    let dashes = || signs().filter(is_dash).count();
    reader.definition.levels.ruled
        && dashes() >= 2.max(signs().count() / 2)
        && !signs().any(char::is_alphanumeric)
}

/// Takes out what parts bands of rows that together make a square.
pub(in crate::level) fn joined<'a>(reader: Reader, mut rest: &[Line<'a>]) -> Vec<Line<'a>> {
    let mut lines = Vec::with_capacity(rest.len());
    while let Some(first) = rest.first() {
        let is_row = |line: &&Line| line.role == Role::Row;
        let (taken, is_square) = match square(reader, rest) {
            Some(end) => (end, true),
            None if is_row(&first) => (rest.iter().take_while(is_row).count(), false),
            None => (1, false),
        };
        lines.extend(rest[..taken].iter().filter(|line| !is_square || is_row(line)));
        rest = &rest[taken..];
    }
    lines
}

/// How many lines it takes for whole bands to have as many rows as the first row has cells.
fn square(reader: Reader, lines: &[Line]) -> Option<usize> {
    let first = lines.first().filter(|line| line.role == Role::Row)?;
    let side = Makeup::of(reader, first.span.text).cells();
    let within = lines.iter().take_while(|line| matches!(line.role, Role::Row | Role::Blank));
    let mut rows = within.enumerate().filter(|(_, line)| line.role == Role::Row);
    let (last, _) = rows.nth(side.checked_sub(1)?)?;
    lines.get(last + 1).is_none_or(|next| next.role != Role::Row).then_some(last + 1)
}

/// Whether each row of a picture is a level, though the whole is none.
pub(in crate::level) fn are_levels(rows: &[Span], is_level: impl Fn(&[Span]) -> bool) -> bool {
    // A few are enough to tell, and one of them may be bad.
    rows.len() > 1 && rows.chunks(1).take(3).any(&is_level) && !is_level(rows)
}
