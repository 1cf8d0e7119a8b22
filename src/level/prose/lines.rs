//! Tells picture rows from the text around them.
//!
//! One wrong character must never turn a row into anything else unannounced. So a line of strays is
//! text unless it may be a damaged row of a picture that it touches. Then it is called a row, and
//! fails when the picture is read; or, where text is likelier, it draws a warning.

use super::looks::{
    Look, before_remark, find_packed_rows, is_banner, is_lead_in, is_miscased, is_subheading,
    row_like_starts,
};
use super::makeup::{Makeup, joins_two_glyphs};
use super::numbering::{counting_lines, digits_are_text, take_row_numbers};
use super::page::{Page, Role};
use super::remarks;
use super::rulings::is_ruling;
use super::signs::{comment_blocks, key_and_value, zone_lines};
use crate::hash::Map;
use crate::level::reader::{Reader, Span, is_number};

#[derive(Clone, Copy, Debug)]
pub(in crate::level) struct Line<'a> {
    /// Of a row, only the cells.
    pub span: Span<'a>,
    pub role: Role,
}

/// The lines from byte `start` on, each with its role.
/// With them come the numbers that stood before rows, by the index of the line.
pub(in crate::level) fn read(
    reader: Reader<'_>,
    start: usize,
) -> (Vec<Line<'_>>, Map<usize, &str>) {
    let mut spans = reader.lines(start);
    let numbers = take_row_numbers(reader, &mut spans).into_iter().enumerate();
    let numbers = numbers.filter_map(|(at, number)| Some((at, number?))).collect();
    let mut page = first_look(reader, &spans);
    if digits_are_text(reader, &spans, &page.looks) {
        page = first_look(reader.ignoring_digits(), &spans);
    }
    let roles = roles(page);
    let lines = spans.into_iter().zip(roles).map(|(span, role)| {
        let cells = before_remark(reader, span.text).filter(|_| role == Role::Row);
        Line { span: span.part(cells.unwrap_or(span.text)), role }
    });
    (lines.collect(), numbers)
}

fn first_look<'a>(reader: Reader<'a>, lines: &'a [Span<'a>]) -> Page<'a> {
    let mut looks: Vec<_> = lines.iter().map(|line| Look::of(reader, line.text)).collect();
    comment_blocks(lines).into_iter().for_each(|block| looks[block].fill(Look::Note));
    for at in 0..lines.len() {
        let below = zone_lines(&lines[at..]).len();
        looks[at + 1..][..below].fill(Look::Note);
    }
    find_packed_rows(reader, lines, &mut looks);
    counting_lines(reader, lines, &looks).into_iter().for_each(|at| looks[at] = Look::Counting);
    Page::new(reader, lines, looks)
}

fn roles(mut page: Page) -> Vec<Role> {
    let mut stubs: Map<&str, usize> = Map::default();
    for (line, _) in page.lines.iter().zip(&page.looks).filter(|(_, look)| **look == Look::Stub) {
        *stubs.entry(line.text).or_default() += 1;
    }
    // A line that proves to be a row may show the next one to be, upwards or downwards.
    let down = 0..page.lines.len();
    for at in down.clone().chain(down.clone().rev()).chain(down) {
        let (line, touches) = (page.lines[at].text, || page.touches_row(at));
        page.roles[at] = match page.looks[at] {
            _ if page.roles[at] == Role::Row => continue,
            Look::Row | Look::Blank | Look::Directive | Look::Note | Look::Counting => continue,
            Look::Remark => remarks::role(&page, at),
            Look::Prose => prose(&page, at),
            Look::Label => label(&page, at),
            Look::Number => number(&page, at),
            Look::Ruling if !touches() => Role::Text,
            Look::Ruling if page.lines_up(at, line) => Role::Doubtful,
            Look::Ruling => Role::Blank,
            Look::Foreign | Look::Stub if !touches() => apart(&page, at),
            Look::Foreign => Role::Row,
            Look::Stub => stub(&page, at, stubs[line] > 1),
        };
    }
    page.roles
}

/// Prose is a row if it is one in the wrong letter case, or starts as the rows beside it do.
fn prose(page: &Page, at: usize) -> Role {
    let (reader, line) = (page.reader, page.lines[at].text);
    let fits = |text: &str| {
        page.lines_up(at, text) || !is_ruling(text) && page.folds(page.width(text.trim()), 4)
    };
    if is_miscased(reader, line) && fits(line) {
        return Role::Row;
    }
    let starts = row_like_starts(reader, line);
    let whole_row = starts.iter().find(|start| fits(start));
    let Some(&start) = whole_row.or(starts.last()) else { return Role::Text };
    let has_remark = |line| before_remark(reader, line).is_some();
    let is_one_cell = Makeup::of(reader, start).cells() == 1;
    if is_banner(line) && !page.is_between_rows(at) {
        Role::Text
    } else if whole_row.is_some() {
        if is_lead_in(start) && !has_remark(line) { Role::Doubtful } else { Role::Row }
    } else if !page.touches_row(at) {
        // Every row of a picture may have a remark.
        let is_row =
            has_remark(line) && !is_one_cell && page.beside(at, Role::Text).any(has_remark);
        if is_row { Role::Row } else { Role::Text }
    } else if is_lead_in(start) {
        let is_heading = page.below(at) == Role::Row && !(has_remark(line) && page.is_ragged());
        if is_heading { Role::Text } else { Role::Doubtful }
    } else {
        let is_slight = is_one_cell
            || is_ruling(start)
            || is_number(start)
            || start == "..."
            || is_subheading(line);
        if has_remark(line) || page.is_ragged() && !is_slight { Role::Row } else { Role::Doubtful }
    }
}

/// A label is judged as prose is, but is suspect if it is as wide as a row that it touches.
fn label(page: &Page, at: usize) -> Role {
    match prose(page, at) {
        Role::Text if !page.touches_row(at) => apart(page, at),
        Role::Text if page.lines_up(at, page.lines[at].text) => page.hedge(at),
        role => role,
    }
}

/// A stub may be a row of one cell with a slip, unless the rules or the file show otherwise.
fn stub(page: &Page, at: usize, recurs: bool) -> Role {
    let line = page.lines[at].text;
    let is_indent = line.trim().is_empty() && page.rows_beside(at).any(|row| row.starts_with(line));
    let may_lack_gap = joins_two_glyphs(page.reader, line.trim()) && page.touches_width(at, 2);
    if is_ruling(line) && (recurs || is_indent) {
        Role::Blank
    } else if page.is_ragged() {
        page.hedge(at)
    } else if page.touches_width(at, 1) || may_lack_gap || page.lines_up(at, line) {
        Role::Row
    } else if is_ruling(line) {
        Role::Blank
    } else {
        Role::Text
    }
}

/// Strays that touch no row are text, unless they stand where only a picture can.
fn apart(page: &Page, at: usize) -> Role {
    let (line, look) = (page.lines[at].text, page.looks[at]);
    let is_strays = |look: &&Look| matches!(look, Look::Foreign | Look::Label | Look::Stub);
    let next = page.looks.get(at + 1).filter(is_strays);
    let next = next.map(|_| page.lines[at + 1].text).filter(|next| !next.trim().is_empty());
    let is_under_key = at > 0
        && page.looks[at - 1] == Look::Prose
        && key_and_value(page.lines[at - 1].text).is_some();
    let is_among_lines =
        page.beside(at, Role::Row).count() == 2 && look != Look::Label && !is_ruling(line);
    if line.trim().is_empty() {
        Role::Blank
    } else if is_among_lines || page.is_awaited(at) && page.width(line.trim()) == 1 {
        Role::Row
    } else if page.above(at) == Role::Note || is_under_key && next.is_some() {
        Role::Note
    } else if next.is_some_and(|next| page.width(next) == page.width(line) || look == Look::Foreign)
    {
        // Several such lines together are a picture in the wrong glyphs.
        Role::Row
    } else {
        Role::Text
    }
}

/// A bare number among words is a size or a title, unless it may be `1 2` with a digit between.
fn number(page: &Page, at: usize) -> Role {
    let number = page.lines[at].text.trim();
    if page.touches_width(at, 2) && joins_two_glyphs(page.reader, number) {
        return Role::Row;
    }
    let may_be_row = if page.is_ragged() {
        page.touches_row(at) && !number.parse().is_ok_and(|size| page.touches_width(at, size))
    } else {
        number.len() > 1 && page.touches_width(at, 2)
    };
    if may_be_row && page.reader.is_glyph(number) { Role::Doubtful } else { Role::Text }
}
