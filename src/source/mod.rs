//! Users' text, and messages that point into it.

mod patch;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use encoding_rs::{Encoding, UTF_8};

use crate::error::Error;
pub(crate) use patch::{Patch, patched};

/// A named text: a rules file, a level file or a list of moves. Cheap to clone.
#[derive(Clone)]
pub struct Source(Arc<Text>);

struct Text {
    name: String,
    text: String,
    line_starts: Vec<usize>,
    /// Whether some bytes could not be decoded.
    is_garbled: bool,
}

impl Source {
    /// A text with any line ends. Messages call it `name`.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        Self::decoded(name.into(), text, false)
    }

    /// Decodes UTF-8, or what a byte order mark or an XML declaration says. Other bytes become
    /// U+FFFD, and the rules or levels that are read from the text warn of them.
    pub fn from_bytes(name: impl Into<String>, bytes: &[u8]) -> Self {
        let (text, is_garbled) = encoding_of(bytes).decode_with_bom_removal(bytes);
        Self::decoded(name.into(), &text, is_garbled)
    }

    fn decoded(name: String, text: &str, is_garbled: bool) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        Self(Arc::new(Text { name, text, line_starts, is_garbled }))
    }

    /// Reads a file as [`Source::from_bytes`] does.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let name = path.as_ref().display().to_string();
        match std::fs::read(path) {
            Ok(bytes) => Ok(Self::from_bytes(name, &bytes)),
            Err(cause) => Err(Error::Io { path: name, cause: Arc::new(cause) }),
        }
    }

    /// What messages call this text.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The text, with every line end as `\n`.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The place of a range of bytes of [`Source::text`], cut off at the end of its first line.
    pub(crate) fn place(&self, bytes: Range<usize>) -> Place {
        let text = self.text();
        let start = text.floor_char_boundary(bytes.start);
        let line = self.0.line_starts.partition_point(|&line_start| line_start <= start);
        let line_start = self.0.line_starts[line - 1];
        let line_end = self.0.line_starts.get(line).map_or(text.len(), |next| next - 1);
        let end = text.floor_char_boundary(bytes.end.clamp(start, line_end));
        Place { source: self.clone(), line, line_bytes: line_start..line_end, bytes: start..end }
    }

    /// A warning at the first of these bytes of [`Source::text`] that could not be decoded.
    pub(crate) fn encoding_warning(&self, within: Range<usize>) -> Option<Diagnostic> {
        let garbled = self.0.is_garbled.then_some(self.text())?;
        let mut marks = garbled.match_indices(char::REPLACEMENT_CHARACTER);
        let (at, mark) = marks.find(|(at, _)| within.contains(at))?;
        let warning =
            Diagnostic::warning("this text is not UTF-8, so some of its letters are lost");
        Some(warning.at(self.place(at..at + mark.len())).with_help("save the file as UTF-8"))
    }
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    // Editors save as UTF-8 without changing the declaration.
    let declared = || xml_encoding(bytes).filter(|_| str::from_utf8(bytes).is_err());
    Encoding::for_bom(bytes).map(|(marked, _)| marked).or_else(declared).unwrap_or(UTF_8)
}

/// The encoding that a leading `<?xml ... encoding="..."?>` names.
fn xml_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration =
        bytes.trim_ascii_start().strip_prefix(b"<?xml")?.split(|&b| b == b'>').next()?;
    let (_, value) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    Encoding::for_label(value.split(['"', '\'']).nth(1)?.as_bytes()).map(Encoding::output_encoding)
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name()).finish()
    }
}

/// A stretch of one line of a [`Source`].
#[derive(Clone, Debug)]
pub struct Place {
    source: Source,
    line: usize,
    line_bytes: Range<usize>,
    bytes: Range<usize>,
}

impl Place {
    /// The name of the file.
    pub fn file(&self) -> &str {
        self.source.name()
    }

    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.source.text()[self.line_bytes.start..self.bytes.start].chars().count() + 1
    }

    /// The marked text.
    pub fn text(&self) -> &str {
        &self.source.text()[self.bytes.clone()]
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", printable(self.file()), self.line, self.column())
    }
}

/// Whether a [`Diagnostic`] stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The input cannot be used.
    Error,
    /// The input can be used, but is probably not what was meant.
    Warning,
}

/// A message for a person: the cause, the place and the mend.
///
/// `Display` gives one line; [`Diagnostic::render`] shows the line of the file too.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Message>);

#[derive(Clone, Debug)]
struct Message {
    severity: Severity,
    cause: String,
    place: Option<Place>,
    help: Option<String>,
    note: Option<String>,
}

impl Diagnostic {
    pub(crate) fn error(cause: impl Into<String>) -> Self {
        Self::new(Severity::Error, cause.into())
    }

    pub(crate) fn warning(cause: impl Into<String>) -> Self {
        Self::new(Severity::Warning, cause.into())
    }

    fn new(severity: Severity, cause: String) -> Self {
        Self(Box::new(Message { severity, cause, place: None, help: None, note: None }))
    }

    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub(crate) fn with_note(mut self, note: impl Into<String>) -> Self {
        self.0.note = Some(note.into());
        self
    }

    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// Where it is wrong.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// How to mend it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Further context, such as the board on which a fault arose.
    pub fn note(&self) -> Option<&str> {
        self.0.note.as_deref()
    }

    /// The message as a compiler would print it, with terminal colours if `coloured`.
    pub fn render(&self, coloured: bool) -> String {
        let level = match self.severity() {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title = level.primary_title(printable(self.cause()));
        let mut group = annotate_snippets::Group::with_title(title);
        if let Some(place) = self.place() {
            let shown = |bytes: Range<usize>| printable(&place.source.text()[bytes]);
            let start = shown(place.line_bytes.start..place.bytes.start).len();
            let marked = start..start + shown(place.bytes.clone()).len();
            let snippet = Snippet::source(shown(place.line_bytes.clone()))
                .line_start(place.line)
                .path(printable(place.file()))
                .annotation(AnnotationKind::Primary.span(marked));
            group = group.element(snippet);
        }
        for (level, text) in [(Level::NOTE, self.note()), (Level::HELP, self.help())] {
            if let Some(text) = text {
                let lines: Vec<_> = text.lines().map(printable).collect();
                group = group.element(level.message(lines.join("\n")));
            }
        }
        if coloured { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = self.place() {
            write!(f, "{place}: ")?;
        }
        f.write_str(&printable(self.cause()))?;
        self.help().map_or(Ok(()), |help| write!(f, " ({})", printable(help)))
    }
}

/// Users' text made safe for a terminal: each control character becomes one visible sign.
pub fn printable(text: &str) -> Cow<'_, str> {
    const CONTROL_PICTURES: u32 = 0x2400;
    let reorders_text = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_hidden = |c: char| c.is_control() || reorders_text(c);
    if !text.contains(is_hidden) {
        return Cow::Borrowed(text);
    }
    let shown = |c: char| match c {
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + u32::from(c)).unwrap_or('?'),
        _ if is_hidden(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    Cow::Owned(text.chars().map(shown).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_line_end_and_byte_order_mark_gives_the_same_text() {
        let utf16: Vec<u8> =
            "\u{feff}é\r\nb\rc".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(Source::from_bytes("f", &utf16).text(), "é\nb\nc");
        assert_eq!(Source::from_bytes("f", "\u{feff}é\nb\nc".as_bytes()).text(), "é\nb\nc");
    }

    #[test]
    fn a_rendered_message_marks_the_place_and_holds_no_escape() {
        let source = Source::new("f", "one\n\x1b[2Jé two\n");
        let message = Diagnostic::error("bad \x1b").at(source.place(11..14)).render(false);
        assert!(message.contains("f:2:7") && message.contains("^^^"), "{message}");
        assert!(!message.contains('\x1b'));
    }
}
