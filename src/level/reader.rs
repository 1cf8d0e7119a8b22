//! What every reader works with: the rules, the text, and pieces of the text that know their place.

use std::ops::Range;

use super::format::Format;
use crate::grid::Topology;
use crate::rules::{Definition, Layout, Meaning};
use crate::source::{Diagnostic, Source};

/// DOS programs end a file with Ctrl-Z.
const END_OF_FILE: char = '\x1a';

/// A piece of a source's text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Span<'a> {
    pub fn bytes(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// The span of `part`, which is a slice of this span's text.
    pub fn part(self, part: &'a str) -> Self {
        Self { text: part, start: self.start + (part.as_ptr().addr() - self.text.as_ptr().addr()) }
    }

    pub fn scalars(self) -> impl Iterator<Item = Span<'a>> {
        scalars(self.text).map(move |scalar| self.part(scalar))
    }

    pub fn without_trailing_spaces(self) -> Self {
        self.part(self.text.trim_end_matches(' '))
    }
}

/// Each Unicode scalar of `text`, as a string.
pub(super) fn scalars(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|_| true)
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The cells of a line in `layout words`.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\t', ',', '[', ']']).filter(|word| !word.is_empty())
}

/// The side of a square of this area.
pub(super) fn square_side(area: usize) -> Option<usize> {
    Some(area.isqrt()).filter(|side| side * side == area && area > 0)
}

/// Users' text in quotes for a message, cut short if it is long.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("'{}...'", &text[..cut]),
        None => format!("'{text}'"),
    }
}

/// A text, and the rules under which it is read.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub definition: &'a Definition,
    pub source: &'a Source,
    pub format: Format,
    ignores_digits: bool,
}

impl<'a> Reader<'a> {
    pub fn new(definition: &'a Definition, source: &'a Source, format: Format) -> Self {
        Self { definition, source, format, ignores_digits: false }
    }

    /// A reader to which no digit is a glyph.
    pub fn ignoring_digits(self) -> Self {
        Self { ignores_digits: true, ..self }
    }

    pub fn span(self, bytes: &Range<usize>) -> Span<'a> {
        Span { text: &self.source.text()[bytes.clone()], start: bytes.start }
    }

    /// The text from a byte on, less any end-of-file mark.
    pub fn rest(self, start: usize) -> Span<'a> {
        let text = &self.source.text()[start..];
        let marked = text.trim_end_matches(['\n', ' ']).strip_suffix(END_OF_FILE);
        Span { text: marked.map_or(text, |text| text.trim_end_matches(END_OF_FILE)), start }
    }

    /// The lines from a byte on, less their trailing spaces.
    pub fn lines(self, start: usize) -> Vec<Span<'a>> {
        let rest = self.rest(start);
        rest.text.lines().map(|line| rest.part(line).without_trailing_spaces()).collect()
    }

    pub fn error(self, bytes: Range<usize>, cause: impl Into<String>) -> Diagnostic {
        Diagnostic::error(cause).at(self.source.place(bytes))
    }

    pub fn warning(self, bytes: Range<usize>, cause: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(cause).at(self.source.place(bytes))
    }

    pub fn no_level(self) -> Diagnostic {
        Diagnostic::error(format!("there is no level in {}", self.source.name()))
    }

    pub fn layout(self) -> Layout {
        self.definition.layout
    }

    pub fn is_hex(self) -> bool {
        self.definition.topology == Topology::Hex
    }

    pub fn meaning(self, glyph: &str) -> Option<Meaning> {
        let meaning = self.definition.meaning(glyph);
        meaning.filter(|_| !(self.ignores_digits && is_number(glyph)))
    }

    pub fn is_glyph(self, text: &str) -> bool {
        self.meaning(text).is_some()
    }

    /// Whether it stands between cells under `levels ruled`.
    pub fn is_divider(self, text: &str) -> bool {
        self.definition.levels.ruled
            && matches!(
                text,
                " " | "\t" | "\u{a0}" | "," | "[" | "]" | "!" | "/" | "|" | "¦" | "│" | "┃" | "║"
            )
            && !self.is_glyph(text)
    }

    /// Whether a line of `layout words` is glyphs with no gaps, such as `123405786`. One of a long
    /// line's characters may be a slip.
    pub fn is_packed(self, line: &str) -> bool {
        let word = line.trim();
        let strays = || scalars(word).filter(|cell| !self.is_glyph(cell)).count();
        self.layout() == Layout::Words
            && words(word).eq([word])
            && !self.is_glyph(word)
            && match word.chars().count() {
                0..3 => false,
                3..9 => strays() == 0,
                9.. => strays() <= 1,
            }
    }

    /// Every declared glyph, in no particular order.
    pub fn glyphs(self) -> impl Iterator<Item = &'a str> {
        self.definition.vocabulary.meanings.keys().map(String::as_str)
    }

    /// The glyph that `text` would be in the other letter case.
    pub fn in_other_case(self, text: &str) -> Option<String> {
        [text.to_uppercase(), text.to_lowercase()].into_iter().find(|other| self.is_glyph(other))
    }
}
