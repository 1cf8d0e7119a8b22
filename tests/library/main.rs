//! Tests of the library, through its public interface.

mod language;
mod levels;
mod plugins;
