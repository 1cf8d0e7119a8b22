//! `gridrule play`, in a real terminal: a tmux server of each test's own.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::support::{Folder, run};

/// Only keeps a failure from waiting for ever.
const PATIENCE: Duration = Duration::from_secs(120);

const CRATES: &str = r##"puzzle "Crates"
piece wall "#"
piece man "@"
piece box "$"
mark goal "."
legend "*" = box & goal
empty "-"
move walk: [man empty] -> [empty man]
move push: [man box empty] -> [empty man box]
goal none(box - goal)
---
;; level first
#@-$-.-#

;; level second
#.$@#
"##;

/// Notes the terminal's settings and the game's process, plays, and waits to be looked at.
const SCRIPT: &str = r#"
echo the first screen
stty -g > before
sh -c 'echo $$ > pid; exec "$@"' sh "$@"
status=$?
stty -g > after
echo "ended with $status"
read line
"#;

struct Terminal(Folder);

impl Terminal {
    fn play(arguments: &str) -> Self {
        Self::open(Folder::new().with("crates.rules", CRATES), arguments)
    }

    fn open(folder: Folder, arguments: &str) -> Self {
        let terminal = Self(folder.with("script.sh", SCRIPT));
        let session = "new-session -d -x 80 -y 24 sh script.sh".split(' ');
        let game = [env!("CARGO_BIN_EXE_gridrule"), "play"].into_iter().chain(arguments.split(' '));
        terminal.tmux(session.chain(game));
        terminal.shows("Level ");
        terminal
    }

    fn command(&self) -> Command {
        let mut command = Command::new("tmux");
        command.args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.path("socket"));
        command.current_dir(self.0.path("")).env_remove("TMUX").env_remove("NO_COLOR");
        command
    }

    fn tmux<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> String {
        let output = self.command().args(arguments).output().expect("tmux is installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// Keys as tmux names them, between spaces.
    fn press(&self, keys: &str) -> &Self {
        self.tmux(std::iter::once("send-keys").chain(keys.split(' ')));
        self
    }

    fn write(&self, text: &str) -> &Self {
        self.tmux(["send-keys", "-l", text]);
        self
    }

    /// Clicks on the first character of some text.
    fn click(&self, text: &str) -> &Self {
        let screen = self.until(text, |screen| screen.contains(text));
        let before = &screen[..screen.find(text).unwrap()];
        let (row, column) = (before.split('\n').count(), before.split('\n').next_back().unwrap());
        let place = format!("\x1b[<0;{};{row}", column.chars().count() + 1);
        self.write(&format!("{place}M{place}m"))
    }

    fn resize(&self, columns: &str, rows: &str) -> &Self {
        self.tmux(["resize-window", "-x", columns, "-y", rows]);
        self
    }

    #[track_caller]
    fn until(&self, what: &str, holds: impl Fn(&str) -> bool) -> String {
        let start = Instant::now();
        loop {
            let screen = self.tmux(["capture-pane", "-p"]);
            if holds(&screen) {
                return screen;
            }
            assert!(start.elapsed() < PATIENCE, "waited in vain for {what}:\n{screen}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    fn shows(&self, text: &str) -> &Self {
        self.until(text, |screen| screen.contains(text));
        self
    }

    #[track_caller]
    fn hides(&self, text: &str) -> &Self {
        self.until(&format!("the end of {text}"), |screen| !screen.contains(text));
        self
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path(name)).unwrap()
    }

    fn save(&self, name: &str, text: &str) -> &Self {
        std::fs::write(self.0.path(name), text).unwrap();
        self
    }

    /// Whether the second screen, the mouse and the cursor are on.
    fn modes(&self) -> String {
        self.tmux(["display-message", "-p", "#{alternate_on} #{mouse_any_flag} #{cursor_flag}"])
    }

    #[track_caller]
    fn is_given_back(&self, status: u8) {
        self.shows(&format!("ended with {status}")).shows("the first screen").hides("Level ");
        assert_eq!(self.modes(), "0 0 1\n");
        assert_eq!(self.read("before"), self.read("after"));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.command().arg("kill-server").output();
    }
}

#[test]
fn refuses_without_a_terminal() {
    let run = run("play sokoban").exits(2).tells("needs a terminal");
    assert_eq!(run.stdout, "");
}

#[test]
fn names_a_bad_level_before_it_starts() {
    let folder = Folder::new().with("two-men.xsb", "#@@$.#\n");
    folder.run("play sokoban two-men.xsb").exits(2).tells("count(man) == 1");
}

#[test]
#[ignore = "needs tmux"]
fn a_pencil_puzzle_shows_what_an_entry_breaks_and_what_is_forced() {
    let terminal = Terminal::open(Folder::new().with("row.txt", "..0\n"), "akari row.txt");
    terminal.tmux(["send-keys", "Right", "*"]);
    terminal.shows("Broken: line 11, at r1c3");
    terminal.tmux(["send-keys", "h"]);
    terminal.shows("Hint: erase r1c2 (no solution has");
    terminal.tmux(["send-keys", ".", "h"]);
    terminal.shows("Hint: lamp r1c1 (it is forced");
    terminal.tmux(["send-keys", "h"]);
    terminal.shows("Solved: every rule is kept.");
}

#[test]
#[ignore = "needs tmux"]
fn arrows_play_and_undo_and_levels_turn() {
    let terminal = Terminal::play("crates.rules");
    terminal.shows("Level 1 of 2: first");
    assert!(terminal.tmux(["capture-pane", "-p", "-e"]).contains("\x1b[48;"), "no colour");
    terminal.press("Right Right Right").shows("Solved: cost 3.");
    terminal.press("u").shows("2 moves").hides("Solved").press("r").shows("0 moves");
    terminal.press("n").shows("Level 2 of 2: second").press("Left").shows("Solved: cost 1.");
    terminal.press("n").shows("last level").press("p").shows("Level 1 of 2");
    terminal.press("?").shows("undo, restart").press("x").hides("undo, restart");
}

#[test]
#[ignore = "needs tmux"]
fn a_lost_position_and_an_illegal_move_are_explained() {
    let terminal = Terminal::play("crates.rules");
    terminal.press("Right Right Right Right").shows("Lost:");
    terminal.press("Right").shows("r1c8 does not match `empty`");
    terminal.shows("line 9: move push: [man box empty]");
    terminal.press("u u").shows("2 moves").hides("Lost:");
}

#[test]
#[ignore = "needs tmux"]
fn hints_lead_to_the_goal() {
    let terminal = Terminal::play("crates.rules");
    terminal.press("h").shows("Hint: walk r1c2 r1c3 (3 moves to go");
    terminal.press("h h h h h").shows("Solved: cost 3.");
}

#[test]
#[ignore = "needs tmux"]
fn the_cursor_the_mouse_and_the_list_make_moves() {
    let terminal = Terminal::play("rush-hour");
    terminal.click(" C ").shows("arrows move it").press("Left Left");
    terminal.shows("1 move   last: drive r5c3 left, r5c2 left");
    terminal.press("Enter").shows("arrows point");
    terminal.click("drive r1c4 down").shows("2 moves   last: drive r1c4 down");
    terminal.press("Tab").shows("Which move?").press("Enter").hides("Which move?");
}

#[test]
#[ignore = "needs tmux"]
fn moves_can_be_typed_or_have_no_choices() {
    let terminal = Terminal::play("theseus");
    terminal.press(".").shows("Illegal: the move ends in the state where it began");
    terminal.write(":wlak").press("Enter").shows("did you mean `walk`?");
    terminal.write(":walk r1c2 r1c1").press("Enter").shows("last: walk r1c2 r1c1");
    let resting = CRATES.replace("goal none", "counter naps\nmove nap: naps += 1\ngoal none");
    let terminal = Terminal::open(Folder::new().with("naps.rules", resting), "naps.rules");
    terminal.shows(". nap").press(". Space").shows("naps 2");
}

#[test]
#[ignore = "needs tmux"]
fn a_saved_file_is_reloaded_and_legal_moves_are_kept() {
    let terminal = Terminal::play("crates.rules");
    terminal.press("Right Right").shows("2 moves");
    terminal.save("crates.rules", &CRATES.replace("[man box", "[man bax")).shows("`bax`");
    terminal.save("crates.rules", &CRATES.replace("Crates", "Big crates")).shows("Big crates");
    terminal.hides("`bax`").shows("2 moves");
    terminal.save("crates.rules", &CRATES.replace("man box]\n", "man box] along left\n"));
    terminal.shows("keeping 1 move: `push r1c3 r1c4 r1c5` is no longer legal");
    std::fs::remove_file(terminal.0.path("crates.rules")).unwrap();
    terminal.shows("cannot read crates.rules").press("q").is_given_back(0);
}

#[test]
#[ignore = "needs tmux"]
fn a_wide_board_scrolls_and_a_tiny_window_does_no_harm() {
    let level = format!("#@{}$.#\n", "-".repeat(60));
    let terminal = Terminal::open(Folder::new().with("wide.xsb", level), "sokoban wide.xsb");
    terminal.shows("@").hides("$").press(&["Right"; 60].join(" ")).shows("60 moves");
    terminal.shows("$").shows("@");
    for (columns, rows) in [("20", "6"), ("3", "2"), ("1", "1"), ("40", "1")] {
        terminal.resize(columns, rows).press("Tab ? x Enter");
    }
    terminal
        .resize("80", "24")
        .shows("64 moves   last: walk r1c59 r1c58")
        .press("q")
        .is_given_back(0);
}

#[test]
#[ignore = "needs tmux"]
fn escape_sequences_in_the_files_stay_text() {
    let rules = CRATES.replace("first", "\x1b]0;changed\x07\x1b[?1049l<b>");
    let terminal = Terminal::open(Folder::new().with("odd.rules", rules), "odd.rules");
    terminal.shows("␛]0;changed␇␛[?1049l<b>").shows("q quit");
    assert!(terminal.modes().starts_with("1 1"));
}

#[test]
#[ignore = "needs tmux"]
fn the_terminal_is_given_back_however_the_game_ends() {
    for (key, status) in [("q", 0), ("C-c", 3)] {
        let terminal = Terminal::play("crates.rules");
        assert!(terminal.modes().starts_with("1 1"));
        terminal.press(key).is_given_back(status);
    }
    for (signal, status) in [("INT", 3), ("HUP", 129), ("TERM", 143)] {
        let terminal = Terminal::play("crates.rules");
        let kill = format!("kill -{signal} {}", terminal.read("pid"));
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        terminal.is_given_back(status);
    }
}
