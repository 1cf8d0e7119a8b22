//! The `gridrule` command, run as a user runs it.

mod analyze;
mod catalogue;
mod cluster;
mod compare;
mod count;
#[cfg(unix)]
mod docs;
mod expectations;
mod generate;
mod improve;
mod inputs;
mod judge;
mod lurd;
mod output_files;
mod output_limits;
mod pages;
mod pencil;
mod play;
mod process;
mod solve;
mod spill;
mod support;
mod verify;
