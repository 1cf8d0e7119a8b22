//! From the text of `;; rows`, `;; cols` and `;; zones` to a level's annotations.

use std::ops::Range;

use super::Picture;
use crate::grid::{CellId, MAX_SIDE};
use crate::level::clues::{Annotations, Numbers, Zone};
use crate::level::reader::{Reader, Span, quoted};
use crate::rules::MAX_CLUE;
use crate::source::Diagnostic;
use crate::wording::counted;

/// In a picture of zones, a cell that is in none.
pub(in crate::level) const NO_ZONE: &str = ".";
/// In a margin, a row or column that has no clue.
pub(in crate::level) const NO_CLUE: &str = "?";

/// Where the text of a level's annotations lies.
#[derive(Clone, Debug, Default)]
pub(in crate::level) struct Notes {
    /// One clue each.
    pub rows: Vec<Range<usize>>,
    pub cols: Vec<Range<usize>>,
    /// The lines below each `;; zones`.
    pub zones: Vec<Vec<Range<usize>>>,
}

impl Notes {
    pub fn read(&self, reader: Reader, start: &Picture) -> Result<Annotations, Diagnostic> {
        Ok(Annotations {
            rows: margin(reader, &self.rows, start.height, "row")?,
            cols: margin(reader, &self.cols, start.width, "column")?,
            zones: zones(reader, &self.zones, start)?,
        })
    }
}

fn margin(
    reader: Reader,
    clues: &[Range<usize>],
    lines: usize,
    noun: &str,
) -> Result<Vec<Option<Numbers>>, Diagnostic> {
    let read: Vec<_> =
        clues.iter().map(|at| clue(reader, reader.span(at))).collect::<Result<_, _>>()?;
    match clues.last().filter(|_| clues.len() != lines) {
        None => Ok(read),
        Some(last) => {
            let (given, wanted) = (counted(clues.len(), "clue"), counted(lines, noun));
            Err(reader.error(last.clone(), format!("this makes {given} for {wanted}")).with_help(
                "a comma stands between two clues; `0` is no numbers, and `?` is no clue",
            ))
        }
    }
}

fn clue(reader: Reader, text: Span) -> Result<Option<Numbers>, Diagnostic> {
    if text.text.trim() == NO_CLUE {
        return Ok(None);
    }
    let number = |word| {
        word_as_number(word).ok_or_else(|| {
            reader
                .error(text.part(word).bytes(), format!("{} is no number of a clue", quoted(word)))
                .with_help(format!("use whole numbers from 0 to {MAX_CLUE}"))
        })
    };
    let words = text.text.split([' ', '\t', ',']).filter(|word| !word.is_empty());
    match &words.map(number).collect::<Result<Vec<_>, _>>()?[..] {
        [0] => Ok(Some([].into())),
        numbers if numbers.len() > MAX_SIDE => {
            let help = format!("the limit is {MAX_SIDE}");
            Err(reader.error(text.bytes(), "this clue has too many numbers").with_help(help))
        }
        numbers => Ok(Some(numbers.into())),
    }
}

fn word_as_number(word: &str) -> Option<i64> {
    word.parse().ok().filter(|number| (0..=MAX_CLUE).contains(number))
}

fn zones(
    reader: Reader,
    layers: &[Vec<Range<usize>>],
    start: &Picture,
) -> Result<Vec<Zone>, Diagnostic> {
    let mut zones = Vec::new();
    layers.iter().try_for_each(|lines| add_layer(reader, lines, start, &mut zones))?;
    let mut clues = layers.iter().flatten().map(|at| reader.span(at)).filter(gives_clues);
    clues.try_for_each(|line| give_clues(reader, line, &mut zones)).map(|()| zones)
}

fn gives_clues(line: &Span) -> bool {
    line.text.contains('=')
}

fn add_layer(
    reader: Reader,
    lines: &[Range<usize>],
    start: &Picture,
    zones: &mut Vec<Zone>,
) -> Result<(), Diagnostic> {
    let rows: Vec<_> =
        lines.iter().map(|at| reader.span(at)).filter(|of| !gives_clues(of)).collect();
    let ids: Vec<CellId> = start.cells().filter_map(|(cell, _)| start.id(cell)).collect();
    let mut wanted: Vec<_> =
        ids.chunk_by(|a, b| a.index() / start.width == b.index() / start.width).collect();
    if rows.len() == 1 {
        wanted = vec![&ids];
    }
    if let Some(last) = lines.last().filter(|_| rows.len() != wanted.len()) {
        let cause = format!(
            "these zones have {}, and the level has {}",
            counted(rows.len(), "row"),
            wanted.len()
        );
        return Err(reader.error(last.clone(), cause).with_help("a blank line ends the zones"));
    }
    let layer = zones.last().map_or(0, |zone| zone.layer + 1);
    for (row, cells) in rows.into_iter().zip(wanted) {
        let labelled = labels(reader, row, cells.len())?.into_iter().zip(cells);
        for (label, &cell) in labelled.filter(|(label, _)| *label != NO_ZONE) {
            match zones.iter_mut().rfind(|zone| zone.label == label) {
                Some(zone) if zone.layer == layer => zone.cells.push(cell),
                Some(_) => {
                    let cause = format!("{} is a zone of the picture above", quoted(label));
                    let error = reader.error(row.part(label).bytes(), cause);
                    return Err(error.with_help("give each `;; zones` of a level its own labels"));
                }
                None => zones.push(Zone {
                    label: label.to_owned(),
                    layer,
                    cells: vec![cell],
                    clue: None,
                }),
            }
        }
    }
    Ok(())
}

/// A word for each cell, or else a character for each.
fn labels<'a>(reader: Reader, row: Span<'a>, cells: usize) -> Result<Vec<&'a str>, Diagnostic> {
    let words: Vec<_> = row.text.split_whitespace().collect();
    let characters: Vec<_> =
        row.scalars().map(|of| of.text).filter(|of| !of.trim().is_empty()).collect();
    let found = if words.len() > 1 && characters.len() != cells { words } else { characters };
    if found.len() == cells {
        return Ok(found);
    }
    let cause = format!(
        "this row of zones has {}, and the level's has {cells}",
        counted(found.len(), "cell")
    );
    Err(reader.error(row.bytes(), cause).with_help("give each cell a label, or `.` for no zone"))
}

/// Reads `A=3 B=15`.
fn give_clues(reader: Reader, line: Span, zones: &mut [Zone]) -> Result<(), Diagnostic> {
    let is_gap = |c: char| c.is_whitespace() || c == ',';
    let mut rest = line.text.trim_start_matches(is_gap);
    while !rest.is_empty() {
        let (label, after) = rest.split_once('=').unwrap_or((rest, ""));
        let (label, after) = (label.trim_end(), after.trim_start());
        let (number, after) = after.split_at(after.find(is_gap).unwrap_or(after.len()));
        let fail = |cause: &str| {
            let error =
                reader.error(line.part(label).bytes(), format!("{} {cause}", quoted(label)));
            error.with_help("below the zones, write their clues as `A=3 B=15`")
        };
        let zone =
            zones.iter_mut().find(|zone| zone.label == label).ok_or_else(|| fail("is no zone"))?;
        let number = word_as_number(number).ok_or_else(|| fail("is given no number"))?;
        if zone.clue.replace([number].into_iter().filter(|&n| n > 0).collect()).is_some() {
            return Err(fail("has a clue already"));
        }
        rest = after.trim_start_matches(is_gap);
    }
    Ok(())
}
