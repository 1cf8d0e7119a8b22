//! The text of a picture, before it is read.

use std::borrow::Cow;
use std::ops::Range;

use super::cells::{self, Fold, MAX_TOKENS, Row, Token};
use super::{Picture, fences, run_length};
use crate::grid::MAX_SIDE;
use crate::level::reader::{Reader, Span, scalars};
use crate::rules::Layout;
use crate::source::Diagnostic;

/// Where the text of a picture lies.
#[derive(Clone, Debug)]
pub(in crate::level) enum Drawing {
    /// Lines in the layout of the rules.
    Typed(Vec<Range<usize>>),
    /// Lines of a SOK file.
    RunLength(Vec<Range<usize>>),
    /// The rows of an SLC file.
    Xml(Vec<XmlRow>),
    /// Empty cells, of which a file gives only the number.
    Blank { height: usize, width: usize, first: Range<usize> },
}

#[derive(Clone, Debug)]
pub(in crate::level) struct XmlRow {
    /// With entities replaced, so it may differ from the text at `bytes`.
    pub text: String,
    pub bytes: Range<usize>,
}

impl Default for Drawing {
    fn default() -> Self {
        Self::Typed(Vec::new())
    }
}

impl Drawing {
    pub fn first_row(&self) -> Range<usize> {
        match self {
            Self::Typed(lines) | Self::RunLength(lines) => lines.first().cloned(),
            Self::Xml(rows) => rows.first().map(|row| row.bytes.clone()),
            Self::Blank { first, .. } => Some(first.clone()),
        }
        .unwrap_or_default()
    }

    /// All of the text, where it is lines of the file.
    pub fn typed_bytes(&self) -> Range<usize> {
        match self {
            Self::Typed(lines) | Self::RunLength(lines) => {
                lines.first().zip(lines.last()).map_or(0..0, |(first, last)| first.start..last.end)
            }
            Self::Xml(_) | Self::Blank { .. } => 0..0,
        }
    }

    pub fn read(&self, reader: Reader, fold: &Fold) -> Result<Picture, Diagnostic> {
        let picture = match self {
            Self::Typed(lines) => match (reader.layout(), without_shared_tabs(reader, lines)) {
                (Layout::Fences, lines) => fences::read(reader, &lines),
                (_, lines) => cells::read(reader, cells::split(reader, &lines)?, fold),
            },
            Self::RunLength(lines) => {
                let rows = run_length::expand(reader, &without_shared_tabs(reader, lines))?;
                cells::read(reader, rows, fold)
            }
            Self::Xml(rows) => cells::read(reader, xml_rows(reader, rows), fold),
            &Self::Blank { height, width, .. } => {
                let tiles = vec![Some(<_>::default()); height * width];
                Ok(Picture { width, height, tiles, fences: Vec::new() })
            }
        }?;
        if picture.cells().next().is_none() {
            let fault = reader.error(self.first_row(), "this picture has no cell");
            return Err(fault.with_help("draw at least one cell that is not void"));
        }
        Ok(picture)
    }
}

/// The lines, less any tabs that all of them start or end with.
fn without_shared_tabs(reader: Reader, lines: &[Range<usize>]) -> Vec<Range<usize>> {
    let texts = || lines.iter().map(|line| reader.span(line).text);
    let Some(first) = texts().next() else { return Vec::new() };
    let indent = &first[..first.len() - first.trim_start_matches([' ', '\t']).len()];
    let shared = |text: &str| indent.bytes().zip(text.bytes()).take_while(|(a, b)| a == b).count();
    let indent =
        indent[..texts().map(shared).min().unwrap_or(0)].rfind('\t').map_or(0, |at| at + 1);
    let all_end_in_tabs = texts().all(|text| text.ends_with('\t'));
    // A file's only tab may have been typed over a cell.
    if indent == 0 && !all_end_in_tabs || reader.source.text().matches('\t').nth(1).is_none() {
        return lines.to_vec();
    }
    let trim = |line| {
        let line = reader.span(line);
        let text = &line.text[indent..];
        line.part(if all_end_in_tabs { text.trim_end_matches([' ', '\t']) } else { text }).bytes()
    };
    lines.iter().map(trim).collect()
}

fn xml_rows<'a>(reader: Reader, rows: &'a [XmlRow]) -> Vec<Row<'a>> {
    let row = |row: &'a XmlRow| {
        let is_verbatim = reader.source.text().get(row.bytes.clone()) == Some(&row.text);
        let span = Span { text: &row.text, start: row.bytes.start };
        let token = |glyph| Token {
            glyph: Cow::Borrowed(run_length::standard(glyph)),
            bytes: if is_verbatim { span.part(glyph).bytes() } else { row.bytes.clone() },
        };
        Row::new(scalars(&row.text).take(MAX_TOKENS).map(token).collect(), &row.bytes)
    };
    rows.iter().take(MAX_SIDE + 1).map(row).collect()
}
