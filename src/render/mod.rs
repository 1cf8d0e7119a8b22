//! Boards, solutions and reports in forms for people and for other programs.

mod json;

pub use json::JsonLine;
