//! Tests of the library, through its public interface.

mod analysis;
#[cfg(feature = "cluster")]
mod cluster;
mod compare;
mod corners;
mod diagnosis;
mod external;
mod generator;
mod language;
mod layout;
mod levels;
mod pencil;
mod phrases;
mod pictures;
mod plugins;
mod portfolio;
mod real_size;
mod reference_data;
mod replay;
mod search;
mod snapshots;
mod solutions;
mod solver;
mod understanding;
