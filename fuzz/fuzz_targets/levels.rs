//! Any bytes as a level file. The last two choose the puzzle and the format.

#![no_main]

use std::sync::LazyLock;

use gridrule::{Format, Rules, Source};
use gridrule_fuzz::exercise;

const FORMATS: [Format; 5] = [Format::Text, Format::Sok, Format::Slc, Format::Rush, Format::Lines];

static CATALOGUE: LazyLock<Vec<Rules>> =
    LazyLock::new(|| Rules::builtin_names().map(|name| Rules::builtin(name).unwrap()).collect());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let [text @ .., puzzle, format] = bytes {
        let rules = &CATALOGUE[usize::from(*puzzle) % CATALOGUE.len()];
        let format = FORMATS[usize::from(*format) % FORMATS.len()];
        exercise(rules.read_levels(&Source::from_bytes("fuzz", text), format));
    }
});
