//! The whole window: heading, board, list of moves and messages.

use gridrule::{Cell, Diagnostic, Error, HintKind, printable};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Position, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, Clear, Padding, Paragraph, Wrap};

use super::advisor::Outlook;
use super::app::{App, described};
use super::board_view::{self, BoardView};
use super::game::{Action, Game};
use super::hand::{Steering, is_bare};
use super::keys::{HELP, PENCIL_HELP};
use super::paint::Cues;
use crate::output::wording;

const PANEL_WIDTH: u16 = 30;

/// Remembers where things were drawn, for scrolling and for the mouse.
pub struct Screen {
    board: Option<BoardView>,
    /// Where the list of moves is, and the index of its top row.
    list: (Rect, usize),
}

impl Screen {
    pub fn new() -> Self {
        Self { board: None, list: (Rect::ZERO, 0) }
    }

    pub fn action_at(&self, position: Position) -> Option<Action> {
        let (list, first) = self.list;
        match list.contains(position) {
            true => Some(Action::Choose(first + usize::from(position.y - list.y))),
            false => self.board.as_ref()?.cell_at(position).map(Action::Click),
        }
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, app: &App) {
        let is_cramped = frame.area().height < 12;
        let rows = if is_cramped { [0, 1, 1, 0] } else { [1, 1, 3, 1] }.map(Length);
        let [heading, figures, middle, notes, keys] =
            Layout::vertical([rows[0], rows[1], Fill(1), rows[2], rows[3]]).areas(frame.area());
        frame.render_widget(heading_line(app), heading);
        frame.render_widget(Paragraph::new(note_lines(app)).wrap(Wrap { trim: false }), notes);
        frame.render_widget(key_line(app).dim(), keys);
        if let Some(game) = &app.game {
            frame.render_widget(figure_line(game), figures);
            self.draw_game(frame, game, middle);
        }
        let trouble = app.game.as_ref().and_then(|game| game.trouble.clone());
        let fault = trouble.filter(|error| !matches!(error, Error::Illegal(_)));
        if app.shows_help {
            let line =
                |(keys, use_)| Line::from(vec![format!("{keys:14}").bold(), Span::raw(use_)]);
            let help = if app.is_pencil() { &PENCIL_HELP[..] } else { &HELP };
            overlay(frame, middle, help.iter().copied().map(line).collect(), Style::new());
        } else if let Some(text) = app.breakage.clone().or(fault.map(|it| described(&it.into()))) {
            overlay(frame, middle, text.into(), Style::new().red());
        }
    }

    fn draw_game(&mut self, frame: &mut Frame<'_>, game: &Game, area: Rect) {
        let view = BoardView::new(&game.theme, game.board());
        let has_room = i32::from(area.width) >= i32::from(PANEL_WIDTH) + view.size().0.min(50);
        let panel_width = match game.menu {
            _ if game.pencil.is_some() => 0,
            _ if has_room => PANEL_WIDTH,
            Some(_) => PANEL_WIDTH.min(area.width / 2),
            None => 0,
        };
        let [stage, panel] = Layout::horizontal([Fill(1), Length(panel_width)]).areas(area);
        let view = view.enlarged(stage).placed(stage, focus(game), self.board.as_ref());
        view.draw(frame.buffer_mut(), board_view::cues(game));
        self.board = Some(view);
        let panel = Block::new().padding(Padding::new(2, 0, 0, 0)).inner(panel);
        let rest = draw_goal(frame, game, panel);
        self.draw_list(frame, game, rest);
    }

    fn draw_list(&mut self, frame: &mut Frame<'_>, game: &Game, area: Rect) {
        let [heading, area] = Layout::vertical([Length(1), Fill(1)]).areas(area);
        let (listed, chosen) = (game.listed(), game.menu.as_ref().map(|menu| menu.chosen));
        let title = match chosen {
            Some(_) => "Which move?".to_owned(),
            None => wording::counted(listed.len(), "legal move"),
        };
        frame.render_widget(title.bold(), heading);
        let first = chosen.map_or(0, |row| (row + 1).saturating_sub(area.height.into()));
        let lines = listed.iter().enumerate().skip(first).take(area.height.into());
        let lines = lines.map(|(row, gesture)| {
            let spelling = shown(&gesture.played);
            if chosen == Some(row) { format!("> {spelling}").reversed() } else { spelling.into() }
        });
        frame.render_widget(lines.collect::<Text<'_>>(), area);
        self.list = (area, first);
    }
}

/// The cell to keep in view.
fn focus(game: &Game) -> Cell {
    let suggested = game.suggested().and_then(|gesture| gesture.grip.first().copied());
    let player = game.theme.player(game.board()).filter(|_| game.hand.steering == Steering::Arrows);
    suggested.or(player).unwrap_or(game.hand.cursor)
}

/// Draws the goal picture if there is one and it fits. Gives the room that is left.
fn draw_goal(frame: &mut Frame<'_>, game: &Game, area: Rect) -> Rect {
    let Some(goal) = game.theme.goal() else { return area };
    let view = BoardView::new(&game.theme, &goal);
    let [width, height] = <[i32; 2]>::from(view.size()).map(|side| side as u16);
    if width > area.width || height + 6 > area.height {
        return area;
    }
    let [heading, picture, _, rest] =
        Layout::vertical([Length(1), Length(height), Length(1), Fill(1)]).areas(area);
    frame.render_widget("Goal".bold(), heading);
    let view = view.placed(Rect { width, ..picture }, Cell::new(1, 1), None);
    view.draw(frame.buffer_mut(), |_| Cues::default());
    rest
}

/// A box over the foot of `area`.
fn overlay(frame: &mut Frame<'_>, area: Rect, text: Text<'_>, border: Style) {
    let room = usize::from(area.width).saturating_sub(4).max(1);
    let rows: usize = text.lines.iter().map(|line| line.width().div_ceil(room).max(1)).sum();
    let height = u16::try_from(rows + 2).unwrap_or(u16::MAX);
    let [_, area] = Layout::vertical([Fill(1), Length(height)]).areas(area);
    let block = Block::bordered().border_style(border).padding(Padding::horizontal(1));
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(text).wrap(Wrap { trim: false }).block(block), area);
}

fn shown(text: impl ToString) -> String {
    printable(&text.to_string()).into_owned()
}

fn heading_line(app: &App) -> Line<'static> {
    let puzzle = app.game.as_ref().map(|game| game.board().puzzle());
    let name = puzzle.map(|it| it.rules().title().unwrap_or(it.rules().source().name()));
    let title = puzzle.and_then(|puzzle| puzzle.level().title());
    let (number, last) = app.playlist.numbers();
    Line::from(vec![
        name.map(|name| shown(name) + "  ").unwrap_or_default().bold(),
        format!("Level {number}").into(),
        if app.playlist.has_several() { format!(" of {last}").into() } else { Span::default() },
        title.map(|title| format!(": {}", shown(title))).unwrap_or_default().into(),
    ])
}

fn figure_line(game: &Game) -> Line<'static> {
    let (moves, cost) = (game.history.count(), game.history.cost());
    let mut figures = vec![wording::counted(moves, "move")];
    figures.extend(game.clues_at_cursor().iter().map(shown));
    figures.extend((cost != moves as u64 && game.pencil.is_none()).then(|| format!("cost {cost}")));
    figures.extend(game.board().counters().map(|(name, value)| format!("{name} {value}")));
    figures.extend(game.board().value().ok().flatten().map(|value| format!("value {value}")));
    let last = game.history.moves().next_back().map(|last| format!("   last: {}", shown(last)));
    Line::from(vec![figures.join("   ").into(), last.unwrap_or_default().dim()])
}

fn key_line(app: &App) -> Line<'static> {
    let Some(game) = &app.game else { return "n next level  p previous level  q quit".into() };
    let pass = game.table().gestures.iter().find(|gesture| is_bare(gesture));
    let pass = pass.map(|gesture| format!(". {}  ", gesture.played.name())).unwrap_or_default();
    let steering = match game.hand.steering {
        _ if app.typed.is_some() => return "Enter play the move  Esc give up".into(),
        _ if game.pencil.is_some() => "type an entry  Enter next one  . rub out",
        _ if game.menu.is_some() => "arrows choose  Enter play  Esc back",
        Steering::Arrows => "arrows move",
        Steering::Cursor if game.hand.is_holding => "arrows move it  Enter let go",
        Steering::Cursor => "arrows point  Enter pick",
    };
    format!("{steering}  {pass}u undo  r restart  h hint  ? help  q quit").into()
}

fn note_lines(app: &App) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    lines.extend(app.typed.iter().map(|typed| Line::from(format!("Move: {}█", shown(typed)))));
    lines.extend(app.news.iter().map(|news| shown(news).cyan().into()));
    if let Some(game) = &app.game {
        if let Some(Error::Illegal(refusal)) = &game.trouble {
            lines.extend(refusal_lines(refusal, game));
        }
        lines.extend(standing(game, app).map(Line::from));
        // The one that the player has most likely just broken comes first.
        let mut breaches: Vec<_> = game.pencil.iter().flat_map(|pencil| &pencil.breaches).collect();
        breaches.sort_by_key(|breach| !breach.cells.contains(&game.hand.cursor));
        lines.extend(
            breaches.into_iter().map(|breach| "Broken: ".red().bold() + shown(breach).into()),
        );
    }
    lines
}

/// The cause, and the line of the rules with the part that failed picked out.
fn refusal_lines(refusal: &Diagnostic, game: &Game) -> Vec<Line<'static>> {
    let help = refusal.help().map(|help| format!(" ({})", shown(help))).unwrap_or_default();
    let cause = Line::from(vec!["Illegal: ".red().bold(), (shown(refusal.cause()) + &help).into()]);
    let Some(place) = refusal.place() else { return vec![cause] };
    let text = game.board().puzzle().rules().source().text().lines().nth(place.line() - 1);
    let mut rest = text.unwrap_or("").chars();
    let mut take = |count| shown(rest.by_ref().take(count).collect::<String>());
    let quote = Line::from(vec![
        format!("line {}: ", place.line()).dim(),
        take(place.column() - 1).trim_start().to_owned().into(),
        take(place.text().chars().count()).red().underlined(),
        take(usize::MAX).into(),
    ]);
    vec![cause, quote]
}

/// How the game stands, if there is anything to say.
fn standing(game: &Game, app: &App) -> Option<Span<'static>> {
    if game.is_won() {
        let (number, last) = app.playlist.numbers();
        let score = wording::score(game.history.cost(), None, game.history.count());
        let score = if game.pencil.is_some() { "every rule is kept" } else { &score };
        let next = if number < last { " Press n for the next level." } else { "" };
        return Some(format!("Solved: {score}.{next}").green().bold());
    }
    Some(match (&game.advisor.outlook, game.hint()) {
        (Outlook::Advice(advice), _) if advice.kind == HintKind::Unsolvable => {
            "This level has no solution.".yellow().bold()
        }
        (Outlook::Advice(advice), Some(hint)) => {
            let why = match advice.kind {
                HintKind::Forced => "it is forced",
                HintKind::Mistake => "no solution has that entry with the others",
                _ => "no cell is forced, but this fits",
            };
            format!("Hint: {} ({why}; h plays it)", shown(hint)).cyan()
        }
        (Outlook::Advice(_), None) => return None,
        (Outlook::Lost, _) if game.history.count() == 0 => {
            "This level has no solution.".yellow().bold()
        }
        (Outlook::Lost, _) => {
            "Lost: no solution is left from here. Undo or restart.".yellow().bold()
        }
        (Outlook::Plan(moves), Some(hint)) => {
            let left = wording::counted(moves.len(), "move");
            format!("Hint: {} ({left} to go; h plays it)", shown(hint)).cyan()
        }
        _ if game.table().gestures.is_empty() && game.pencil.is_none() => {
            "No moves are left.".yellow()
        }
        _ if !game.wants_hint => return None,
        (Outlook::Plan(_), None) => "Hint: stop here; nothing better was found.".cyan(),
        (Outlook::Thinking, _) => "Thinking...".cyan(),
        (Outlook::Unknown(why), _) => format!("No hint: {}.", shown(why)).yellow(),
    })
}
