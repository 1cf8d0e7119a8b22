//! Boards, solutions and reports in forms for people and for other programs.

mod csv;
mod json;

pub use json::JsonLine;
