//! Pipes that close, Ctrl-C, and limits that the system sets.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};

use crate::support::{ENDLESS, Folder, Run};

fn start(folder: &Folder, arguments: &str) -> Child {
    let mut command = folder.command(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn a_closed_pipe_is_quiet_and_ends_the_work() {
    let folder = Folder::new().with("r.rules", ENDLESS);
    for arguments in [
        "solve r.rules --strategy bfs --threads 1",
        "solve r.rules --strategy bfs --threads 2 --json",
        "compare r.rules --strategies bfs,dijkstra --json",
        "list",
        "show sokoban",
        "completions zsh",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(arguments).stdout(writer).output().unwrap();
        assert_eq!(Run::from(output).exits(0).stderr, "", "{arguments}");
    }
}

#[cfg(unix)]
fn press_ctrl_c(child: &Child) {
    let kill = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_what_there_is_and_starts_no_more() {
    let folder = Folder::new().with("r.rules", ENDLESS.to_owned() + &"\noo\n".repeat(5));
    let mut child = start(&folder, "solve r.rules --strategy bfs --threads 2 --json");
    let (mut stdout, mut printed) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    stdout.read_line(&mut printed).unwrap();
    press_ctrl_c(&child);
    stdout.read_to_string(&mut printed).unwrap();
    let run = Run { stdout: printed, ..child.wait_with_output().unwrap().into() };
    let lines = run.exits(3).tells("not started").json();
    assert_eq!(lines[0]["status"], "solved");
    assert!(lines.len() <= 3);
    for line in &lines[1..] {
        assert_eq!([&line["status"], &line["reason"]], ["stopped", "the search was cancelled"]);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_wait_for_standard_input() {
    use std::io::Write;

    let folder = Folder::new();
    let mut child = start(&folder, "solve gameball -");
    // More than a pipe holds, so the command is reading by the time that this is written.
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(&vec![b'\n'; 2 << 20]).unwrap();
    press_ctrl_c(&child);
    Run::from(child.wait_with_output().unwrap()).exits(3);
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_the_address_space_stops_the_search_and_not_the_program() {
    // Large states fill the memory soon.
    let row = |row| (0..7).map(|col| format!("{} ", 7 * row + col)).collect::<String>() + "\n";
    let board: String = (0..7).map(row).collect();
    let folder = Folder::new().with("tiles.txt", [&*board; 2].join("\n"));
    let script = r#"ulimit -v 100000 && exec "$0" solve sliding "$1" --strategy bfs --json"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_gridrule")]).arg(folder.path("tiles.txt"));
    let run = Run::from(shell.output().unwrap()).exits(3);
    assert_eq!(run.column("reason"), serde_json::json!(vec!["the memory limit was reached"; 2]));
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_levels_that_are_made() {
    let folder = Folder::new();
    let mut child = start(&folder, "generate ice-maze --level 3 --count 100000 --max-cost 4");
    let (mut stdout, mut printed) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    stdout.read_line(&mut printed).unwrap();
    press_ctrl_c(&child);
    stdout.read_to_string(&mut printed).unwrap();
    Run::from(child.wait_with_output().unwrap()).exits(3).tells("interrupted");
    folder.with("made.txt", printed).run("test ice-maze made.txt").exits(0).prints("Generated 1");
}
