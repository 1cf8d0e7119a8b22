//! Running the command in a folder of its own.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

/// Far longer than any test needs; it only keeps a hang from lasting for ever.
const HANG: Duration = Duration::from_secs(300);

/// Gameball levels: one that costs 9, one that costs 1, and one with no solution.
pub const CORNER: &str = ".**\n***\n***\n";
pub const ONE_JUMP: &str = "**.\n";
pub const STUCK: &str = ".*\n**\n";

/// Rules under which the first level costs 1, and no search of the second can ever end.
pub const ENDLESS: &str = r#"
piece stone "o"
empty "."
counter a
counter b
move left: a += 1
move right: b += 1
move drop: [stone empty] -> [empty empty]
goal none(stone) or a * a == 2 * (b + 1) * (b + 1)
---
o.

oo
"#;

/// Several levels as one file.
pub fn levels(pictures: &[&str]) -> String {
    pictures.join("\n")
}

/// An empty folder in which the command runs.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command, with `arguments` split at spaces.
    pub fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_gridrule"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.feed(arguments, "")
    }

    /// Runs with `input` on standard input.
    pub fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        let mut command = assert_cmd::Command::from_std(self.command(arguments));
        command.write_stdin(input.as_ref()).timeout(HANG).output().unwrap().into()
    }
}

pub fn run(arguments: &str) -> Run {
    Folder::new().run(arguments)
}

pub fn feed(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    Folder::new().feed(arguments, input)
}

/// What a finished run left. The checks return it, so that they chain.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Standard output holds `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Standard error holds `text`.
    #[track_caller]
    pub fn tells(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    /// Each line of standard output as JSON.
    #[track_caller]
    pub fn json(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    /// One key of each JSON line, as a JSON list.
    #[track_caller]
    pub fn column(&self, key: &str) -> Value {
        self.json().iter().map(|line| line.get(key).expect(key).clone()).collect()
    }
}

/// The keys of a JSON object in order, with spaces between them.
pub fn keys(object: &Value) -> String {
    object.as_object().unwrap().keys().map(String::as_str).collect::<Vec<_>>().join(" ")
}
