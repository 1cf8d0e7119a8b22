//! Sokoban's SOK format: boards among titles, notes and saved games.

use super::census::Census;
use super::draft::{Draft, Drawing};
use super::reader::{Reader, Span, is_number, scalars};
use super::roles::after_semicolon;
use super::run_length::is_board_character;
use super::text::no_level;
use super::titles::{comment_blocks, heading, is_moves, key_and_value, named_title};
use crate::source::Diagnostic;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Blank,
    /// A `::` line, or part of a `Comment:` block.
    Comment,
    Text,
    Board,
    /// A board line if it touches one, such as a short row with a slip in it.
    Edge,
    /// A board line if it lies between two: a row of floor alone.
    Floor,
}

pub(super) fn drafts(reader: Reader) -> Result<Vec<Draft>, Diagnostic> {
    let lines = reader.lines(0);
    let kinds = kinds(&lines);
    let mut drafts: Vec<Draft> = Vec::new();
    let mut title = None;
    let mut at = 0;
    for run in kinds.chunk_by(|a, b| (*a == Kind::Board) == (*b == Kind::Board)) {
        let run_lines = &lines[at..at + run.len()];
        at += run.len();
        if run[0] == Kind::Board {
            let board = Drawing::RunLength(run_lines.iter().map(|line| line.bytes()).collect());
            drafts.push(Draft { title: title.take(), ..Draft::new(board) });
        } else {
            let text = run_lines.iter().zip(run).filter(|(_, kind)| **kind != Kind::Comment);
            let text: Vec<&str> = text.map(|(line, _)| line.text.trim()).collect();
            title = share_titles(&text, drafts.last_mut(), at < lines.len()).map(str::to_owned);
        }
    }
    if drafts.is_empty() {
        return Err(no_level(reader).with_help("a SOK board is drawn with `#` for its walls"));
    }
    Ok(drafts)
}

/// Reads the text between two boards: gives the earlier its `Title:`, and returns the later's title.
fn share_titles<'a>(
    text: &[&'a str],
    earlier: Option<&mut Draft>,
    has_later: bool,
) -> Option<&'a str> {
    let end = text.iter().rposition(|line| !line.is_empty())? + 1;
    let start = text[..end].iter().rposition(|line| line.is_empty()).map_or(0, |blank| blank + 1);
    let last_paragraph = &text[start..end];
    let touches_later = has_later && end == text.len();
    // A paragraph of notes is the later board's only if it touches that board and not the earlier.
    let heads_later = touches_later && (start > 0 || earlier.is_none());
    let is_alone = last_paragraph.len() == 1 && (start > 0 || touches_later);
    let may_head = heads_later || is_alone || earlier.is_none();
    let notes = if heads_later { &text[..start] } else { text };
    // Whatever follows a saved game is about that game.
    let named = notes.iter().take_while(|line| !is_moves(line)).find_map(|line| named_title(line));
    if let (Some(earlier), Some(named)) = (earlier, named) {
        earlier.title = Some(named.to_owned());
    }
    let named = last_paragraph.iter().find_map(|line| named_title(line)).filter(|_| heads_later);
    let is_game = last_paragraph.iter().any(|line| is_moves(line));
    let headed = last_paragraph.iter().rev().find_map(|line| heading(line));
    named.or(headed.filter(|_| may_head && !is_game))
}

fn kinds(lines: &[Span]) -> Vec<Kind> {
    let mut kinds: Vec<Kind> = lines.iter().map(|line| kind_alone(line.text)).collect();
    for block in comment_blocks(lines) {
        kinds[block].fill(Kind::Comment);
    }
    let is_drawn = |kind: &Kind| matches!(kind, Kind::Board | Kind::Edge | Kind::Floor);
    for run in kinds.chunk_by_mut(|a, b| is_drawn(a) && is_drawn(b)) {
        let is_solid = |kind: &Kind| *kind != Kind::Floor;
        let ends = run.iter().position(is_solid).zip(run.iter().rposition(is_solid));
        if let Some((first, last)) = ends.filter(|_| run.contains(&Kind::Board)) {
            run[first..=last].fill(Kind::Board);
        }
    }
    kinds
}

fn kind_alone(line: &str) -> Kind {
    let text = line.trim_start();
    if text.is_empty() {
        return Kind::Blank;
    }
    if text.starts_with("::") {
        return Kind::Comment;
    }
    let census = Census::of_cells(scalars(text), is_board_character);
    let walls = text.matches('#').count();
    let is_numbered = is_number(text.trim_matches(['#', ';', ' ', '.', '(', ')']))
        && !text.ends_with('#')
        && walls <= 1;
    let is_row_of_one = census.cells() == 1 && !text.contains(char::is_alphanumeric) && text != ";";
    let is_keyed = key_and_value(text).is_some_and(|(key, _)| key.len() > 1) && census.strays > 1;
    if census.is_wordy() || is_keyed {
        Kind::Text
    } else if text.trim_matches(['-', '_', ' ']).is_empty() || text == ";" {
        Kind::Floor
    } else if is_numbered {
        Kind::Text
    } else if after_semicolon(text).is_some() && !text.contains('|') {
        if census.strays == 1 && text.contains(['#', '*']) { Kind::Edge } else { Kind::Text }
    } else if walls > 0 && (census.strays == 0 || (walls > 2 && census.glyphs > 2 * census.strays))
    {
        Kind::Board
    } else if is_row_of_one || (text.contains(['#', '*']) && census.strays <= 2 && !is_moves(text))
    {
        Kind::Edge
    } else if census.cells() == 1
        || (census.strays == 1 && text.starts_with(|c: char| c.is_ascii_digit()))
    {
        Kind::Floor
    } else {
        Kind::Text
    }
}
