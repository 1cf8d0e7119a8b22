//! Files and option values, good and bad.

use serde_json::{Value, json};

use crate::support::{Folder, ONE_JUMP, feed, levels, run};

#[test]
fn level_files_as_people_save_them_give_what_is_expected() {
    let samples = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/levels");
    let expected = std::fs::read(samples.join("expected.json")).unwrap();
    for case in serde_json::from_slice::<Vec<Value>>(&expected).unwrap() {
        let (file, rules) = (case["file"].as_str().unwrap(), case["rules"].as_str().unwrap());
        let extra = case["args"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let extra = extra.collect::<Vec<_>>().join(" ");
        let folder = Folder::new().with(file, std::fs::read(samples.join(file)).unwrap());
        let run = folder.run(&format!("solve {rules} {file} --json --optimal {extra}"));
        if let Some(error) = case.get("error") {
            run.exits(2).tells(&format!("{file}:{}:", error["line"]));
            continue;
        }
        assert_eq!(run.column("cost"), case["costs"], "{file}");
        assert!(case.get("titles").is_none_or(|titles| *titles == run.column("title")), "{file}");
        run.exits(0);
    }
}

#[test]
fn bad_files_name_the_place_and_the_cause() {
    let folder = Folder::new()
        .with("glyph.txt", "**.\n*x*\n")
        .with("ragged.txt", "**.\n**\n***\n")
        .with("empty.txt", "")
        .with(
            "broken.rules",
            "piece ball \"*\"\nmove go: [bal empty] -> [empty ball]\ngoal none(ball)",
        );
    std::fs::create_dir(folder.path("folder")).unwrap();
    for (files, place, cause) in [
        ("gameball glyph.txt", "glyph.txt:2:2", "'x' is not a glyph"),
        ("gameball ragged.txt", "ragged.txt:2", "2 cells"),
        ("gameball empty.txt", "empty.txt", "no level"),
        ("gameball empty.txt --level 3", "empty.txt", "no level"),
        ("gameball gone.txt", "gone.txt", "cannot read"),
        ("gameball folder", "folder", "cannot read"),
        ("folder", "folder", "cannot read"),
        ("empty.txt", "empty.txt", "goal"),
        ("gone.rules", "gone.rules", "cannot read"),
        ("sokoban.rules", "cannot read sokoban.rules", "just `sokoban`"),
        ("sokobn", "sokobn", "did you mean `sokoban`?"),
        ("broken.rules", "broken.rules:2:11", "`ball`"),
    ] {
        for command in ["solve", "test", "count", "compare", "explain", "verify --moves empty.txt"]
        {
            let run = folder.run(&format!("{command} {files}")).exits(2).tells(place).tells(cause);
            assert_eq!(run.stdout, "", "{command} {files}");
        }
    }
}

#[test]
fn bad_values_say_what_to_give() {
    for (option, message) in [
        ("--timeout NaN", "number of seconds"),
        ("--timeout -1", "number of seconds"),
        ("--memory 12Q", "such as 512M"),
        ("--memory -1G", "such as 512M"),
        ("--max-nodes -5", "whole number"),
        ("--threads 0", "from 1 to"),
        ("--weight inf", "1 or more"),
        ("--weight -2", "1 or more"),
        ("--width 0", "1 or more"),
        ("--level 0", "counted from 1"),
        ("--level -1", "such as 3"),
        ("--level 3-2", "lower number"),
        ("--level 2", "there is no level 2"),
        ("--level 1-18446744073709551615", "the file has 1 level"),
        ("--format xsv", "choose from"),
        ("--notation lrud", "did you mean `lurd`?"),
        ("--strategy bsf", "did you mean `bfs`?"),
        ("--heuristic bals", "did you mean `balls`?"),
    ] {
        feed(&format!("solve gameball - {option}"), ONE_JUMP).exits(2).tells(message);
    }
    run("solve gameball --format sok").exits(2).tells("LEVELS");
}

#[test]
fn chosen_levels_keep_their_numbers() {
    let file = levels(&["*x*\n", ONE_JUMP, ONE_JUMP, ONE_JUMP]);
    for (choice, numbers) in [("2", json!([2])), ("2-3", json!([2, 3])), ("3-", json!([3, 4]))] {
        let run = feed(&format!("solve gameball - --json --level {choice}"), &file).exits(0);
        assert_eq!(run.column("level"), numbers);
    }
}

#[test]
fn a_bad_level_goes_to_standard_error_and_the_others_run() {
    for command in ["solve", "count", "test", "explain", "compare --strategies bfs"] {
        let run =
            feed(&format!("{command} gameball - --json"), levels(&[ONE_JUMP, "*x*\n", ONE_JUMP]));
        assert_eq!(
            run.exits(2).tells("<stdin>:3:2").tells("level 2").column("level"),
            json!([1, 3])
        );
    }
}

#[test]
fn a_file_hides_a_built_in_name_but_a_folder_does_not() {
    let folder = Folder::new().with("sokoban", run("show gameball").stdout);
    std::fs::create_dir(folder.path("gameball")).unwrap();
    folder.feed("solve sokoban -", ONE_JUMP).exits(0);
    folder.feed("solve gameball -", ONE_JUMP).exits(0);
}

#[test]
fn escape_sequences_never_reach_the_terminal() {
    let title = "a\x1b[2J\x07\u{9b}31m\u{202e}b";
    let folder = Folder::new()
        .with("good", format!(";; level {title}\n;; expect cost 2\n{ONE_JUMP}"))
        .with("bad", "*\x1b*");
    let commands = ["solve", "count", "test", "explain", "compare", "verify --moves -"];
    for (command, file) in
        commands.into_iter().flat_map(|command| [(command, "good"), (command, "bad")])
    {
        for json in ["", "--json"] {
            let run = folder.feed(&format!("{command} gameball {file} {json}"), title);
            let shown = run.stdout.clone() + &run.stderr;
            assert!(
                !shown.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']),
                "{command}: {shown:?}"
            );
            if file == "good" && !json.is_empty() {
                assert_eq!(run.json()[0]["title"], title);
            }
        }
    }
}
