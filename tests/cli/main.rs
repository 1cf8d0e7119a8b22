//! The `gridrule` command, run as a user runs it.

mod catalogue;
mod judge;
mod support;
