//! The figures in the docs. `cargo bench` prints gridrule beside the `pathfinding` crate;
//! `cargo bench -- expert`, `real-size`, `techniques`, `pencil`, `generate`, `spellings`, `scale`, `external` and `baseline` print the other tables.
//! Further words keep only the rows that contain them.
//!
//! Rows on reference data need the folder that `GRIDRULE_DATA` names. Every answer is checked.

mod baseline;
mod expert;
mod external;
mod generate;
mod inputs;
mod peers;
mod pencil;
mod real_size;
mod scale;
mod spellings;
mod trial;
mod versus;

fn main() {
    let words: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let (table, filters): (fn(&trial::Bench), _) = match words.first().map(String::as_str) {
        Some("expert") => (expert::table, &words[1..]),
        Some("spellings") => (spellings::table, &words[1..]),
        Some("baseline") => (baseline::table, &words[1..]),
        Some("real-size") => (real_size::table, &words[1..]),
        Some("techniques") => (real_size::techniques, &words[1..]),
        Some("pencil") => (pencil::table, &words[1..]),
        Some("generate") => (generate::table, &words[1..]),
        Some("scale") => (scale::table, &words[1..]),
        Some("external") => (external::table, &words[1..]),
        _ => (versus::table, &words[..]),
    };
    table(&trial::Bench::new(filters));
}
