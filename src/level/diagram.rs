//! A picture with its rows and columns numbered and its clues beside it, and reading one back.

use unicode_width::UnicodeWidthStr;

use super::clues::written;
use super::format::Format;
use super::formats::entries;
use super::picture::annotations::NO_CLUE;
use super::picture::goal::fitted;
use super::reader::Reader;
use super::{Level, Picture};
use crate::rules::Layout;
use crate::source::{Diagnostic, Place, Source};

/// Parts a row from its number, and from what stands to its right.
const BAR: &str = " │";

impl Level {
    /// One of this level's boards, with a line end after each line.
    pub(crate) fn diagram(&self, picture: &Picture) -> String {
        let (rules, notes) = (self.rules.definition(), &self.annotations);
        let (rows, margin) = (picture.rows_as_shown(rules), picture.height.to_string().len());
        let layers: Vec<_> =
            (0..notes.layers()).map(|layer| notes.zone_rows(picture, layer)).collect();
        let widest = rows.iter().map(|row| row.width()).max().unwrap_or(0);
        let heads = self.column_labels(picture).into_iter();
        let mut lines: Vec<_> = heads.map(|head| format!("{:margin$}   {head}", "")).collect();
        for (at, row) in rows.iter().enumerate() {
            let index = if rules.layout == Layout::Fences {
                (at % 2 == 1).then_some(at / 2)
            } else {
                Some(at)
            };
            let number = index.map(|index| (index + 1).to_string()).unwrap_or_default();
            let zones = layers.iter().filter_map(|layer| Some(layer[index?].clone()));
            let clue = index.and_then(|index| notes.rows.get(index)?.as_deref()).map(written);
            let beside: String = zones.chain(clue).map(|text| format!("{BAR} {text}")).collect();
            lines.push(format!(
                "{number:>margin$}{BAR} {row}{}{beside}",
                " ".repeat(widest - row.width())
            ));
        }
        if !notes.cols.is_empty() {
            let clues =
                notes.cols.iter().map(|clue| clue.as_deref().map_or(NO_CLUE.to_owned(), written));
            lines.push(format!("Columns: {}", clues.collect::<Vec<_>>().join(", ")));
        }
        lines.extend(notes.zone_clues().iter().map(|clues| format!("Zones: {clues}")));
        lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
    }

    /// One line where the columns are wide enough, or else one for each digit.
    fn column_labels(&self, picture: &Picture) -> Vec<String> {
        let rules = self.rules.definition();
        let glyphs = picture.shown_glyphs(rules);
        let widest = glyphs.iter().flatten().map(|glyph| glyph.width()).fold(1, usize::max);
        let (pitch, indent) = match rules.layout {
            Layout::Chars => (widest, 1),
            Layout::Words => (widest + 1, widest),
            Layout::Fences => (widest.max(2) + 1, 2),
        };
        let digits = picture.width.to_string().len();
        let line = |label: &dyn Fn(usize) -> String| {
            let room = |col| if col == 1 { indent } else { pitch };
            (1..=picture.width).map(|col| format!("{:>1$}", label(col), room(col))).collect()
        };
        if digits < pitch {
            return vec![line(&|col| col.to_string())];
        }
        (0..digits)
            .map(|place| line(&|col| format!("{col:>digits$}")[place..=place].to_owned()))
            .collect()
    }

    /// The last board in a text, which has pictures or diagrams, and where it begins.
    pub(crate) fn read_board(&self, source: &Source) -> Result<(Picture, Place), Diagnostic> {
        let unlabelled = without_labels(source);
        let source = unlabelled.as_ref().unwrap_or(source);
        let reader = Reader::new(self.rules.definition(), source, Format::Text);
        let Some(entry) = entries(reader, 0, &|_| true)?.pop() else {
            return Err(Diagnostic::error(format!(
                "{} has no entries and no board",
                source.name()
            )));
        };
        entry.fault.map_or(Ok(()), Err)?;
        let (board, first_row) = (entry.start.read(reader, &entry.fold)?, entry.start.first_row());
        match fitted(&board, &self.start) {
            Ok(board) => Ok((board, source.place(first_row))),
            Err(difference) => {
                Err(reader
                    .error(first_row, format!("this board does not fit the level: {difference}")))
            }
        }
    }
}

/// Only the rows of the diagrams in a text, each on its own line still. `None` if there are none.
fn without_labels(source: &Source) -> Option<Source> {
    fn row(line: &str) -> Option<&str> {
        let (number, rest) = line.split_once(BAR)?;
        let is_label = number.trim().bytes().all(|sign| sign.is_ascii_digit());
        rest.split(BAR).next().filter(|_| is_label)
    }
    let has_numbers =
        source.text().lines().any(|line| line.trim_start().starts_with(&format!("1{BAR}")));
    let rows = source.text().lines().flat_map(|line| [row(line).unwrap_or_default(), "\n"]);
    has_numbers.then(|| Source::new(source.name(), &rows.collect::<String>()))
}
