//! What one line is made of: glyphs, and strays that the rules do not declare.

use smallvec::SmallVec;

use crate::level::reader::{Reader, scalars, words};
use crate::rules::Layout;

/// What `layout fences` draws its boxes with.
const FRAME: [char; 3] = ['+', '-', '|'];

/// Counts of a line's cells. Spaces are left out, declared or not, and so are tabs at its ends.
#[derive(Debug, Default)]
pub(in crate::level) struct Makeup<'a> {
    pub glyphs: usize,
    pub strays: usize,
    /// The glyphs that are neither letters nor digits.
    punctuation: usize,
    stray_characters: usize,
    /// The different letters in strays, up to as many as make prose.
    letters: SmallVec<[char; Makeup::PROSE_LETTERS]>,
    last_stray: &'a str,
}

impl<'a> Makeup<'a> {
    const PROSE_LETTERS: usize = 3;

    pub fn of(reader: Reader, text: &'a str) -> Self {
        let text = text.trim_matches([' ', '\t']);
        let is_glyph = |cell: &str| reader.is_glyph(cell);
        let is_cell = |cell: &&str| !reader.is_divider(cell);
        match reader.layout() {
            Layout::Chars => Self::of_cells(scalars(text).filter(is_cell), is_glyph),
            Layout::Words => Self::of_cells(words(text).filter(is_cell), is_glyph),
            Layout::Fences => {
                let inside = text.split(FRAME).flat_map(|part| part.split(' '));
                let mut makeup = Self::of_cells(inside, is_glyph);
                if text.contains(['+', '|']) {
                    let frame = text.matches(FRAME).count();
                    makeup.glyphs += frame;
                    makeup.punctuation += frame;
                }
                makeup
            }
        }
    }

    pub fn of_cells(cells: impl Iterator<Item = &'a str>, is_glyph: impl Fn(&str) -> bool) -> Self {
        let mut makeup = Self::default();
        for cell in cells.filter(|&cell| !cell.is_empty() && cell != " ") {
            if is_glyph(cell) {
                makeup.glyphs += 1;
                makeup.punctuation += usize::from(!cell.contains(char::is_alphanumeric));
            } else {
                makeup.add_stray(cell);
            }
        }
        makeup
    }

    fn add_stray(&mut self, stray: &'a str) {
        self.strays += 1;
        self.last_stray = stray;
        for character in stray.chars() {
            self.stray_characters += 1;
            let is_new = character.is_alphabetic() && !self.letters.contains(&character);
            if is_new && self.letters.len() < Self::PROSE_LETTERS {
                self.letters.push(character);
            }
        }
    }

    pub fn cells(&self) -> usize {
        self.glyphs + self.strays
    }

    pub fn is_all_glyphs(&self) -> bool {
        self.strays == 0 && self.glyphs > 0
    }

    pub fn stray_letters(&self) -> usize {
        self.letters.len()
    }

    /// Whether a line of characters has too many strays to be a mistyped row.
    pub fn is_wordy(&self) -> bool {
        self.stray_letters() == Self::PROSE_LETTERS && self.stray_characters > 2 * self.punctuation
    }

    /// Whether the line is prose whatever stands around it.
    pub fn is_prose(&self, reader: Reader) -> bool {
        let outweighs_glyphs = match reader.layout() {
            Layout::Words => {
                self.stray_letters() == Self::PROSE_LETTERS && self.strays >= self.glyphs
            }
            Layout::Chars | Layout::Fences => self.is_wordy(),
        };
        outweighs_glyphs && !self.is_one_slip_from_a_row(reader)
    }

    /// Where glyphs are words, one wrong character makes a stray of many letters.
    pub fn is_one_slip_from_a_row(&self, reader: Reader) -> bool {
        let word = self.last_stray;
        let is_near = |glyph: &str| {
            glyph.len().abs_diff(word.len()) <= char::MAX.len_utf8()
                && strsim::levenshtein(glyph, word) == 1
        };
        self.strays == 1 && (reader.glyphs().any(is_near) || joins_two_glyphs(reader, word))
    }
}

/// Whether `word` is two glyphs with one character in place of the gap between them.
pub(in crate::level) fn joins_two_glyphs(reader: Reader, word: &str) -> bool {
    reader.glyphs().filter_map(|first| word.strip_prefix(first)).any(|rest| {
        let mut rest = rest.chars();
        rest.next().is_some() && reader.is_glyph(rest.as_str())
    })
}
