//! The formats of level files.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::error::Error;

/// How a level file is written. It is chosen by name or by extension, never by the file's content.
///
/// ```
/// use gridrule::Format;
///
/// assert_eq!(Format::for_path("ORIGINAL.SOK"), Format::Sok);
/// assert_eq!(Format::for_path("microban.xsb"), Format::Text);
/// assert_eq!("rush".parse::<Format>()?, Format::Rush);
/// # Ok::<(), gridrule::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Pictures among remarks, directives and prose. It covers Sokoban's XSB files.
    #[default]
    Text,
    /// Sokoban's SOK format, with run lengths and saved games.
    Sok,
    /// Sokoban's XML format.
    Slc,
    /// The rows of Michael Fogleman's Rush Hour database: fewest moves, board, reachable states.
    Rush,
    /// As [`Format::Text`], but every row is a level of its own.
    Lines,
    /// Steve Simpson's format for nonograms, alone or in a `.nonpack` bundle. Under rules that read
    /// no clue, it is [`Format::Text`].
    Non,
}

impl Format {
    const ALL: [Self; 6] = [Self::Text, Self::Sok, Self::Slc, Self::Rush, Self::Lines, Self::Non];

    /// The format whose name is the path's extension, in any letter case, or else [`Format::Text`].
    pub fn for_path(path: impl AsRef<Path>) -> Self {
        let extension = path.as_ref().extension().and_then(|extension| extension.to_str());
        extension.and_then(Self::named).unwrap_or_default()
    }

    /// The format's name, which is also its extension.
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Sok => "sok",
            Self::Slc => "slc",
            Self::Rush => "rush",
            Self::Lines => "lines",
            Self::Non => "non",
        }
    }

    fn named(name: &str) -> Option<Self> {
        let name = if name.eq_ignore_ascii_case("nonpack") { "non" } else { name };
        Self::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(name))
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::named(name).ok_or_else(|| Error::unknown("format", name, Self::ALL.map(Self::name)))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
