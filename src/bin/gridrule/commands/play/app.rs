//! Everything around a game: changing level, typing a move, and reloading.

use gridrule::printable;

use super::game::Game;
use super::keys::Command;
use super::playlist::Playlist;
use crate::exit::Failure;
use crate::output::wording;

pub struct App {
    pub playlist: Playlist,
    /// `None` if the current level could not be read.
    pub game: Option<Game>,
    /// What is wrong with the files as they were last saved.
    pub breakage: Option<String>,
    /// Shown until the next key.
    pub news: Option<String>,
    /// The move being typed.
    pub typed: Option<String>,
    pub shows_help: bool,
}

impl App {
    pub fn new(playlist: Playlist) -> Self {
        let mut app = Self {
            playlist,
            game: None,
            breakage: None,
            news: None,
            typed: None,
            shows_help: false,
        };
        app.open_level();
        app
    }

    pub fn is_pencil(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.pencil.is_some())
    }

    fn open_level(&mut self) {
        (self.game, self.breakage) = match self.playlist.puzzle() {
            Ok(puzzle) => (Some(Game::new(&puzzle, [])), None),
            Err(error) => (None, Some(described(&error.into()))),
        };
    }

    pub fn obey(&mut self, command: Command) {
        self.news = None;
        match command {
            Command::Act(action) => self.game.iter_mut().for_each(|game| game.act(action)),
            Command::Turn(by) if self.playlist.turn(by) => self.open_level(),
            Command::Turn(by) => {
                let end = if by < 0 { "first" } else { "last" };
                self.news = Some(format!("This is the {end} level of those chosen."));
            }
            Command::Help => self.shows_help = !self.shows_help,
            Command::Edit(typed) => self.typed = typed,
            Command::Submit => self.submit(),
            Command::Quit | Command::Interrupt => {}
        }
    }

    fn submit(&mut self) {
        let typed = self.typed.take().filter(|typed| !typed.trim().is_empty());
        let (Some(typed), Some(game)) = (typed, &mut self.game) else { return };
        match game.board().read_moves(&typed) {
            Ok(moves) => moves.iter().for_each(|played| game.play(played)),
            Err(error) => game.trouble = Some(error),
        }
    }

    /// Takes in what has happened meanwhile, and says whether anything has.
    pub fn tick(&mut self) -> bool {
        let was_saved = self.playlist.was_saved();
        if was_saved {
            self.reload();
        }
        self.game.as_mut().is_some_and(|game| game.advisor.listen()) || was_saved
    }

    /// If the files are broken, the old game goes on under the message.
    fn reload(&mut self) {
        let puzzle = match self.playlist.reload() {
            Ok(puzzle) => puzzle,
            Err(failure) => return self.breakage = Some(described(&failure)),
        };
        let moves: Vec<_> = self.game.iter().flat_map(|old| old.history.moves()).collect();
        let game = Game::new(&puzzle, moves.iter().copied());
        let mut news = match moves.get(game.history.count()) {
            None => "Reloaded.".to_owned(),
            Some(lost) => {
                let kept = wording::counted(game.history.count(), "move");
                format!("Reloaded, keeping {kept}: `{lost}` is no longer legal.")
            }
        };
        if let Some(warning) =
            puzzle.rules().warnings().iter().chain(puzzle.level().warnings()).next()
        {
            news += &format!(" Warning: {warning}");
        }
        (self.game, self.breakage, self.news) = (Some(game), None, Some(news));
    }
}

/// Safe to print, on several lines.
pub fn described(failure: &Failure) -> String {
    match failure {
        Failure::Library(error) => match error.diagnostic() {
            Some(diagnostic) => diagnostic.render(false),
            None => format!("error: {}", printable(&error.to_string())),
        },
        Failure::Usage { cause, help } => {
            format!("error: {}\nhelp: {}", printable(cause), printable(help))
        }
        Failure::ClosedPipe => String::new(),
    }
}
