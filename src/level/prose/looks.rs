//! What a line looks like by itself, whatever stands around it.

use super::bands::is_ruled_line;
use super::makeup::Makeup;
use super::rulings::is_ruling;
use super::signs::{Numeral, after_semicolon, key_and_value, named_title};
use crate::grid::MAX_SIDE;
use crate::level::format::Format;
use crate::level::reader::{Reader, Span, is_number, scalars, square_side};
use crate::rules::Layout;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Look {
    /// A Markdown fence counts as blank.
    Blank,
    Directive,
    Remark,
    /// Glyphs alone, or too many of them for anything else.
    Row,
    /// Words, or a `Key: value` line.
    Prose,
    /// Too short for prose, but mostly strays: `4x1 (02)`.
    Label,
    /// One stray repeated, or set in from the margin, as in a row drawn with the wrong glyph.
    Foreign,
    /// Several signs such as `=====`.
    Ruling,
    /// One stray or a numeral at the margin: `~`, `A`, `7.`, a tab.
    Stub,
    /// A bare number in `layout words`.
    Number,
    /// A number in a series that counts the levels. No line looks so by itself.
    Counting,
    /// Part of a `Comment:` block, or of the zones. No line looks so by itself.
    Note,
}

impl Look {
    pub fn of(reader: Reader, line: &str) -> Self {
        if let Some(rest) = after_semicolon(line) {
            return if rest.starts_with(';') { Self::Directive } else { Self::Remark };
        }
        if is_ruled_line(reader, line) {
            return Self::Blank;
        }
        let (text, makeup) = (line.trim(), Makeup::of(reader, line));
        let is_words = reader.layout() == Layout::Words;
        let starts_with = |fence: &str| text.starts_with(fence) && !reader.is_glyph(&fence[..1]);
        // `-=-=` is a ruling even where `-` is a glyph, but `*` is a piece in many puzzles.
        let draws =
            text.contains('*') && reader.is_glyph("*") || makeup.glyphs > 0 && makeup.strays < 2;
        if makeup.glyphs == 0 && text.is_empty() {
            let tabs = if is_words { 0 } else { line.matches('\t').count() };
            if makeup.strays + tabs == 1 { Self::Stub } else { Self::Blank }
        } else if (is_words && makeup.cells() == 0) || starts_with("```") || starts_with("~~~") {
            Self::Blank
        } else if is_words && is_number(line.trim_matches([' ', '\t'])) {
            Self::Number
        } else if makeup.is_all_glyphs() || is_row_with_remark(reader, line) {
            Self::Row
        } else if makeup.is_prose(reader) || is_keyed_note(reader, line) {
            Self::Prose
        } else if is_ruling(text) && text.chars().count() > 1 && !draws {
            Self::Ruling
        } else if is_label(reader, line, &makeup) {
            Self::Label
        } else if is_stub(reader, line, &makeup) {
            Self::Stub
        } else if makeup.glyphs == 0 {
            Self::Foreign
        } else {
            Self::Row
        }
    }
}

/// Marks lines such as `123405786` as rows. Among ordinary rows a long number may be a title, so
/// there it must be a whole board, of different glyphs, that stands apart.
pub(super) fn find_packed_rows(reader: Reader, lines: &[Span], looks: &mut [Look]) {
    let is_mixed = looks.contains(&Look::Row);
    for (at, line) in lines.iter().enumerate() {
        let cells = before_remark(reader, line.text).unwrap_or(line.text).trim();
        let is_board = || {
            let around = &looks[at.saturating_sub(1)..lines.len().min(at + 2)];
            reader.definition.levels.folded
                && square_side(cells.chars().count()) >= Some(3)
                && cells.char_indices().all(|(at, cell)| !cells[..at].contains(cell))
                && (reader.format == Format::Lines || !around.contains(&Look::Row))
        };
        let is_free = !matches!(looks[at], Look::Note | Look::Remark | Look::Ruling);
        if is_free && reader.is_packed(cells) && (!is_mixed || is_board()) {
            looks[at] = Look::Row;
        }
    }
}

/// The glyphs before a remark that starts with `;`, or with `#` where that is no glyph.
///
/// A remark has a word in it, so that no slip cuts a row short.
pub(super) fn before_remark<'a>(reader: Reader, line: &'a str) -> Option<&'a str> {
    let (at, _) = line.match_indices([';', '#']).find(|(_, sign)| !reader.is_glyph(sign))?;
    let (row, remark) = line.split_at(at);
    let is_set_off = if remark.starts_with('#') { row.ends_with([' ', '\t']) } else { true };
    let is_plain = is_set_off
        && !remark.starts_with(";;")
        && scalars(remark).any(|it| it.starts_with(char::is_alphanumeric) && !reader.is_glyph(it))
        && Makeup::of(reader, &remark[1..]).strays > 0
        && !Makeup::of(reader, line).is_one_slip_from_a_row(reader);
    let is_row = Makeup::of(reader, row).is_all_glyphs() || reader.is_packed(row);
    (is_plain && is_row).then(|| row.trim_end_matches([' ', '\t']))
}

/// Before a remark, one glyph or a [lead-in](is_lead_in) may be a title. Anything else is a row.
fn is_row_with_remark(reader: Reader, line: &str) -> bool {
    before_remark(reader, line)
        .is_some_and(|row| Makeup::of(reader, row).glyphs > 1 && !is_lead_in(row))
}

/// The starts of a line that are all glyphs and end with a word, shortest first.
pub(in crate::level) fn row_like_starts<'a>(reader: Reader, line: &'a str) -> Vec<&'a str> {
    let pairs = scalars(line).zip(line.char_indices().skip(1)).take(4 * MAX_SIDE);
    let ends = pairs.filter(|&(last, (at, next))| {
        let is_in_word = last.starts_with(char::is_alphanumeric) && next.is_alphanumeric();
        let goes_on = is_in_word || reader.is_glyph(&line[at..at + next.len_utf8()]);
        !last.trim().is_empty() && (next.is_whitespace() || !goes_on)
    });
    let starts = ends.map(|(_, (at, _))| &line[..at]);
    starts.take_while(|start| Makeup::of(reader, start).is_all_glyphs()).collect()
}

/// Whether titles often start so: with `##`, a small number or a word in capitals.
pub(in crate::level) fn is_lead_in(start: &str) -> bool {
    let repeats = start.char_indices().filter(|&(at, letter)| start[..at].contains(letter)).count();
    let is_word = start.chars().all(|c| c.is_ascii_uppercase() || c == ' ')
        && start.contains(['A', 'E', 'I', 'O', 'U'])
        && repeats <= 1;
    let number = start.strip_suffix('.').unwrap_or(start);
    matches!(start, "#" | "##" | "###") || is_word || (is_number(number) && number.len() <= 2)
}

/// Whether a line is a Markdown heading too deep to be a [lead-in](is_lead_in): `#### Four`.
pub(in crate::level) fn is_subheading(line: &str) -> bool {
    line.strip_prefix("#### ").is_some_and(|words| words.starts_with(char::is_uppercase))
}

/// Whether a line ends with the sign that it starts with, as `*** Ice ***` does.
pub(in crate::level) fn is_banner(line: &str) -> bool {
    let first = line.trim_start().chars().next();
    first.is_some_and(|sign| !sign.is_alphanumeric() && line.ends_with(sign))
}

/// Whether a line would be all glyphs in the other letter case, and is not written as words are.
pub(super) fn is_miscased(reader: Reader, line: &str) -> bool {
    let word = line.trim();
    let is_capitalised = word.starts_with(char::is_uppercase)
        && word.chars().skip(1).all(|c| !c.is_uppercase())
        && word.chars().all(char::is_alphabetic);
    reader.layout() == Layout::Chars
        && !is_capitalised
        && !is_number(word)
        && scalars(word).all(|cell| cell != " " && reader.in_other_case(cell).is_some())
}

/// `ID: 7` and `Title: *** 1 ***` have few letters, but no slip makes them of a row.
fn is_keyed_note(reader: Reader, line: &str) -> bool {
    key_and_value(line).is_some_and(|(key, value)| {
        let labels_a_row = !value.is_empty() && Makeup::of(reader, value).strays == 0;
        line.trim_start().starts_with(key)
            && Makeup::of(reader, key).stray_letters() >= 2
            && (!labels_a_row || named_title(line).is_some())
            && !Makeup::of(reader, line).is_one_slip_from_a_row(reader)
    })
}

fn is_label(reader: Reader, line: &str, makeup: &Makeup) -> bool {
    let text = line.trim();
    let mut strays = scalars(text).filter(|cell| *cell != " " && !reader.is_glyph(cell));
    let is_varied = strays.next().is_some_and(|first| strays.any(|other| other != first));
    let mut ends = scalars(text).take(1).chain(scalars(text).last());
    let is_drawn = ends.all(|cell| reader.is_glyph(cell)) || is_miscased(reader, text);
    let is_written = is_varied && !is_drawn || text.starts_with(|c| matches!(c, '1'..='9'));
    makeup.strays >= 2
        && (makeup.strays > makeup.glyphs && is_written
            || is_date(text)
            || is_heading(reader, line))
}

fn is_stub(reader: Reader, line: &str, makeup: &Makeup) -> bool {
    let has_no_digit_glyph = |cell: &str| !(is_number(cell) && reader.is_glyph(cell));
    let is_numeral = Numeral::parse(line).is_some() && scalars(line).all(has_no_digit_glyph);
    let is_at_margin = reader.layout() == Layout::Words || !line.starts_with(' ');
    is_at_margin && (makeup.cells() == 1 || is_numeral)
}

/// A date in figures, under rules that have its `-`, `.` or `/` as a glyph.
fn is_date(line: &str) -> bool {
    let parts = line.trim().split(['-', '.', '/']).take(4);
    let lengths: Option<Vec<usize>> =
        parts.map(|part| is_number(part).then_some(part.len())).collect();
    matches!(lengths.as_deref(), Some([4, 2, 2] | [1 | 2, 1 | 2, 4]))
}

/// `## Two` or `*** Two ***`, under rules that have those signs as glyphs.
fn is_heading(reader: Reader, line: &str) -> bool {
    let is_ornament = |c: char| "#*-".contains(c);
    let text = line.trim_start_matches(is_ornament);
    let wording = Makeup::of(reader, text.trim_end_matches(is_ornament));
    line.starts_with(is_ornament)
        && text.starts_with(' ')
        && wording.glyphs == 0
        && wording.strays >= 2
}
