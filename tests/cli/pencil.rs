//! The commands on pencil puzzles.

use serde_json::json;

use crate::support::{Folder, feed, run};

const LEVEL: &str =
    "6..29.....4.......728....5...3...6..5...1.....94.3.712...9..3.83...........54...1";
const SOLVED: &str =
    "635298147149357826728164953213479685576812439894635712451926378362781594987543261";

fn rows(line: &str) -> Vec<&str> {
    (0..9).map(|row| &line[9 * row..][..9]).collect()
}

#[test]
fn solve_gives_the_start_and_the_end_of_any_puzzle() {
    let solved = feed("solve sudoku - --json", LEVEL).exits(0);
    assert_eq!(
        [solved.column("start"), solved.column("end")],
        [json!([rows(LEVEL)]), json!([rows(SOLVED)])]
    );
    assert_eq!(solved.column("strategy"), json!(["sat"]));
    feed("solve sudoku -", LEVEL).exits(0).prints("9 │ 987543261");
    assert_eq!(feed("solve gameball - --json", "**.").column("end"), json!([["..*"]]));
    assert_eq!(feed("solve akari - --json", ".3").exits(1).column("end"), json!([null]));
}

#[test]
fn sudokus_load_as_people_paste_them() {
    let banded = |gap: &str, bar: &str, ruling: &str| {
        let band = |cells: &str| cells.chars().map(String::from).collect::<Vec<_>>().join(gap);
        let row = |row: &&str| [&row[..3], &row[3..6], &row[6..]].map(band).join(bar) + "\n";
        let bands: Vec<String> =
            rows(LEVEL).chunks(3).map(|rows| rows.iter().map(row).collect()).collect();
        bands.join(ruling)
    };
    let framed = |line: &str| {
        if line.starts_with('-') { format!("+{line}+\n") } else { format!("| {line} |\n") }
    };
    let boxed: String = format!(
        "-------+-------+-------\n{}-------+-------+-------",
        banded(" ", " | ", "-------+-------+-------\n")
    )
    .lines()
    .map(framed)
    .collect();
    for text in [
        LEVEL.replace('.', "0"),
        banded("", "", ""),
        banded("", "|", "---+---+---\n"),
        banded(" ", " | ", "------+-------+------\n").replace('\n', "\r\n"),
        banded("", " ", "\n"),
        banded("\t", "\t", ""),
        banded(",", ",", "").replace('.', "0"),
        format!("Grid 01\n{}", banded("", "", "").replace('.', "0")),
        banded(", ", ", ", "").replace('.', "0").lines().map(|row| format!("[{row}],\n")).collect(),
        boxed,
    ] {
        let twice = feed("solve sudoku - --json", format!("{text}\n\n{text}")).exits(0);
        assert_eq!(
            (twice.column("start"), &*twice.stderr),
            (json!([rows(LEVEL), rows(LEVEL)]), ""),
            "{text}"
        );
    }
    assert_eq!(feed("solve sudoku - --json", format!("{LEVEL}\n{LEVEL}\n")).json().len(), 2);
    feed("solve sudoku -", &LEVEL[1..]).exits(2).tells("80 cells");
    feed("solve sudoku -", LEVEL.replacen('.', "q", 1)).exits(2).tells("'q'");
}

#[test]
fn nonograms_are_read_alone_and_in_packs() {
    let one = "title \"A &amp; B\"\nwidth 3\nheight 2\n\nrows\n1,1\n0\n\ncolumns\n1\n0\n1\n\ngoal \"101000\"\n";
    let folder = Folder::new().with("a.non", one).with("a.nonpack", format!("{one}====\n{one}"));
    let solved = folder.run("solve nonogram a.non --json").exits(0);
    assert_eq!(
        (solved.column("end"), solved.column("title")),
        (json!([["#.#", "..."]]), json!(["A & B"]))
    );
    assert_eq!(folder.run("solve nonogram a.nonpack --json").exits(0).json().len(), 2);
    feed("solve nonogram - --format non", one.replace("height 2", "height 5"))
        .exits(2)
        .tells("the height is 5");
    feed("solve nonogram - --format non", one.replace("1,1", "1a,1b")).exits(2).tells("colours");
    feed("solve nonogram -", "..").tells("has no clues");
}

#[test]
fn solutions_are_listed_counted_and_expected() {
    let listed = run("solve nonogram --level 2 --solutions 5 --json").exits(0).json().remove(0);
    let mut ends = [0, 1].map(|at| listed["solutions"][at]["end"].to_string());
    ends.sort();
    assert_eq!(
        (ends, &listed["solutions"][2]),
        ([r##"["#.",".#"]"##, r##"[".#","#."]"##].map(String::from), &json!(null))
    );
    run("count nonogram --level 2").exits(0).prints("2 solutions");
    assert_eq!(run("count nonogram --level 2 --symmetry --json").column("solutions"), json!([1]));
    feed("test akari -", ";; expect solutions 1\n..").exits(1).prints("found at least 2");
    feed("test akari -", ";; expect solutions 3\n..").exits(1).prints("found 2");
    feed("test queens -", ";; expect solutions 2\n....\n....\n....\n....").exits(0);
}

#[test]
fn analyze_says_what_an_author_asks() {
    let line =
        |level: &str, exit| feed("analyze sudoku - --json", level).exits(exit).json().remove(0);
    let spare = line(&LEVEL.replacen('.', "3", 1), 0);
    assert!(
        spare["unique"] == true
            && spare["spare_clues"].as_array().unwrap().contains(&json!("r1c2"))
    );
    let loose = line(&LEVEL.replacen('6', ".", 1), 0);
    assert!(loose["unique"] == false && loose["differing_cells"][0] == "r1c1");
    let conflict = &line(&LEVEL.replacen('.', "9", 1), 1)["conflict"];
    assert_eq!(
        (&conflict["clues"], &conflict["rules"][0]["part"]),
        (&json!(["r1c2", "r1c5"]), &json!("in row 1"))
    );
    run("analyze sudoku --level 4").exits(1).prints("Conflicting clues").prints("distinct(u)");
}

#[test]
fn verify_reads_a_board_and_names_what_it_breaks() {
    let folder = Folder::new().with("level.txt", LEVEL);
    let verify = |answer: &str| folder.feed("verify sudoku level.txt --moves -", answer);
    verify(SOLVED).exits(0);
    verify(&folder.run("solve sudoku level.txt").stdout).exits(0);
    verify(&SOLVED.replacen("35", "53", 1)).exits(1).prints("in column 2, in column 3");
    verify(&SOLVED.replacen('3', ".", 1)).exits(1).prints("Unfinished");
    verify(&SOLVED.replacen('6', "7", 1)).exits(1).prints("Illegal");
    verify("123\n456").exits(2).tells("does not fit");
    let broken = folder
        .feed("verify sudoku level.txt --moves - --json", "digit r1c2 9")
        .column("broken_rules");
    assert_eq!(broken[0][0]["cells"], json!(["r1c2", "r1c5"]));
    for name in ["killer-sudoku", "nonogram", "hitori", "pentominoes", "star-battle"] {
        let printed = run(&format!("solve {name} --level 1")).stdout;
        feed(&format!("verify {name} --level 1 --moves -"), printed).exits(0);
    }
}

#[test]
fn strategies_and_exports_keep_to_their_sort_of_puzzle() {
    assert_eq!(
        run("compare akari --level 1 --json").exits(0).column("strategy"),
        json!(["sat", "backtrack"])
    );
    run("solve akari --level 1 --strategy bfs").exits(2).tells("use `sat` or `backtrack`");
    run("solve sokoban --level 1 --strategy sat").exits(2).tells("needs a pencil puzzle");
    feed("export akari - --dimacs", "..").exits(0).prints("c 1 r1c1 lamp").prints("\np cnf ");
    run("export sokoban --level 1 --dimacs").exits(2).tells("only for pencil puzzles");
    run("explain flow --level 1").exits(0).prints("sat, on");
}

#[test]
fn pictures_have_zones_and_margins() {
    let folder = Folder::new();
    folder.run("solve killer-sudoku --level 1 --svg killer.svg").exits(0);
    folder.run("solve nonogram --level 1 --svg heart.svg --html heart.html").exits(0);
    let has = |file, class: &str| folder.read(file).contains(&format!("class=\"{class}\""));
    assert!(
        has("killer.svg", "outline") && has("killer.svg", "ground") && has("killer.svg", "clue")
    );
    assert!(has("heart.svg", "clue") && !has("heart.svg", "outline"));
}
