//! Level files as people have them. What is read is seen through titles, places and messages.

mod around;
mod checks;
mod editing;

use std::path::{Path, PathBuf};

use gridrule::{Error, Expectation, Format, Level, Puzzle, Rules, Source};

const HALLWAY: &str = "#######\n#@ $ .#\n#######\n";

fn builtin(name: &str) -> Rules {
    Rules::builtin(name).unwrap()
}

/// The level with the warnings of `levels warn` too.
fn with_checks(level: Level) -> Level {
    Puzzle::new(level).unwrap().level().clone()
}

fn read_as(puzzle: &str, text: &str, format: Format) -> Vec<Result<Level, Error>> {
    builtin(puzzle).read_levels(&Source::new("test", text), format).collect()
}

/// Each level's title (`-` for none), or the line of its error as `!3`.
fn outline_as(puzzle: &str, text: &str, format: Format) -> Vec<String> {
    let entry = |(index, level): (usize, Result<Level, Error>)| match level {
        Ok(level) => {
            assert_eq!(level.number(), index + 1);
            level.title().unwrap_or("-").to_owned()
        }
        Err(error) => format!("!{}", line_of(&error)),
    };
    read_as(puzzle, text, format).into_iter().enumerate().map(entry).collect()
}

fn outline(puzzle: &str, text: &str) -> Vec<String> {
    outline_as(puzzle, text, Format::Text)
}

fn line_of(error: &Error) -> usize {
    error.diagnostic().unwrap().place().map_or(0, |place| place.line())
}

#[track_caller]
fn assert_refused_as(puzzle: &str, text: &str, format: Format, line: usize, words: &str) {
    let error = read_as(puzzle, text, format).into_iter().find_map(Result::err).expect(text);
    assert!(error.to_string().contains(words), "{error}");
    assert_eq!(line_of(&error), line, "{error}");
}

#[track_caller]
fn assert_refused(puzzle: &str, text: &str, line: usize, words: &str) {
    assert_refused_as(puzzle, text, Format::Text, line, words);
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[test]
fn the_sample_files_give_the_expected_levels_titles_and_errors() {
    let folder = in_project("tests/levels");
    let expected = std::fs::read_to_string(folder.join("expected.json")).unwrap();
    for case in serde_json::from_str::<Vec<serde_json::Value>>(&expected).unwrap() {
        let path = folder.join(case["file"].as_str().unwrap());
        let format =
            case["args"][1].as_str().map_or(Format::for_path(&path), |name| name.parse().unwrap());
        let rules = builtin(case["rules"].as_str().unwrap());
        let levels = rules.read_levels(&Source::read(&path).unwrap(), format);
        if let Some(cause) = case["error"]["cause"].as_str() {
            assert_eq!(levels.len(), 1, "{case}");
            let error = levels.last().unwrap().unwrap_err();
            assert_eq!(case["error"]["line"], line_of(&error), "{error}");
            let mut parts = cause.split([',', '(', ')']).map(str::trim);
            assert!(parts.all(|part| error.to_string().contains(part)), "{error}");
            continue;
        }
        let levels: Vec<Level> = levels.map(Result::unwrap).collect();
        assert_eq!(case["levels"], levels.len(), "{case}");
        if let Some(titles) = case["titles"].as_array() {
            assert_eq!(*titles, levels.iter().map(|it| it.title().unwrap()).collect::<Vec<_>>());
        }
    }
}

#[test]
fn every_level_of_the_catalogue_loads_without_a_warning() {
    for entry in std::fs::read_dir(in_project("rules")).unwrap() {
        let path = entry.unwrap().path();
        for level in builtin(path.file_stem().unwrap().to_str().unwrap()).levels() {
            let level = with_checks(level.unwrap());
            assert!(level.warnings().is_empty(), "{}", level.warnings()[0]);
            let file = std::fs::read_to_string(&path).unwrap();
            let line = file.lines().nth(level.place().line() - 1).unwrap();
            assert!(line.contains(level.place().text()), "{}", level.place());
        }
    }
}

#[test]
#[ignore = "needs the folder named by GRIDRULE_DATA"]
fn published_collections_load_unedited() {
    let folder = PathBuf::from(std::env::var_os("GRIDRULE_DATA").expect("GRIDRULE_DATA is set"));
    let load = |puzzle, file| -> Vec<Level> {
        let levels = builtin(puzzle).load_levels(folder.join(file)).unwrap();
        levels
            .map(Result::unwrap)
            .map(with_checks)
            .inspect(|level| assert!(level.warnings().is_empty()))
            .collect()
    };
    let microban = load("sokoban", "microban.xsb");
    assert_eq!(microban.len(), 155);
    assert_eq!((microban[0].title(), microban[43].title()), (Some("1"), Some("44 'Duh!'")));
    assert_eq!(load("sokoban", "boxoban-hard.xsb").len(), 1000);
    let korf = load("sliding", "korf100.levels");
    assert_eq!((korf.len(), korf[0].expectations()), (100, &[Expectation::Cost(57)][..]));
    let rush = load("rush-hour", "rush-hour.rush");
    assert_eq!(rush.len(), 1000);
    assert_eq!(rush[1].expectations(), [Expectation::Cost(3), Expectation::States(180)]);
}

#[test]
fn a_hundred_thousand_levels_load() {
    let text: String = (1..=100_000).map(|number| format!("{number}\n{HALLWAY}\n")).collect();
    let levels = builtin("sokoban").read_levels(&Source::new("many", &text), Format::Text);
    let titled = |level: &Level| level.title() == Some(&level.number().to_string());
    assert_eq!(levels.flatten().filter(titled).count(), 100_000);
}

#[test]
fn a_collection_with_notes_of_every_sort_keeps_its_titles() {
    let text = format!(
        ";----------\n; My set\n;----------\nTitle: The whole set\nDate: 12.03.99\n2001-03-04\n\n\
         Level 1: Start\n{HALLWAY}Author: A. N. Other\nID: 7\nComment:\nLike this:\n\n#####\n--\nComment-End:\n\n\
         {HALLWAY}Comment: one line\nTitle: *** 2 ***\n\nSolution:\nrRR\nlLL\nuurrdd\n\n\
         {HALLWAY}\n### Four\n\n```\n{HALLWAY}```\n\n;\n; Five\n;\n{}\x1a",
        HALLWAY.trim_end()
    );
    assert_eq!(outline("sokoban", &text), ["Level 1: Start", "*** 2 ***", "-", "Four", "Five"]);
}

#[test]
fn numbers_that_count_up_are_titles() {
    assert_eq!(outline("sokoban", &format!("9\n{HALLWAY}\n10\n{HALLWAY}")), ["9", "10"]);
    assert_eq!(outline("sokoban", &format!("#1\n\n{HALLWAY}\n#2\n\n{HALLWAY}")), ["1", "2"]);
    assert_eq!(outline("sokoban", &format!("1\n{HALLWAY}\n3\n{HALLWAY}")), ["1", "3"]);
    assert_eq!(outline("flood-it", "1\n123\n231\n\n2\n\n321\n213\n"), ["1", "2"]);
    assert_eq!(outline("flood-it", "123\n231\n\n124\n213\n"), ["-", "-"]);
}

#[test]
fn a_bad_level_keeps_its_number_and_spares_the_rest() {
    let text = "; a\n**\n**\n\n; b\n**\n;*\n**\n\n;; level c\n;; level d\n*.\n\n;; expct cost 1\n**\n\n; f\n**";
    assert_eq!(outline("gameball", text), ["a", "!7", "!10", "d", "!14", "f"]);
    assert_eq!(outline("loopover", "AB\n;; gaol\nBA\n\n; two\nAB\n;; goal\nBA"), ["!2", "two"]);
}

#[test]
fn a_broken_default_fails_the_levels_that_rely_on_it() {
    let text =
        ";; default goal\nA?\n\nAB\n\n; own\nAB\n;; goal\nBA\n\nBA\n\n;; default goal\nAB\n\nBA";
    assert_eq!(outline("loopover", text), ["!2", "own", "!2", "-"]);
    assert_eq!(outline("loopover", ";; default gaol\nAB\n\nBA\n\nAB"), ["!1", "!1"]);
    assert_eq!(outline("gameball", ";; default width x\n**\n\n*.\n.*\n\n**"), ["!1", "-", "!1"]);
}

#[test]
fn faulty_directives_name_their_cause() {
    assert_refused("gameball", ";; levle a\n**", 1, "did you mean `level`?");
    assert_refused("gameball", ";; expect fun\n**", 1, "choose from: solvable");
    assert_refused("gameball", ";; expect value 3\n**", 1, "no objective");
    assert_refused("gameball", ";; expect cost three\n**", 1, "not a whole number");
    assert_refused("gameball", ";; expect cost 1 2\n**", 1, "unexpected '2'");
    assert_refused("gameball", ";; expect cost 1\n;; expect cost 2\n**", 2, "already");
    assert_refused("gameball", ";; width 0\n**", 1, "from 1 to 128");
    assert_refused("gameball", "**\n;; expect cost 1\n", 2, "no picture follows");
    assert_refused("gameball", "**\n;; default goal\n", 2, "no picture follows");
    assert_refused("keys-and-doors", ";; set keys 10\n@>", 1, "from 0 to 9");
    assert_refused("keys-and-doors", ";; set key 1\n@>", 1, "did you mean `keys`?");
    assert_refused("loopover", ";; goal\nAB", 1, "must follow a level");
    assert_refused("loopover", "AB\n;; goal\n", 2, "no picture follows");
    assert_refused("loopover", "AB\n;; expect cost 1\n;; goal\nBA", 2, "before a goal");
    assert_refused("loopover", "AB\nCD", 1, "no goal picture");
    assert_refused("loopover", "AB\nCD\n;; goal\nABC\nDEF", 4, "it is 2x3, and the level is 2x2");
    assert_refused("loopover", "AB\nCD\n;; goal\nAB\nC", 4, "r2c2");
}

#[test]
fn faulty_pictures_name_their_cause() {
    assert_refused("sokoban", "#####\n#@\u{a0}.#\n#####", 2, "non-breaking space");
    assert_refused("sokoban", "#####\n\t#@$.#\n#####", 2, "a tab");
    assert_refused("bloxorz", "---", 1, "no cell");
    assert_refused("peg-triangle", "  .\n o o\no oo", 3, "out of step");
    assert_refused("toads-and-frogs", "; title\n;TT_FFF", 2, "';' stands before");
    assert_refused("sliding", "; 2 3 0", 1, "';' stands before");
    assert_refused("theseus", "+--+--+\n|T  E |\n+- +--+", 3, "partly a fence");
    assert_refused("theseus", "+--+--+\n|T E  |\n+--+--+", 2, "'E' cannot stand");
    assert_refused("theseus", "+--+--+\n|T  E |", 2, "ends too soon");
}

#[test]
fn boards_stop_at_128_cells_a_side() {
    let rules = builtin("gameball");
    assert!(rules.level_from_rows(vec!["*".repeat(128); 128]).is_ok());
    assert_refused("gameball", &"*".repeat(129), 1, "too many columns");
    assert_refused("gameball", &"*\n".repeat(129), 129, "too many rows");
    assert_refused("gameball", &"*".repeat(1 << 20), 1, "too many cells");
    let hex = ["o ".repeat(128), " o".repeat(128)];
    assert!(builtin("peg-triangle").level_from_rows(hex).is_ok());
    assert_refused("peg-triangle", &"o ".repeat(129), 1, "too many columns");
    assert_refused("theseus", &format!("+{}", "-+".repeat(129)), 1, "too many columns");
}

#[test]
fn a_file_without_levels_says_why() {
    assert_refused("sokoban", "", 0, "no level in test");
    assert_refused("gameball", "Some words here\n\nabc*defg\n", 3, "taken as prose");
    assert_refused("sliding", "7", 1, "bare number");
    let xml = "<?xml version=\"1.0\"?>\n<Levels/>";
    assert_refused("sokoban", xml, 1, "--format slc");
    assert_refused("sokoban", "5#|#@$.#|5#", 1, "--format sok");
    assert_refused("rush-hour", "01 ooooooooooooAAoooooooooooooooooooooo 5", 1, "--format rush");
    for format in [Format::Sok, Format::Slc, Format::Rush, Format::Lines] {
        assert_refused_as("sokoban", "\n", format, 0, "no level");
    }
}

#[test]
fn doubtful_readings_give_a_warning() {
    let warning =
        |puzzle, text: &str| builtin(puzzle).level(text).unwrap().warnings()[0].to_string();
    assert!(warning("rush-hour", "EXPERT\n...B..\nAA.B..").contains("splits 'E'"));
    assert!(warning("sliding", "12\n3 4\n5 0").contains("not read as a row"));
    assert!(warning("rush-hour", "ooAAoo").contains("no square"));
    assert!(warning("sliding", "1 2 3 4 5 6 7 0 8\n1 2 3 4 5 6 0 7 8").contains("--format lines"));
    assert!(warning("sokoban", &format!("; One\n;\n{HALLWAY}")).contains("not read as a row"));
}

#[test]
fn remarks_that_only_resemble_rows_stay_remarks() {
    assert_eq!(outline("sliding", "; 1\n1 2 3\n4 5 0\n\n; 1 2 3 0\n"), ["1"]);
    assert_eq!(outline("gameball", ";***\n;*.*\n\n; kept\n**"), ["kept"]);
    assert_eq!(outline("rush-hour", "Expert\n...B..\nAA.B.."), ["Expert"]);
    assert_eq!(outline("gameball", "**\n**\n\t\n**\n**"), ["-", "-"]);
}

#[test]
fn one_level_comes_from_a_string_or_from_rows() {
    let rules = builtin("gameball");
    assert!(rules.level("**\n\n**").unwrap_err().to_string().contains("found 2"));
    assert_eq!(line_of(&rules.level_from_rows(["**", "Some title"]).unwrap_err()), 2);
    assert!(rules.level_from_rows(["**\n**"]).is_err());
    assert!(rules.level_from_rows([""; 0]).unwrap_err().to_string().contains("no cell"));
    assert!(matches!(rules.load_levels(in_project("no-such-file")), Err(Error::Io { .. })));
    assert!("sock".parse::<Format>().unwrap_err().to_string().contains("`sok`"));
}

#[test]
fn sok_files_keep_titles_and_skip_saved_games() {
    let text = format!(
        ":: notes\nTitle: The set\n\n1\n\n{HALLWAY}\nAuthor: Somebody\n\nSolution\n2(r)R*\nTitle: Best\n\n\
         Second\n{HALLWAY}\nTitle: Renamed\n\n3(2#)|#pb.#|5#\n\nTypo\n#####\n#@x.#\n#####\n\n; Last\n{HALLWAY}"
    );
    assert_eq!(outline_as("sokoban", &text, Format::Sok), ["1", "Renamed", "-", "!27", "Last"]);
    let refused = |text: &str, words| assert_refused_as("sokoban", text, Format::Sok, 1, words);
    refused("99999999999999999999999#", "too many cells");
    refused("99(99(99(99#)))", "too many cells");
    refused("200(#|)", "too many rows");
    refused(&format!("{}#", "(".repeat(1000)), "nest");
    refused("2(##", "never closed");
    refused("##)", "closes nothing");
    refused("###3", "repeats nothing");
}

#[test]
fn slc_files_load_with_a_doctype_and_a_legacy_encoding() {
    let xml = b"<?xml version='1.0' encoding='ISO-8859-1'?>\n<!DOCTYPE SokobanLevels SYSTEM 'levels.dtd'>\n\
        <SokobanLevels><Level Id='Caf\xe9'><L>#@$.#</L></Level>\n<Level Id='2'><L>#@x.#</L></Level>\n\
        <Level/><Level><L>#&#64;$.#</L></Level></SokobanLevels>";
    let source = Source::from_bytes("test", xml);
    assert_eq!(outline_as("sokoban", source.text(), Format::Slc), ["Café", "!4", "!5", "-"]);
    assert_refused_as("sokoban", "<a>\n<b></a>", Format::Slc, 2, "not well-formed");
    assert_refused_as("sokoban", &"<a b='/>'>".repeat(100_000), Format::Slc, 1, "nest");
}

#[test]
fn rush_rows_may_lack_their_numbers() {
    let board = "oooBoooooBooAAoBooooooooooCCCooooooo";
    let text =
        format!("# mine\n03 {board} 32\n03 {board}\n{board} 32\n\n{board}\n;3 {board}\n{board}o");
    let levels = read_as("rush-hour", &text, Format::Rush);
    let (cost, states) = (Expectation::Cost(3), Expectation::States(32));
    let claims: Vec<_> = levels.iter().flatten().map(Level::expectations).collect();
    assert_eq!(claims, [&[cost, states][..], &[cost], &[states], &[]]);
    assert_eq!(outline_as("rush-hour", &text, Format::Rush)[4..], ["!7", "!8"]);
}

#[test]
fn lines_files_have_a_level_on_each_line() {
    let text = "My boards\n1 2 3 0\n1 x 3 0\n;; level wide\n;; width 3\n1 2 3 4 0 5\n1 2 0 3";
    assert_eq!(outline_as("sliding", text, Format::Lines), ["My boards", "!3", "wide", "-"]);
}

#[test]
fn corrections_are_refused_for_a_file_that_has_changed() {
    let file = ";; expect cost 2\n;; expect needs jump\n;; expect solution jump r1c1 right\n**.\n";
    let level = Rules::builtin("gameball").unwrap().level(file).unwrap();
    assert_eq!(level.to_text().unwrap(), file);
    let revision = gridrule::Solver::new().revise(&Puzzle::new(level).unwrap()).unwrap();
    let apply = |now: &str| {
        gridrule::Correction::apply(revision.corrections.as_ref().unwrap(), now.as_bytes())
    };
    assert_eq!(apply(file).unwrap(), file.replace('2', "1").as_bytes());
    assert!(apply(&file.replace("**.", ".**")).unwrap_err().to_string().contains("has changed"));
}
