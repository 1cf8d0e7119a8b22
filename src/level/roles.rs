//! Tells picture rows from the text around them.
//!
//! One wrong character must never turn a row into anything else. So whatever might be a mistyped
//! row is called a row, and fails when its picture is read.

use super::cells::square_side;
use super::census::{Census, joins_two_glyphs, words};
use super::numbering::counting_lines;
use super::reader::{Reader, Span, is_number, scalars};
use super::titles::{comment_blocks, key_and_value, named_title, wording};
use crate::rules::Layout;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// A Markdown fence counts as blank.
    Blank,
    Remark,
    Directive,
    Prose,
    /// Text that is never a title: a `Comment:` block, or the moves under `Solution:`.
    Note,
    /// Taken as text, but so like a row that the picture it touches gets a warning.
    Doubtful,
    Row,
    /// Undecided: a line of strays alone.
    Glyphless,
    /// Undecided: a bare number in `layout words`.
    Number,
    /// Undecided: a line that looks blank, but holds one tab or special space.
    Invisible,
}

/// Whether rows that touch are one picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grouping {
    Pictures,
    Lines,
}

/// The role of each line. None is left undecided.
pub(super) fn roles(reader: Reader, lines: &[Span], grouping: Grouping) -> Vec<Role> {
    let roles = lines.iter().map(|line| role_alone(reader, line.text)).collect();
    let mut page = Page { reader, lines, roles, grouping };
    for block in comment_blocks(lines) {
        page.roles[block].fill(Role::Note);
    }
    for at in counting_lines(reader, lines, &page.roles) {
        page.roles[at] = Role::Prose;
    }
    let forwards = 0..lines.len();
    page.settle(Role::Prose, forwards.clone().chain(forwards.clone().rev()), Page::prose);
    page.settle(Role::Number, forwards.clone(), Page::number);
    page.settle(Role::Invisible, forwards.clone(), Page::invisible);
    page.settle(Role::Glyphless, forwards.clone(), Page::glyphless);
    page.settle(Role::Remark, forwards, Page::remark);
    page.roles
}

/// What follows the `;` that starts a remark.
pub(super) fn after_semicolon(line: &str) -> Option<&str> {
    line.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}').strip_prefix(';')
}

fn role_alone(reader: Reader, line: &str) -> Role {
    if let Some(rest) = after_semicolon(line) {
        return if rest.starts_with(';') { Role::Directive } else { Role::Remark };
    }
    let census = Census::of(reader, line);
    let starts_with =
        |fence: &str| line.trim_start().starts_with(fence) && !reader.is_glyph(&fence[..1]);
    let is_ruling = reader.layout() == Layout::Fences && line.contains('-');
    if census.glyphs == 0 && line.trim().is_empty() {
        if census.strays == 1 { Role::Invisible } else { Role::Blank }
    } else if (census.cells() == 0 && !is_ruling) || starts_with("```") || starts_with("~~~") {
        Role::Blank
    } else if reader.layout() == Layout::Words && is_number(line.trim_matches([' ', '\t'])) {
        Role::Number
    } else if census.strays == 0 && census.glyphs > 0 {
        Role::Row
    } else if census.is_prose(reader) || is_keyed_note(reader, line) {
        Role::Prose
    } else if census.glyphs == 0 || is_heading(reader, line) || (census.strays > 1 && is_date(line))
    {
        Role::Glyphless
    } else {
        Role::Row
    }
}

/// `ID: 7` and `Title: *** 1 ***` have few letters, but no slip makes them of a row.
fn is_keyed_note(reader: Reader, line: &str) -> bool {
    key_and_value(line).is_some_and(|(key, value)| {
        let labels_a_row = !value.is_empty() && Census::of(reader, value).strays == 0;
        line.trim_start().starts_with(key)
            && Census::of(reader, key).stray_letters() >= 2
            && (!labels_a_row || named_title(line).is_some())
            && !Census::of(reader, line).is_one_slip_from_a_row(reader)
    })
}

/// A date in figures, under rules that have its `-`, `.` or `/` as a glyph.
fn is_date(line: &str) -> bool {
    let parts = line.trim().split(['-', '.', '/']).take(4);
    let lengths: Option<Vec<usize>> =
        parts.map(|part| is_number(part).then_some(part.len())).collect();
    matches!(lengths.as_deref(), Some([4, 2, 2] | [1 | 2, 1 | 2, 4]))
}

/// A short Markdown heading, under rules that have `#` as a glyph.
fn is_heading(reader: Reader, line: &str) -> bool {
    let text = Census::of(reader, wording(line));
    line.starts_with('#')
        && line.trim_start_matches('#').starts_with(' ')
        && text.glyphs == 0
        && text.strays >= 2
}

struct Page<'a> {
    reader: Reader<'a>,
    lines: &'a [Span<'a>],
    roles: Vec<Role>,
    grouping: Grouping,
}

impl Page<'_> {
    /// Decides afresh each line that has this role.
    fn settle(
        &mut self,
        role: Role,
        order: impl Iterator<Item = usize>,
        decide: fn(&Self, usize) -> Role,
    ) {
        for at in order {
            if self.roles[at] == role {
                self.roles[at] = decide(self, at);
            }
        }
    }

    fn above(&self, at: usize) -> Role {
        at.checked_sub(1).map_or(Role::Blank, |above| self.roles[above])
    }

    fn below(&self, at: usize) -> Role {
        self.roles.get(at + 1).copied().unwrap_or(Role::Blank)
    }

    /// The lines directly above and below that have this role.
    fn beside(&self, at: usize, role: Role) -> impl Iterator<Item = &str> {
        let sides = at.checked_sub(1).into_iter().chain([at + 1]);
        sides
            .filter(move |&side| self.roles.get(side) == Some(&role))
            .map(|side| self.lines[side].text)
    }

    /// The rows that this line would share a picture with.
    fn rows_beside(&self, at: usize) -> impl Iterator<Item = &str> {
        self.beside(at, Role::Row).filter(|_| self.grouping == Grouping::Pictures)
    }

    fn touches_row(&self, at: usize) -> bool {
        self.rows_beside(at).next().is_some()
    }

    fn cells(&self, text: &str) -> usize {
        Census::of(self.reader, text).cells()
    }

    /// Whether the line is all that stands where a directive wants its picture.
    fn is_awaited(&self, at: usize) -> bool {
        self.above(at) == Role::Directive && matches!(self.below(at), Role::Blank | Role::Directive)
    }

    /// A row typed in the wrong letter case is not prose.
    fn prose(&self, at: usize) -> Role {
        const LONGER_THAN_WORDS: usize = 16;
        let (reader, word) = (self.reader, self.lines[at].text.trim_start());
        let is_capitalised = word.starts_with(char::is_uppercase)
            && word.chars().skip(1).all(|c| !c.is_uppercase())
            && word.chars().all(char::is_alphabetic);
        let width = word.chars().count();
        let fits = self.rows_beside(at).any(|row| row.trim_start().chars().count() == width)
            || (reader.definition.levels.folded
                && width >= LONGER_THAN_WORDS
                && square_side(width).is_some())
            || (self.grouping == Grouping::Lines
                && self.beside(at, Role::Row).any(|row| row.len() == word.len()));
        let is_miscased = reader.layout() == Layout::Chars
            && fits
            && !is_capitalised
            && !is_number(word)
            && scalars(word).all(|cell| cell != " " && reader.in_other_case(cell).is_some());
        if is_miscased { Role::Row } else { Role::Prose }
    }

    /// A bare number among words is a size or a title, unless it may be `1 2` with a digit between.
    fn number(&self, at: usize) -> Role {
        let number = self.lines[at].text.trim();
        let touches_width = |width| self.rows_beside(at).any(|row| self.cells(row) == width);
        if touches_width(2) && joins_two_glyphs(self.reader, number) {
            return Role::Row;
        }
        let may_be_row = if self.reader.definition.levels.rectangular {
            number.len() > 1 && touches_width(2)
        } else {
            self.touches_row(at) && !number.parse().is_ok_and(touches_width)
        };
        if may_be_row && self.reader.is_glyph(number) { Role::Doubtful } else { Role::Prose }
    }

    fn invisible(&self, at: usize) -> Role {
        let is_rectangular = self.reader.definition.levels.rectangular;
        let width = self.lines[at].text.chars().count();
        let could_join = |row: &str| !is_rectangular || row.chars().count() <= width;
        if self.rows_beside(at).any(could_join) { Role::Row } else { Role::Blank }
    }

    fn glyphless(&self, at: usize) -> Role {
        let is_keyed = |line| key_and_value(line).is_some();
        let continues_note = self.above(at) == Role::Note
            || (self.above(at) == Role::Prose && is_keyed(self.lines[at - 1].text));
        let is_lone_cell = self.is_awaited(at) && self.cells(self.lines[at].text) == 1;
        let is_among_lines =
            self.grouping == Grouping::Lines && self.beside(at, Role::Row).count() == 2;
        if self.touches_row(at) || is_lone_cell || is_among_lines {
            Role::Row
        } else if continues_note && self.below(at) == Role::Glyphless
            || self.above(at) == Role::Note
        {
            Role::Note
        } else if self.below(at) == Role::Glyphless {
            // Several such lines together are a picture in the wrong glyphs.
            Role::Row
        } else {
            Role::Prose
        }
    }

    /// How many glyphs follow the `;`, if nothing else does.
    fn glyphs_in_remark(&self, line: &str) -> Option<usize> {
        let census = Census::of(self.reader, after_semicolon(line)?);
        (census.strays == 0).then_some(census.glyphs)
    }

    /// A `;` typed over the first cell of a row does not make a remark.
    fn remark(&self, at: usize) -> Role {
        let Some(glyphs) = self.glyphs_in_remark(self.lines[at].text) else {
            return if self.is_clipped_row(at) { Role::Row } else { Role::Remark };
        };
        let is_words = self.reader.layout() == Layout::Words;
        let joins_row = self.rows_beside(at).any(|row| !is_words || self.cells(row) <= glyphs + 1);
        if self.has_twin(at) {
            Role::Remark
        } else if !joins_row && self.is_one_line_picture(at, glyphs) {
            Role::Row
        } else if !joins_row {
            // Where rows may differ in length, this could still be a short one.
            match self.rows_beside(at).count() {
                _ if self.reader.definition.levels.rectangular => Role::Remark,
                0 => Role::Remark,
                1 => Role::Doubtful,
                _ => Role::Row,
            }
        } else if self.lines[at].text == ";" && self.beside(at, Role::Remark).next().is_some() {
            Role::Doubtful
        } else {
            Role::Row
        }
    }

    /// Whether the `;` took the place of the first character of a longer glyph.
    fn is_clipped_row(&self, at: usize) -> bool {
        let rest = after_semicolon(self.lines[at].text).unwrap_or_default();
        let tail = words(rest).next().filter(|tail| rest.starts_with(tail));
        let is_clipped =
            |glyph: &str| Some(glyph.chars().skip(1).collect::<String>().as_str()) == tail;
        let census = Census::of(self.reader, rest);
        self.reader.layout() != Layout::Chars
            && census.strays == 1
            && (census.glyphs > 0 || self.touches_row(at))
            && self.reader.glyphs().any(is_clipped)
    }

    /// Whether the same line stands near by among the same remarks, as in a banner.
    fn has_twin(&self, at: usize) -> bool {
        const REACH: usize = 16;
        let finds_twin = |lines: &mut dyn Iterator<Item = &Span>| {
            let mut remarks =
                lines.take(REACH).take_while(|line| after_semicolon(line.text).is_some());
            remarks.any(|line| line.text == self.lines[at].text)
        };
        finds_twin(&mut self.lines[..at].iter().rev())
            || finds_twin(&mut self.lines[at + 1..].iter())
    }

    /// Whether a remark of glyphs that touches no row is likely to be a whole picture.
    fn is_one_line_picture(&self, at: usize, glyphs: usize) -> bool {
        const RULING: usize = 10;
        let rest = after_semicolon(self.lines[at].text).unwrap_or_default();
        let mut remarks = self.beside(at, Role::Remark).peekable();
        let is_ruling = remarks.peek().is_some()
            && glyphs >= RULING
            && rest.trim_start().trim_start_matches(['-', '_', '=', '#']).is_empty();
        let is_commented_out = remarks.any(|line| self.glyphs_in_remark(line) >= Some(2));
        let lacks_one_cell =
            self.reader.definition.levels.folded && square_side(glyphs + 1).is_some();
        let is_picture = (glyphs >= 2 && (!rest.starts_with(' ') || lacks_one_cell))
            || (glyphs >= 1 && self.is_awaited(at));
        is_picture && !is_ruling && !is_commented_out
    }
}
