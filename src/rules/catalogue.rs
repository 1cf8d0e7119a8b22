//! The puzzles of the `rules` folder, built into the crate.

macro_rules! catalogue {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../../rules/", $name, ".rules")))),*]
    };
}

/// Names and texts, in the order of the names.
pub(super) const CATALOGUE: &[(&str, &str)] = catalogue![
    "2048",
    "akari",
    "alice-maze",
    "amaze",
    "atomix",
    "ball-sort",
    "bloxorz",
    "boulder-dash",
    "coloured-keys",
    "conveyors",
    "dice-maze",
    "flood-it",
    "flow",
    "fox-and-go-2",
    "gameball",
    "hanoi",
    "hidato",
    "hitori",
    "ice-maze",
    "keys-and-doors",
    "killer-sudoku",
    "klotski",
    "klotski-steps",
    "knights-tour",
    "kwirk",
    "lights-out",
    "loopover",
    "lunar-lockout",
    "minesweeper",
    "nonogram",
    "number-jump",
    "peg-multijump",
    "peg-solitaire",
    "peg-triangle",
    "pentominoes",
    "queens",
    "ricochet-robots",
    "rush-hour",
    "samegame",
    "sausage-roll",
    "sliding",
    "snakebird",
    "snowman",
    "sokoban",
    "sokoban-pushes",
    "sokobond",
    "star-battle",
    "sudoku",
    "sudoku-16",
    "takuzu",
    "teleports",
    "theseus",
    "tilt",
    "toads-and-frogs",
    "vexed",
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_catalogue_is_the_folder() {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/rules")).unwrap();
        let files = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> =
            files.filter_map(|file| Some(file.strip_suffix(".rules")?.to_owned())).collect();
        names.sort();
        assert_eq!(CATALOGUE.iter().map(|&(name, _)| name).collect::<Vec<_>>(), names);
    }

    #[test]
    fn every_puzzle_is_valid_and_gives_no_warning() {
        for (name, _) in CATALOGUE {
            let rules = crate::Rules::builtin(name).unwrap_or_else(|error| panic!("{error}"));
            assert!(rules.warnings().is_empty(), "{}", rules.warnings()[0]);
            assert_eq!(rules.source().name(), format!("{name}.rules"));
        }
    }
}
