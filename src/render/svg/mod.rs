//! Boards and moves as SVG.
//!
//! A [`SpriteSheet`] turns boards into figures, a [`Timeline`] moves them, and a [`Painter`] draws
//! them, for the animation and for the pages alike.

mod animation;
mod markup;
mod painter;
mod shapes;
mod sprite_sheet;
mod still;
mod timeline;
mod tracking;

pub use animation::{Animation, animation};
pub(super) use markup::{escaped, title_of};
pub(super) use painter::{DEFAULTS, Painter};
pub(super) use sprite_sheet::{FigureId, Layer, Placed, SpriteSheet};
pub(super) use timeline::{Keyframe, Pose, Timeline};
