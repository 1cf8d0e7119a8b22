//! The text around pictures: which lines are not rows, and which of those are titles.
//!
//! A line is first judged by its [`looks`], which its [`makeup`] gives. Where those leave doubt,
//! [`lines`] settles its role by what stands beside it on the [`page`].

pub(super) mod bands;
pub(super) mod lines;
pub(super) mod looks;
pub(super) mod makeup;
mod numbering;
pub(super) mod page;
mod remarks;
pub(super) mod rulings;
pub(super) mod signs;
pub(super) mod titles;
