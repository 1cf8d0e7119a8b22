//! One reader for each format. Each cuts a file into entries.

mod directive;
mod non;
mod rush;
mod slc;
mod sok;
mod text;

use super::entry::{Admits, Entry};
use super::format::Format;
use super::reader::Reader;
use crate::source::Diagnostic;

/// The levels of the text from byte `start` on, or why there are none.
pub(super) fn entries(
    reader: Reader,
    start: usize,
    admits: Admits,
) -> Result<Vec<Entry>, Diagnostic> {
    match reader.format {
        Format::Non if reader.definition.uses_clues => non::entries(reader),
        Format::Text | Format::Lines | Format::Non => text::entries(reader, start, admits),
        Format::Sok => sok::entries(reader, admits),
        Format::Slc => slc::entries(reader),
        Format::Rush => rush::entries(reader),
    }
}

/// The format of which a line is typical, if it is not that of plain text.
pub(super) fn resembled(line: &str) -> Option<Format> {
    let line = line.trim();
    if line.starts_with("<?xml") || line.starts_with("<Sokoban") {
        Some(Format::Slc)
    } else if non::resembles(line) {
        Some(Format::Non)
    } else if rush::resembles(line) {
        Some(Format::Rush)
    } else {
        sok::resembles(line).then_some(Format::Sok)
    }
}
