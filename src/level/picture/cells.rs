//! From rows of glyphs to a picture, for every layout but `fences`.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use super::Picture;
use crate::grid::MAX_SIDE;
use crate::level::format::Format;
use crate::level::reader::{Reader, Span, quoted, square_side, words};
use crate::rules::{Layout, Meaning, Tile};
use crate::source::Diagnostic;
use crate::wording::{counted, nearest};

/// More characters than any picture needs, even an indented hex board. Reading stops there.
pub(in crate::level) const MAX_TOKENS: usize = 4 * MAX_SIDE * MAX_SIDE;

/// What is drawn at one position.
#[derive(Clone, Debug)]
pub(in crate::level) struct Token<'a> {
    pub glyph: Cow<'a, str>,
    pub bytes: Range<usize>,
}

impl Token<'_> {
    fn is_space(&self) -> bool {
        self.glyph == " "
    }
}

impl<'a> From<Span<'a>> for Token<'a> {
    fn from(span: Span<'a>) -> Self {
        Self { glyph: Cow::Borrowed(span.text), bytes: span.bytes() }
    }
}

#[derive(Clone, Debug)]
pub(in crate::level) struct Row<'a> {
    pub tokens: Vec<Token<'a>>,
    pub bytes: Range<usize>,
}

impl<'a> Row<'a> {
    /// A row that lies where its tokens do, or at `line` if it has none.
    pub fn new(tokens: Vec<Token<'a>>, line: &Range<usize>) -> Self {
        let ends = tokens.first().zip(tokens.last());
        let bytes = ends.map_or(line.clone(), |(first, last)| first.bytes.start..last.bytes.end);
        Self { tokens, bytes }
    }
}

/// How a picture of one line is cut into rows.
#[derive(Clone, Debug, Default)]
pub(in crate::level) enum Fold {
    #[default]
    AsRulesSay,
    Every(usize),
    /// A shape, whose size has nothing to do with the board.
    Never,
    /// The `;; default width` in force could not be read.
    Broken(Diagnostic),
}

/// The rows of typed lines.
pub(in crate::level) fn split<'a>(
    reader: Reader<'a>,
    lines: &[Range<usize>],
) -> Result<Vec<Row<'a>>, Diagnostic> {
    let (mut rows, mut room) = (Vec::new(), MAX_TOKENS);
    let is_packed = lines.iter().all(|line| reader.is_packed(reader.span(line).text));
    for bytes in lines.iter().take(MAX_SIDE + 1) {
        let line = reader.span(bytes).without_trailing_spaces();
        let tokens: Vec<Token> = match reader.layout() {
            _ if is_packed => {
                line.part(line.text.trim()).scalars().take(room).map(Token::from).collect()
            }
            Layout::Words => {
                words(line.text).take(room).map(|word| line.part(word).into()).collect()
            }
            _ => line.scalars().take(room).map(Token::from).collect(),
        };
        room -= tokens.len();
        if room == 0 {
            return Err(too_large(reader, bytes.clone(), "cells"));
        }
        if reader.layout() == Layout::Words && !tokens.is_empty() {
            let gap = |a: &Token, b: &Token| reader.span(&(a.bytes.end..b.bytes.start)).text;
            let parts = tokens.chunk_by(|a, b| !ends_row(gap(a, b)));
            rows.extend(parts.map(|part| Row::new(part.to_vec(), bytes)));
        } else {
            rows.push(Row::new(tokens, bytes));
        }
    }
    Ok(rows)
}

/// Whether what lies between two words holds `], [`, however it is spaced.
fn ends_row(gap: &str) -> bool {
    gap.contains(']') && gap.replace([' ', '\t'], "").contains("],[")
}

pub(in crate::level) fn read(
    reader: Reader,
    mut rows: Vec<Row>,
    fold: &Fold,
) -> Result<Picture, Diagnostic> {
    rows.iter_mut().for_each(|row| row.tokens.retain(|token| !reader.is_divider(&token.glyph)));
    trim(&mut rows);
    close_up(reader, &mut rows);
    // A stray comes first, since it is the likeliest cause of any other fault.
    for row in &rows {
        let mut drawn = row.tokens.iter().filter(|token| !token.is_space());
        if let Some(stray) = drawn.find(|token| !reader.is_glyph(&token.glyph)) {
            return Err(not_a_glyph(reader, stray));
        }
    }
    if let [line] = rows.as_slice()
        && let Some(folded) = folded(reader, line, fold)?
    {
        rows = folded;
    }
    check_size(reader, &rows)?;
    if reader.is_hex() {
        check_stagger(reader, &rows)?;
    }
    if reader.definition.levels.rectangular {
        check_rectangular(reader, &rows)?;
    }
    let width = rows.iter().map(|row| row.tokens.len()).max().unwrap_or(0);
    let mut tiles = Vec::with_capacity(width * rows.len());
    for row in &rows {
        tiles.extend((0..width).map(|at| tile(reader, row.tokens.get(at)?)));
    }
    Ok(Picture { width, height: rows.len(), tiles, fences: Vec::new() })
}

fn tile(reader: Reader, token: &Token) -> Option<Tile> {
    match reader.meaning(&token.glyph)? {
        Meaning::Cell(tile) if !(reader.is_hex() && token.is_space()) => Some(tile),
        _ => None,
    }
}

/// Drops trailing spaces and the common indent.
fn trim(rows: &mut [Row]) {
    let indents = rows.iter().filter_map(|row| row.tokens.iter().position(|at| !at.is_space()));
    let indent = indents.min().unwrap_or(0);
    for row in rows {
        let end = row.tokens.iter().rposition(|token| !token.is_space()).map_or(0, |last| last + 1);
        row.tokens.truncate(end);
        row.tokens.drain(..indent.min(end));
    }
}

/// Under `levels spaced`, drops every second column if those hold nothing but gaps.
fn close_up(reader: Reader, rows: &mut [Row]) {
    let is_gap = |token: &Token| matches!(&*token.glyph, " " | "\t" | ",");
    let gaps = || rows.iter().flat_map(|row| row.tokens.iter().skip(1).step_by(2));
    // One gap alone may be a slip.
    let is_spaced = reader.definition.levels.spaced
        && !reader.is_hex()
        && gaps().nth(1).is_some()
        && gaps().all(|token| is_gap(token) && !reader.is_glyph(&token.glyph));
    for row in rows.iter_mut().filter(|_| is_spaced) {
        row.tokens = row.tokens.drain(..).step_by(2).collect();
    }
}

/// The rows of a one-line picture, if it is to be folded.
fn folded<'a>(
    reader: Reader,
    line: &Row<'a>,
    fold: &Fold,
) -> Result<Option<Vec<Row<'a>>>, Diagnostic> {
    let glyphs = || line.tokens.iter().filter(|token| !(reader.is_hex() && token.is_space()));
    let width = match fold {
        Fold::Every(width) => Some(*width),
        Fold::Broken(fault) => return Err(fault.clone()),
        Fold::AsRulesSay if reader.definition.levels.folded => square_side(glyphs().count()),
        Fold::AsRulesSay | Fold::Never => None,
    };
    let Some(width) = width else { return Ok(None) };
    let glyphs: Vec<Token> = glyphs().cloned().collect();
    let row = |(index, part): (usize, &[Token<'a>])| {
        let tokens = if reader.is_hex() { staggered(part, index) } else { part.to_vec() };
        Row::new(tokens, &line.bytes)
    };
    Ok(Some(glyphs.chunks(width).enumerate().map(row).collect()))
}

/// A row of a folded hex board: every second row starts one column further right.
fn staggered<'a>(glyphs: &[Token<'a>], index: usize) -> Vec<Token<'a>> {
    let spaced = |glyph: &Token<'a>| [Token { glyph: " ".into(), ..glyph.clone() }, glyph.clone()];
    glyphs.iter().flat_map(spaced).skip(1 - index % 2).collect()
}

pub(super) fn too_large(reader: Reader, bytes: Range<usize>, what: &str) -> Diagnostic {
    reader
        .error(bytes, format!("this picture has too many {what}"))
        .with_help(format!("a board has at most {MAX_SIDE} rows of {MAX_SIDE} cells"))
}

fn check_size(reader: Reader, rows: &[Row]) -> Result<(), Diagnostic> {
    let columns = if reader.is_hex() { 2 * MAX_SIDE } else { MAX_SIDE };
    if let Some(beyond) = rows.iter().find_map(|row| row.tokens.get(columns)) {
        return Err(too_large(reader, beyond.bytes.clone(), "columns"));
    }
    let Some(beyond) = rows.get(MAX_SIDE) else { return Ok(()) };
    let fault = too_large(reader, beyond.bytes.clone(), "rows");
    Err(match reader.format {
        Format::Text if reader.definition.levels.folded => {
            fault.with_note("if each line is a level of its own, use `--format lines`")
        }
        _ => fault,
    })
}

/// The value that occurs most often; of several, the earliest.
fn commonest(values: impl Iterator<Item = usize>) -> usize {
    let mut tally: Vec<(usize, usize)> = Vec::new();
    for value in values {
        match tally.iter_mut().find(|(seen, _)| *seen == value) {
            Some((_, count)) => *count += 1,
            None => tally.push((value, 1)),
        }
    }
    tally.into_iter().min_by_key(|&(_, count)| Reverse(count)).map_or(0, |(value, _)| value)
}

fn check_stagger(reader: Reader, rows: &[Row]) -> Result<(), Diagnostic> {
    let parities = rows.iter().enumerate().flat_map(|(down, row)| {
        let cells = row.tokens.iter().enumerate().filter(|(_, at)| tile(reader, at).is_some());
        cells.map(move |(across, token)| ((down + across) % 2, token))
    });
    let usual = commonest(parities.clone().map(|(parity, _)| parity));
    let Some((_, odd)) = parities.into_iter().find(|&(parity, _)| parity != usual) else {
        return Ok(());
    };
    Err(reader
        .error(odd.bytes.clone(), "this cell is one column out of step with the hex grid")
        .with_help("put a space between the cells of a row, and shift each row by one column"))
}

fn check_rectangular(reader: Reader, rows: &[Row]) -> Result<(), Diagnostic> {
    let length = |row: &Row| {
        row.tokens.iter().filter(|token| !(reader.is_hex() && token.is_space())).count()
    };
    let usual = commonest(rows.iter().map(length));
    let Some(odd) = rows.iter().find(|row| length(row) != usual) else { return Ok(()) };
    let agreeing = rows.iter().filter(|row| length(row) == usual).count();
    let others = match (agreeing, rows.len() - agreeing) {
        (1, _) => "the first has",
        (_, 1) => "the others have",
        _ => "others have",
    };
    let cause = format!("this row has {}, but {others} {usual}", counted(length(odd), "cell"));
    Err(reader.error(odd.bytes.clone(), cause).with_help("these rules need rows of equal length"))
}

/// The error for something undeclared where a glyph should be.
pub(in crate::level) fn not_a_glyph(reader: Reader, stray: &Token) -> Diagnostic {
    let error = |cause: String| reader.error(stray.bytes.clone(), cause);
    if let Some(name) = stray.glyph.chars().find_map(invisible) {
        return error(format!("{name} is not a glyph"))
            .with_help("remove it, or type ordinary spaces in its place");
    }
    let before = reader.source.text()[..stray.bytes.start].trim_end_matches([' ', '\t']);
    if stray.glyph.starts_with(';') && (before.is_empty() || before.ends_with('\n')) {
        return error("';' stands before what looks like a picture row".to_owned())
            .with_help("if this is a row, mend the ';'; if it is a remark, put a word in it");
    }
    let is_word = stray.glyph.chars().count() > 2 && stray.glyph.contains(char::is_alphabetic);
    let near = || nearest(&stray.glyph, reader.glyphs()).filter(|_| is_word).map(str::to_owned);
    let help = match reader.in_other_case(&stray.glyph).or_else(near) {
        Some(meant) => format!("did you mean {}?", quoted(&meant)),
        None if matches!(reader.format, Format::Slc | Format::Rush) => known_glyphs(reader),
        None => format!("{}; a title or note can start with ';'", known_glyphs(reader)),
    };
    error(format!("{} is not a glyph", quoted(&stray.glyph))).with_help(help)
}

/// What to call a character that cannot be seen.
fn invisible(character: char) -> Option<String> {
    let name = match character {
        ' ' => return None,
        '\t' => return Some("a tab".to_owned()),
        '\u{a0}' | '\u{202f}' => "a non-breaking space",
        '\u{feff}' => "a byte order mark",
        '\0' => "a zero byte, as in UTF-16 without a byte order mark",
        char::REPLACEMENT_CHARACTER => "a byte that is not UTF-8",
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0f}' => "an invisible character",
        _ if character.is_whitespace() => "a special space",
        _ if character.is_control() => "a control character",
        _ => return None,
    };
    Some(format!("U+{:04X} ({name})", u32::from(character)))
}

fn known_glyphs(reader: Reader) -> String {
    const LISTED: usize = 12;
    let mut glyphs: Vec<&str> = reader.glyphs().collect();
    glyphs.sort_unstable_by_key(|glyph| (glyph.len(), *glyph));
    let listed: Vec<String> = glyphs.iter().take(LISTED).map(|glyph| quoted(glyph)).collect();
    match glyphs.len().saturating_sub(LISTED) {
        _ if glyphs.is_empty() => "the rules declare no glyphs".to_owned(),
        0 => format!("the glyphs are {}", listed.join(" ")),
        more => format!("the glyphs are {} and {more} more", listed.join(" ")),
    }
}
