//! Tests of the library, through its public interface.

mod compare;
mod language;
mod levels;
mod plugins;
