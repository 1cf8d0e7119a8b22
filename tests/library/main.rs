//! Tests of the library, through its public interface.

mod analysis;
mod compare;
mod language;
mod levels;
mod plugins;
mod solutions;
