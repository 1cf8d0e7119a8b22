//! Files that are written whole or not at all, and over an input only on request.

mod destination;
mod replace;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use gridrule::Error;
use same_file::Handle;
use tempfile::SpooledTempFile;

use crate::exit::Failure;
use crate::input::is_standard_stream;
use crate::output::console::Console;
use destination::{Destination, folder_of, resolved};

/// More text than this waits in a temporary file, and not in memory.
const MOST_BYTES_HELD: usize = 1 << 20;

/// A place that was found fit for a result before the work began, with the text gathered for it.
pub struct OutputFile {
    path: PathBuf,
    destination: Destination,
    text: SpooledTempFile,
    is_empty: bool,
}

impl OutputFile {
    /// Checks that `path` can be written, and is none of the `others` that the run reads or writes.
    pub fn claim<'a>(
        path: &Path,
        others: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Self, Failure> {
        if is_standard_stream(path) {
            let cause = "a picture or a page cannot share standard output with the results";
            return Err(Failure::usage(cause, "name a file"));
        }
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(refusal(path, "it names a folder", "add a file name"));
        }
        if others.into_iter().any(|other| would_spoil(path, other)) {
            return Err(refusal(path, "this run already uses that file", "choose another name"));
        }
        let target = resolved(path);
        let folder = folder_of(&target);
        if !path.exists() && !folder.is_dir() {
            let cause = format!("there is no folder {}", folder.display());
            return Err(refusal(path, cause, "create the folder first"));
        }
        let destination = Destination::of(path)
            .map_err(|cause| refusal(path, cause, "make it writable, or use another file"))?;
        // The system's folder may itself be memory, so it comes second.
        let text = match destination {
            Destination::File(_) if tempfile::tempfile_in(folder).is_ok() => {
                tempfile::spooled_tempfile_in(MOST_BYTES_HELD, folder)
            }
            _ => tempfile::spooled_tempfile(MOST_BYTES_HELD),
        };
        Ok(Self { path: path.to_owned(), destination, text, is_empty: true })
    }

    /// Checks that an input is a file that can be [rewritten](OutputFile::rewrite).
    pub fn claim_input(path: &Path) -> Result<Self, Failure> {
        let is_file = !is_standard_stream(path) && path.is_file();
        let claimed = is_file.then(|| Self::claim(path, [])).transpose()?;
        claimed.filter(|file| matches!(file.destination, Destination::File(_))).ok_or_else(|| {
            Failure::usage(
                format!("cannot update {}: it is not an ordinary file", path.display()),
                "name the file that holds the levels; `gridrule show` prints a built-in puzzle",
            )
        })
    }

    /// Replaces what the file now holds by what `change` makes of that.
    pub fn rewrite(
        self,
        change: impl FnOnce(&[u8]) -> Result<Vec<u8>, Error>,
    ) -> Result<(), Failure> {
        let bytes = change(&std::fs::read(&self.path).map_err(|cause| self.failure(cause))?)?;
        replace::replace(&resolved(&self.path), &mut io::Cursor::new(bytes))
            .map_err(|cause| self.failure(cause))
    }

    /// Whether nothing has been added yet.
    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    /// Adds to the text. Nothing reaches the file before [`OutputFile::finish`].
    pub fn add(&mut self, text: &str) -> Result<(), Failure> {
        self.is_empty = false;
        self.text.write_all(text.as_bytes()).map_err(|cause| self.failure(cause))
    }

    /// Puts the text in its place. If there is none, the file is left as it was.
    pub fn finish(mut self, console: &Console) -> Result<(), Failure> {
        if self.is_empty {
            return Ok(());
        }
        self.text.rewind().map_err(|cause| self.failure(cause))?;
        let text = &mut self.text;
        let mut copy_to = |out: &mut dyn Write| io::copy(text, out).map(drop);
        let written = match &self.destination {
            Destination::StandardOutput => return console.print_with(copy_to),
            Destination::StandardError => console.progress().hidden(|| copy_to(&mut io::stderr())),
            Destination::Stream => {
                File::options().append(true).open(&self.path).and_then(|mut to| copy_to(&mut to))
            }
            Destination::File(target) => replace::replace(target, text),
        };
        written.map_err(|cause| self.failure(cause))
    }

    fn failure(&self, cause: io::Error) -> Failure {
        refusal(&self.path, cause, "make it writable, or use another file")
    }
}

fn refusal(path: &Path, cause: impl Display, help: &str) -> Failure {
    Failure::usage(format!("cannot write {}: {cause}", path.display()), help)
}

/// Whether writing to `path` would change the file `other`, under whatever name.
fn would_spoil(path: &Path, other: &Path) -> bool {
    // A device or a pipe holds nothing to spoil, and opening one to look at it could block.
    if !path.is_file() {
        return !path.exists() && resolved(path) == resolved(other);
    }
    if is_standard_stream(other) {
        let handles = Handle::stdin().ok().zip(Handle::from_path(path).ok());
        return handles.is_some_and(|(input, output)| input == output);
    }
    resolved(path) == resolved(other)
        || (other.is_file() && same_file::is_same_file(other, path).unwrap_or(false))
}
