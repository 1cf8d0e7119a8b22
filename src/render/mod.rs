//! Boards, solutions and reports in forms for people and for other programs.
//!
//! Every picture starts from a [`Theme`]. `cast` turns boards into figures, `film` moves them, and
//! `scenery` draws them for both the animation and the pages.

mod cast;
mod colour;
mod comparison;
mod csv;
mod film;
mod gesture;
mod json;
mod layering;
mod looks;
mod markup;
mod page;
mod refusal;
mod roles;
mod scenery;
mod shapes;
mod svg;
mod theme;
mod tracking;

pub use colour::Colour;
pub use gesture::Gesture;
pub use json::JsonLine;
pub use page::Page;
pub use svg::animation;
pub use theme::{Appearance, Theme};
