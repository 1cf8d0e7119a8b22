//! `gridrule judge`, and `solve` with `--trace` and `--dot`.

use std::str::Lines;

use crate::support::{Folder, feed, run};

/// Gameball as the contest's judge plays it, with nothing from the crate.
#[derive(Clone, Debug)]
struct Table(Vec<Vec<bool>>);

impl Table {
    fn new(rows: usize, cols: usize, holes: &[(usize, usize)]) -> Self {
        let row = |row| (1..=cols).map(|col| !holes.contains(&(row, col))).collect();
        Self((1..=rows).map(row).collect())
    }

    fn input(&self) -> String {
        let glyph = |&ball: &bool| if ball { '*' } else { '.' };
        let rows: String =
            self.0.iter().flat_map(|row| row.iter().map(glyph).chain(['\n'])).collect();
        format!("{} {}\n{rows}", self.0.len(), self.0[0].len())
    }

    fn flip(&mut self, row: usize, col: usize, holds_ball: bool) {
        assert_eq!(self.0[row - 1][col - 1], holds_ball, "r{row}c{col} of\n{}", self.input());
        self.0[row - 1][col - 1] = !holds_ball;
    }

    /// Plays one answer, and gives its number of operations.
    fn check(mut self, output: &mut Lines) -> Option<usize> {
        let count = Some(output.next().unwrap()).filter(|&line| line != "-1")?.parse().unwrap();
        for _ in 0..count {
            let line = output.next().unwrap();
            let numbers: Vec<usize> = line.split(' ').map(|word| word.parse().unwrap()).collect();
            let [r1, c1, r2, c2] = numbers[..] else { panic!("{line}") };
            self.flip(r1, c1, true);
            self.flip(r2, c2, false);
            match (r1.abs_diff(r2), c1.abs_diff(c2)) {
                (0, 1) | (1, 0) => {}
                (0, 2) | (2, 0) => self.flip(r1.midpoint(r2), c1.midpoint(c2), true),
                _ => panic!("{line}"),
            }
        }
        assert_eq!(self.0.concat().iter().filter(|&&ball| ball).count(), 1);
        Some(count)
    }
}

/// The number of operations in the answer to each table.
fn judge(tables: &[Table]) -> Vec<Option<usize>> {
    let cases: String = tables.iter().map(Table::input).collect();
    let run = feed("judge gameball", format!("{}\n{cases}", tables.len())).exits(0);
    let mut output = run.stdout.lines();
    let counts = tables.iter().map(|table| table.clone().check(&mut output)).collect();
    assert_eq!(output.next(), None);
    counts
}

#[test]
fn every_case_of_the_contest_gets_a_legal_answer() {
    let pairs = |a, b| (1..=a).flat_map(move |first| (1..=b).map(move |second| (first, second)));
    let tables: Vec<Table> = pairs(10, 10)
        .flat_map(|(rows, cols)| pairs(rows, cols).map(move |at| Table::new(rows, cols, &[at])))
        .collect();
    let counts: Vec<usize> = judge(&tables).into_iter().flatten().collect();
    assert_eq!((tables.len(), counts.len()), (3025, 3020));
    let (worst, sum) = (*counts.iter().max().unwrap(), counts.iter().sum::<usize>());
    assert!(worst <= 422, "{worst}");
    println!("worst {worst}, sum {sum}");
}

#[test]
#[ignore = "needs the reference data in the folder GRIDRULE_DATA"]
fn the_impossible_cases_are_those_of_the_reference_table() {
    let folder = std::path::PathBuf::from(std::env::var_os("GRIDRULE_DATA").unwrap());
    let text = std::fs::read_to_string(folder.join("gameball-optimal.tsv")).unwrap();
    let read = |line: &str| {
        let fields: Vec<Option<usize>> = line.split('\t').map(|word| word.parse().ok()).collect();
        let [rows, cols, row, col] = [0, 1, 2, 3].map(|at| fields[at].unwrap());
        (Table::new(rows, cols, &[(row, col)]), fields[4])
    };
    let (tables, optima): (Vec<_>, Vec<_>) = text.lines().skip(1).map(read).unzip();
    assert_eq!(tables.len(), 3025);
    for (count, optimum) in judge(&tables).into_iter().zip(optima) {
        assert!(count.is_some() == optimum.is_some() && count >= optimum);
    }
}

#[test]
fn a_case_that_the_construction_declines_is_searched() {
    let two_holes = Table::new(3, 3, &[(1, 1), (2, 2)]);
    let counts = judge(&[two_holes, Table::new(1, 3, &[]), Table::new(1, 1, &[])]);
    assert!(matches!(counts[..], [Some(6..), None, Some(0)]), "{counts:?}");
}

#[test]
fn a_search_that_is_stopped_is_never_called_impossible() {
    let input = format!("3\n1 2\n.*\n{}1 1\n.\n", Table::new(6, 6, &[(1, 1), (3, 4)]).input());
    let run = feed("judge gameball --timeout 0", input).exits(3).tells("stopped at case");
    assert!(!run.stdout.contains("-1"));
}

#[test]
fn gameball_input_may_be_saved_and_spaced_in_any_usual_way() {
    let clean = "2\n1 3\n.**\n2 2\n**\n*.\n";
    for input in [
        clean,
        clean.trim_end(),
        &format!("\u{feff}{}\x1a", clean.replace('\n', "\r\n")),
        &clean.replace('\n', " \t\n"),
        "\n2\n\n1  3\n  .**\n\n\n2\t2\n**\n*.\n\n",
    ] {
        let answer = "3\n1 2 1 1\n1 3 1 2\n1 1 1 3\n-1\n";
        assert_eq!(feed("judge gameball", input).exits(0).stdout, answer, "{input:?}");
    }
    Folder::new().with("in", clean).run("judge gameball in").exits(0).prints("-1\n");
}

#[track_caller]
fn assert_rejected(contest: &str, faults: &[(&str, &str, &str)]) {
    for (input, place, cause) in faults {
        let run = feed(&format!("judge {contest}"), input).exits(2).tells(cause);
        assert_eq!(run.tells(&format!("<stdin>:{place}")).stdout, "");
    }
}

#[test]
fn bad_gameball_input_gets_its_place_and_cause() {
    let faults = [
        ("", "1:1", "the input is empty"),
        (" \n\n", "1:1", "the input is empty"),
        (".**\n", "1:1", "expected the number of cases, but found '.**'"),
        ("-1\n", "1:1", "expected the number of cases"),
        ("99999999999999999999999\n", "1:1", "the number of cases is too large"),
        ("4000000000\n1 2\n.*\n", "3:3", "the input ends before case 2 of 4000000000"),
        ("1\n2", "2:2", "expected the number of columns of case 1, but found the end"),
        ("1\n2 3\n.**\n", "3:4", "expected row 2 of case 1, but found the end"),
        ("2\n2 3\n.**\n1 1\n.\n", "4:1", "expected row 2 of case 1, but found '1'"),
        ("2\n1 3\n.**\n***\n", "4:1", "expected the number of rows of case 2, but found '***'"),
        ("1\n0 3\n", "2:1", "case 1 cannot have 0 rows"),
        ("1\n3 129\n", "2:3", "case 1 cannot have 129 columns"),
        ("1\n2 3\n.**\n**\n", "4:1", "this row has length 2, not 3"),
        ("1\n2 3\n.**\n*o*\n", "4:2", "'o' is not a glyph"),
        ("1\n1 3\n.*\u{200b}*\n", "3:3", "U+200B is not a glyph"),
        ("1\n1 2\n.*\n1 2\n.*\n", "4:1", "expected the input to end after case 1"),
    ];
    assert_rejected("gameball", &faults);
}

#[test]
fn a_fox_board_may_be_rows_or_a_list() {
    for input in [
        "o..\n.oo\no..",
        "\u{feff}\r\n  o.. \r\n  .oo\t\r\n  o..\r\n\r\n",
        r#"{"o..", ".oo", "o.."}"#,
        "{\"o..\",\r\n \".oo\",\r\n\r\n \"o..\",\r\n}\r\n",
        r#"["o..",".oo","o.."]"#,
        "['o..', '.oo', 'o..']\n",
    ] {
        assert_eq!(feed("judge fox-and-go-2", input).exits(0).stdout, "4\n", "{input:?}");
    }
    assert_eq!(feed("judge fox-and-go-2", "oo\n").exits(0).stdout, "0\n");
}

#[test]
fn a_bad_fox_board_gets_its_place_and_cause() {
    let faults = [
        ("\n", "1:1", "the input is empty"),
        ("...\n.0.\n", "2:2", "'0' is not a glyph"),
        ("...\n.x.\n", "2:2", "'x' is not a glyph"),
        (". o .\n", "1:2", "a space is not a glyph"),
        ("...\n.o\n...\n", "2:1", "this row has 2 cells"),
        (".o\n..\n\no.\n", "4:1", "the input goes on after a blank line"),
        (r#"{"...", ".o", "..."}"#, "1:10", "this row has 2 cells"),
        (r#"{"..", ".O"}"#, "1:10", "'O' is not a glyph"),
        (r#"{"..", ".o"#, "1:9", "quote is never closed"),
        (r#"{".., ".o"}"#, "1:3", "quote is never closed"),
        (r#"{"..", ".o""#, "1:12", "expected ',' or '}', but found the end"),
        (r#"["..", ".o"}"#, "1:12", "expected ',' or ']', but found '}'"),
        (r#"{"..", ""}"#, "1:9", "this row is empty"),
        ("{}", "1:2", "expected a row in straight quotes"),
        ("{“.o”}", "1:2", "expected a row in straight quotes"),
        ("{\".o\"}\nReturns: 1", "2:1", "expected the input to end after the list"),
        (&".\n".repeat(129), "129:1", "too many rows"),
    ];
    assert_rejected("fox-and-go-2", &faults);
}

#[test]
fn a_trace_follows_the_solution_and_stays_out_of_json() {
    let line = "W1: 1 stone at r1c1; neighbours E1; unsafe none";
    feed("solve fox-and-go-2 - --trace", "o..").exits(0).prints(line).prints("1. W1: place r1c2");
    let run = feed("solve fox-and-go-2 - --trace --json", "o..").exits(0).tells(line);
    assert_eq!(run.column("value"), serde_json::json!([1]));
}

#[test]
fn the_dot_file_has_a_graph_for_each_level() {
    let folder = Folder::new().with("levels", "o..\n\n.o.\n");
    assert_eq!(folder.run("solve fox-and-go-2 levels --dot g.dot --json").exits(0).json().len(), 2);
    let dot = std::fs::read_to_string(folder.path("g.dot")).unwrap();
    assert_eq!((dot.matches("graph components {").count(), dot.matches(" -- ").count()), (2, 3));
    folder.run("solve fox-and-go-2 levels --dot levels").exits(2).tells("already uses that file");
    folder.run("solve fox-and-go-2 levels --dot -").exits(2).tells("standard output");
}

#[test]
fn there_is_no_trace_where_the_plugin_does_not_fit() {
    run("solve gameball --trace").exits(2).tells("does not fit these rules");
    let folder = Folder::new();
    folder.feed("solve fox-and-go-2 - --dot g.dot", "ox.").exits(2).tells("r1c2 holds `black`");
    assert!(!folder.path("g.dot").exists());
}
