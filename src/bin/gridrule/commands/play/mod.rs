//! `gridrule play`.
//!
//! `keys` turns events into commands, `app` and `game` give them their meaning, and `screen` draws
//! the result. Only `terminal` and the loop here touch the terminal.

mod advisor;
mod app;
mod board_view;
mod game;
mod hand;
mod history;
mod keys;
mod paint;
mod pencil;
mod playlist;
mod screen;
mod terminal;

use std::io::{self, IsTerminal};
use std::time::Duration;

use clap::Args;
use gridrule::search::Cancel;
use ratatui::crossterm::event;

use crate::exit::{Exit, Failure};
use crate::input::InputOptions;
use crate::output::console::Console;
use crate::run::interrupt;
use app::App;
use keys::Command;
use playlist::Playlist;
use screen::Screen;

const EXAMPLES: &str = "\
Examples:
  gridrule play rush-hour
  gridrule play sokoban my.xsb --level 3-
  gridrule play mine.rules          Reloads whenever the file is saved

Press ? in the game for the keys.";

/// How long to wait for a key before looking for advice and saved files.
const TICK: Duration = Duration::from_millis(100);

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Play {
    #[command(flatten)]
    input: InputOptions,
}

impl Play {
    pub fn run(self, console: &mut Console) -> Result<(), Failure> {
        let playlist = Playlist::open(self.input, console)?;
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        if !io::stdout().is_terminal() || is_dumb {
            return Err(Failure::usage(
                "`play` needs a terminal to draw on",
                "run it in one, with its output not redirected; `verify` replays moves from a file",
            ));
        }
        let exit = play(App::new(playlist), &interrupt::catch()).map_err(|cause| {
            Failure::usage(format!("cannot use the terminal: {cause}"), "run `play` in a terminal")
        })?;
        console.record(exit);
        Ok(())
    }
}

fn play(mut app: App, interrupted: &Cancel) -> io::Result<Exit> {
    let (mut terminal, mut screen) = (terminal::Borrowed::take()?, Screen::new());
    let mut is_stale = true;
    while !interrupted.is_cancelled() {
        // Keys that are already waiting come first, so that a held key does not lag.
        if is_stale && !event::poll(Duration::ZERO)? {
            terminal.draw(|frame| screen.draw(frame, &app))?;
            is_stale = false;
        }
        if event::poll(TICK)? {
            let event = event::read()?;
            let command = keys::command(&event, &app, &screen);
            is_stale |= command.is_some() || event.is_resize();
            match command {
                Some(Command::Quit) => return Ok(Exit::Success),
                Some(Command::Interrupt) => break,
                Some(command) => app.obey(command),
                None => {}
            }
        }
        is_stale |= app.tick();
    }
    Ok(Exit::Stopped)
}
