//! Steve Simpson's format for nonograms, alone or in bundles.

use std::ops::Range;

use crate::grid::MAX_SIDE;
use crate::level::entry::Entry;
use crate::level::picture::annotations::Notes;
use crate::level::picture::drawing::Drawing;
use crate::level::reader::{Reader, Span};
use crate::source::Diagnostic;
use crate::wording::counted;

const SHAPE: &str =
    "a nonogram has `width`, `height`, and a line for each clue below `rows` and `columns`";

pub(super) fn entries(reader: Reader) -> Result<Vec<Entry>, Diagnostic> {
    let lines = reader.lines(0);
    let puzzles = lines.split(|line| line.text.trim() == "====");
    let puzzles = puzzles.filter(|lines| !lines.iter().all(is_blank));
    let entries: Vec<_> =
        puzzles.map(|of| entry(reader, of).unwrap_or_else(Entry::failed)).collect();
    if entries.is_empty() { Err(reader.no_level().with_help(SHAPE)) } else { Ok(entries) }
}

pub(super) fn resembles(line: &str) -> bool {
    line == "columns"
}

fn is_blank(line: &Span) -> bool {
    line.text.trim().is_empty()
}

/// The line that starts with a key, and what follows the key.
fn keyed<'a>(lines: &[Span<'a>], key: &str) -> Option<(usize, Span<'a>)> {
    lines.iter().enumerate().find_map(|(at, line)| {
        let (word, rest) = line.text.trim().split_at(line.text.split_whitespace().next()?.len());
        word.eq_ignore_ascii_case(key).then(|| (at, line.part(rest.trim_start())))
    })
}

fn entry(reader: Reader, lines: &[Span]) -> Result<Entry, Diagnostic> {
    let (rows, cols) =
        (clues(reader, lines, "rows", "height")?, clues(reader, lines, "columns", "width")?);
    let first =
        lines.iter().find(|line| !is_blank(line)).map(|line| line.bytes()).unwrap_or_default();
    let title = keyed(lines, "title").map(|(_, title)| title.text.trim_matches('"'));
    let start = Drawing::Blank { height: rows.len(), width: cols.len(), first };
    Ok(Entry {
        title: title.map(|title| html_escape::decode_html_entities(title).into_owned()),
        notes: Notes { rows, cols, zones: Vec::new() },
        ..Entry::new(start)
    })
}

fn clues(
    reader: Reader,
    lines: &[Span],
    key: &str,
    size: &str,
) -> Result<Vec<Range<usize>>, Diagnostic> {
    let find = |key| {
        keyed(lines, key).ok_or_else(|| {
            reader.error(lines[0].bytes(), format!("this nonogram has no `{key}`")).with_help(SHAPE)
        })
    };
    let ((at, _), (_, number)) = (find(key)?, find(size)?);
    let wanted = number.text.parse().ok().filter(|size| (1..=MAX_SIDE).contains(size));
    let wanted: usize = wanted.ok_or_else(|| {
        let help = format!("use a whole number from 1 to {MAX_SIDE}");
        reader.error(number.bytes(), format!("this is no {size}")).with_help(help)
    })?;
    let is_clue =
        |line: &&Span| !line.text.trim_start().starts_with(|c: char| c.is_alphabetic() || c == '#');
    let mut clues = &lines[at + 1..][..lines[at + 1..].iter().take_while(is_clue).count()];
    // A blank line is a clue with no numbers, but may also set the clues off.
    while let ([rest @ .., end], true) = (clues, clues.len() > wanted) {
        clues = match is_blank(end) {
            true => rest,
            false if is_blank(&clues[0]) => &clues[1..],
            false => break,
        };
    }
    if let Some(coloured) = clues.iter().find(|line| line.text.contains(char::is_alphabetic)) {
        let help = "only nonograms in black and white can be read";
        return Err(reader.error(coloured.bytes(), "this clue has colours").with_help(help));
    }
    if clues.len() != wanted {
        let cause =
            format!("`{key}` has {}, but the {size} is {wanted}", counted(clues.len(), "line"));
        return Err(reader.error(lines[at].bytes(), cause).with_help(SHAPE));
    }
    Ok(clues.iter().map(|line| line.bytes()).collect())
}
