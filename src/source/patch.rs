//! Changing a few lines of a user's file, and no other byte of it.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::{Diagnostic, Place, Source, encoding_of};

/// A change to one line of a [`Source`].
#[derive(Clone, Debug)]
pub(crate) struct Patch {
    pub place: Place,
    /// What stands there instead, in which `\n` is that line's own end. `None` removes the line.
    pub text: Option<String>,
}

/// `file` with patches to different lines of the text that it was read as.
pub(crate) fn patched<'a>(
    file: &[u8],
    patches: impl IntoIterator<Item = &'a Patch>,
) -> Result<Vec<u8>, Diagnostic> {
    let mut patches: Vec<_> = patches.into_iter().collect();
    patches.sort_by_key(|patch| patch.place.line);
    let (now, raw) = (Source::from_bytes("", file), Raw::new(file));
    let (mut result, mut done) = (Vec::with_capacity(file.len()), 0);
    let mut checked: Option<&Source> = None;
    for Patch { place, text } in patches {
        let is_checked = checked
            .replace(&place.source)
            .is_some_and(|of| std::ptr::eq(of.text(), place.source.text()));
        if !is_checked && place.source.text() != now.text() {
            let cause = format!("{} has changed since it was read", place.file());
            return Err(Diagnostic::error(cause).with_help("try again"));
        }
        let (line, end) = &raw.lines[place.line - 1];
        // From the end of the line, since byte order marks may stand at its start.
        let start_of = |byte: usize| {
            let tail = raw.encode(&place.source.text()[byte..place.line_bytes.end]);
            file[line.clone()].ends_with(&tail).then(|| line.end - tail.len()).ok_or_else(|| {
                let garbled =
                    Diagnostic::error("this line cannot be rewritten, as it is not UTF-8");
                garbled.at(place.clone()).with_help("save the file as UTF-8")
            })
        };
        let (old, new) = match text {
            None => (start_of(place.line_bytes.start)?..*end, Vec::new()),
            Some(text) => {
                let lines: Vec<_> = text.split('\n').map(|line| raw.encode(line)).collect();
                (
                    start_of(place.bytes.start)?..start_of(place.bytes.end)?,
                    lines.join(&file[line.end..*end]),
                )
            }
        };
        let kept = file.get(done..old.start);
        result.extend(
            kept.ok_or_else(|| Diagnostic::error("this line is changed twice").at(place.clone()))?,
        );
        result.extend(new);
        done = old.end;
    }
    result.extend(&file[done..]);
    Ok(result)
}

/// A file's lines as they are stored.
struct Raw {
    encoding: &'static Encoding,
    /// Each line, and where its line end ends.
    lines: Vec<(Range<usize>, usize)>,
}

impl Raw {
    fn new(file: &[u8]) -> Self {
        let mut raw = Self { encoding: encoding_of(file), lines: Vec::new() };
        let ends = ["\r\n", "\n", "\r"].map(|end| raw.encode(end));
        let (unit, mut start, mut at) = (ends[1].len(), 0, 0);
        while at < file.len() {
            match ends.iter().find(|end| file[at..].starts_with(end)) {
                Some(end) => {
                    raw.lines.push((start..at, at + end.len()));
                    at += end.len();
                    start = at;
                }
                None => at += unit,
            }
        }
        raw.lines.push((start..file.len(), file.len()));
        raw
    }

    /// The library decodes UTF-16, but does not encode it.
    fn encode(&self, text: &str) -> Vec<u8> {
        match self.encoding {
            of if of == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            of if of == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            of => of.encode(text).0.into_owned(),
        }
    }
}
