//! Any bytes as a rules file.

#![no_main]

use gridrule::{Rules, Source};
use gridrule_fuzz::{exercise, show};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Rules::from_source(Source::from_bytes("fuzz", bytes)) {
        Ok(rules) => exercise(rules.levels()),
        Err(error) => show(&error),
    }
});
