//! Boards, solutions and reports in forms for people and for other programs.
//!
//! `theme` says how a puzzle looks, and `svg` draws it so. `report` writes results as JSON and CSV.
//! `html` puts drawings and results on a page. A `sketch` is a level in an editor.

mod html;
mod report;
mod sketch;
mod svg;
mod theme;

pub use html::{Page, PagePart};
pub use report::JsonLine;
pub use sketch::{Brush, Sketch};
pub use svg::{Animation, animation};
pub use theme::{Appearance, Colour, Theme};
