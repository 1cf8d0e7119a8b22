//! Reading a judge's input piece by piece.

use std::ops::Range;

use crate::error::Error;
use crate::source::{Diagnostic, Source};

/// A piece of the input.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    start: usize,
}

impl Token<'_> {
    pub fn bytes(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Its start in quotes, or the code of its first character that could not be told by sight.
    pub fn shown(self) -> String {
        const LONGEST: usize = 20;
        match self.text.chars().find(|&character| !character.is_ascii_graphic()) {
            Some(' ') => "a space".to_owned(),
            Some('\t') => "a tab".to_owned(),
            Some(odd) => format!("the character U+{:04X}", u32::from(odd)),
            None if self.text.is_empty() => "the end of the input".to_owned(),
            None if self.text.len() > LONGEST => format!("'{}...'", &self.text[..LONGEST]),
            None => format!("'{}'", self.text),
        }
    }
}

pub(super) struct Scanner<'a> {
    source: &'a Source,
    /// Has no space at its end, so the end of the input is shown after the last thing in it.
    text: &'a str,
    position: usize,
}

impl<'a> Scanner<'a> {
    /// Fails if there is nothing to read, and then gives `format` as help.
    pub fn new(source: &'a Source, format: &str) -> Result<Self, Error> {
        // DOS programs end a file with Ctrl-Z.
        let text = source.text().trim_end_matches(|c: char| c.is_whitespace() || c == '\x1a');
        let scanner = Self { source, text, position: 0 };
        if text.is_empty() {
            return Err(scanner.error(scanner.next_character(), "the input is empty", format));
        }
        Ok(scanner)
    }

    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    pub fn is_done(&self) -> bool {
        self.rest().is_empty()
    }

    /// Reads up to the first character that `ends`, or to the end of the input.
    pub fn until(&mut self, ends: impl Fn(char) -> bool) -> Token<'a> {
        let rest = self.rest();
        let text = &rest[..rest.find(ends).unwrap_or(rest.len())];
        let token = Token { text, start: self.position };
        self.position += text.len();
        token
    }

    pub fn skip_space(&mut self) -> Token<'a> {
        self.until(|character| !character.is_whitespace())
    }

    /// The next run of characters between spaces; empty at the end of the input.
    pub fn word(&mut self) -> Token<'a> {
        self.skip_space();
        self.until(char::is_whitespace)
    }

    /// The rest of the line, less the space at its end.
    pub fn line(&mut self) -> Token<'a> {
        let line = self.until(|character| character == '\n');
        Token { text: line.text.trim_end(), ..line }
    }

    /// What comes next, left unread; empty at the end of the input.
    pub fn next_character(&self) -> Token<'a> {
        let rest = self.rest();
        Token { text: &rest[..rest.ceil_char_boundary(1)], start: self.position }
    }

    /// Reads any space, and then `wanted` if it comes next.
    pub fn accept(&mut self, wanted: char) -> bool {
        self.skip_space();
        let is_next = self.rest().starts_with(wanted);
        self.position += if is_next { wanted.len_utf8() } else { 0 };
        is_next
    }

    pub fn error(&self, at: Token, cause: impl Into<String>, help: &str) -> Error {
        Error::Level(Diagnostic::error(cause).at(self.source.place(at.bytes())).with_help(help))
    }

    pub fn expected(&self, what: &str, found: Token, help: &str) -> Error {
        self.error(found, format!("expected {what}, but found {}", found.shown()), help)
    }

    /// Fails at the first character of a row that is not among `glyphs`.
    pub fn check_glyphs(&self, row: Token, glyphs: [char; 2], help: &str) -> Result<(), Error> {
        let Some((at, text)) = row.text.match_indices(|c| !glyphs.contains(&c)).next() else {
            return Ok(());
        };
        let stray = Token { text, start: row.start + at };
        Err(self.error(stray, format!("{} is not a glyph", stray.shown()), help))
    }
}
