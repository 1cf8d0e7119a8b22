//! What each key and mouse button stands for.

use gridrule::Direction::*;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind,
};

use super::app::App;
use super::game::Action;
use super::screen::Screen;

pub const HELP: [(&str, &str); 13] = [
    ("arrows", "move, or move the cursor"),
    ("7 9 1 3", "diagonals, as on a keypad (also Home PgUp End PgDn)"),
    ("Enter, Space", "pick up, put down or play at the cursor"),
    ("click", "the same on any cell, or play a listed move"),
    ("Tab", "go through the legal moves; Enter plays one"),
    (".", "play a move that has no choices"),
    (":", "type a move"),
    ("Esc", "let go"),
    ("u, r", "undo, restart"),
    ("h", "hint; again to play it"),
    ("n, p", "next and previous level"),
    ("c", "cursor on or off"),
    ("q", "quit"),
];

pub const PENCIL_HELP: [(&str, &str); 9] = [
    ("arrows", "move the cursor"),
    ("a glyph", "write it; a letter that is also a command goes in as a capital"),
    ("Enter, Space", "the cell's next entry, in turn; a click does the same"),
    (". Del Bksp", "rub out"),
    (":", "type a move"),
    ("u, r", "undo, restart"),
    ("h", "hint; again to play it"),
    ("n, p", "next and previous level"),
    ("q", "quit"),
];

pub enum Command {
    Act(Action),
    /// Goes on or back by some levels.
    Turn(isize),
    /// Sets the move being typed, or gives it up.
    Edit(Option<String>),
    Submit,
    Help,
    Quit,
    Interrupt,
}

pub fn command(event: &Event, app: &App, screen: &Screen) -> Option<Command> {
    match event {
        Event::Key(key) if key.is_release() => None,
        Event::Key(KeyEvent { code, modifiers: KeyModifiers::CONTROL, .. }) => match code {
            KeyCode::Char('c') => Some(Command::Interrupt),
            KeyCode::Char('z') => Some(Command::Act(Action::Undo)),
            _ => None,
        },
        Event::Key(key) if app.shows_help && key.code != KeyCode::Char('q') => Some(Command::Help),
        Event::Key(key) => match &app.typed {
            Some(typed) => typing(typed, key.code),
            None if app.is_pencil() => writing(key.code),
            None => playing(key.code),
        },
        Event::Mouse(mouse) if !app.shows_help => match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => {
                screen.action_at((mouse.column, mouse.row).into())
            }
            MouseEventKind::Down(MouseButton::Right) => Some(Action::Cancel),
            _ => None,
        }
        .map(Command::Act),
        _ => None,
    }
}

fn typing(typed: &str, key: KeyCode) -> Option<Command> {
    let mut typed = typed.to_owned();
    match key {
        KeyCode::Enter => return Some(Command::Submit),
        KeyCode::Esc => return Some(Command::Edit(None)),
        KeyCode::Backspace => drop(typed.pop()),
        KeyCode::Char(c) => typed.push(c),
        _ => return None,
    }
    Some(Command::Edit(Some(typed)))
}

fn writing(key: KeyCode) -> Option<Command> {
    match key {
        KeyCode::Backspace | KeyCode::Delete => Some(Command::Act(Action::Pass)),
        KeyCode::Char(glyph) if !" .:?hnpqru".contains(glyph) => {
            Some(Command::Act(Action::Type(glyph)))
        }
        _ => playing(key),
    }
}

fn playing(key: KeyCode) -> Option<Command> {
    use KeyCode::Char;
    let key = if let Char(c) = key { Char(c.to_ascii_lowercase()) } else { key };
    Some(Command::Act(match key {
        KeyCode::Up | Char('8') => Action::Arrow(Up),
        KeyCode::Down | Char('2') => Action::Arrow(Down),
        KeyCode::Left | Char('4') => Action::Arrow(Left),
        KeyCode::Right | Char('6') => Action::Arrow(Right),
        KeyCode::Home | Char('7') => Action::Arrow(UpLeft),
        KeyCode::PageUp | Char('9') => Action::Arrow(UpRight),
        KeyCode::End | Char('1') => Action::Arrow(DownLeft),
        KeyCode::PageDown | Char('3') => Action::Arrow(DownRight),
        KeyCode::Enter | Char(' ' | '5') => Action::Confirm,
        KeyCode::Esc => Action::Cancel,
        KeyCode::Tab => Action::Browse(1),
        KeyCode::BackTab => Action::Browse(-1),
        KeyCode::Backspace | Char('u' | 'z') => Action::Undo,
        Char('.') => Action::Pass,
        Char('r') => Action::Restart,
        Char('h') => Action::Hint,
        Char('c') => Action::SwapSteering,
        Char('n') => return Some(Command::Turn(1)),
        Char('p') => return Some(Command::Turn(-1)),
        Char(':') => return Some(Command::Edit(Some(String::new()))),
        Char('?') => return Some(Command::Help),
        Char('q') => return Some(Command::Quit),
        _ => return None,
    }))
}
