//! The rows of Michael Fogleman's Rush Hour database: `MOVES BOARD STATES`.

use crate::level::Expectation;
use crate::level::entry::Entry;
use crate::level::picture::cells::Fold;
use crate::level::picture::drawing::Drawing;
use crate::level::reader::{Reader, Span, is_number, quoted, square_side};
use crate::source::Diagnostic;
use crate::wording::counted;

const SHAPE: &str =
    "a row is the fewest moves, the board and the number of states; the board alone will do";

pub(super) fn entries(reader: Reader) -> Result<Vec<Entry>, Diagnostic> {
    let rows = reader.lines(0).into_iter().filter(|line| !is_remark(line.text));
    let entries: Vec<Entry> =
        rows.map(|row| entry(reader, row).unwrap_or_else(Entry::failed)).collect();
    if entries.is_empty() { Err(reader.no_level().with_help(SHAPE)) } else { Ok(entries) }
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', ',']).filter(|field| !field.is_empty())
}

fn is_board(field: &str) -> bool {
    const SMALLEST_SIDE: usize = 4;
    square_side(field.chars().count()) >= Some(SMALLEST_SIDE) && !is_number(field)
}

/// Whether a line has the shape of a row with at least one of its numbers.
pub(super) fn resembles(line: &str) -> bool {
    match fields(line).take(4).collect::<Vec<_>>()[..] {
        [moves, board, states] => is_number(moves) && is_board(board) && is_number(states),
        [a, b] => (is_number(a) && is_board(b)) || (is_board(a) && is_number(b)),
        _ => false,
    }
}

/// Whether a line is blank or a remark. A sign typed over the start of a row makes no remark.
fn is_remark(line: &str) -> bool {
    let line = line.trim();
    line.strip_prefix([';', '#']).map_or(line.is_empty(), |rest| {
        let is_row = resembles(rest) || fields(line).next().is_some_and(is_board);
        rest.starts_with(' ') || !is_row || !rest.contains(char::is_alphabetic)
    })
}

fn entry(reader: Reader, row: Span) -> Result<Entry, Diagnostic> {
    let fields: Vec<Span> = fields(row.text).take(4).map(|field| row.part(field)).collect();
    let (moves, board, states) = match fields[..] {
        [board] => (None, board, None),
        [moves, board] if moves.text.len() < board.text.len() => (Some(moves), board, None),
        [board, states] => (None, board, Some(states)),
        [moves, board, states] => (Some(moves), board, Some(states)),
        _ => {
            return Err(reader.error(row.bytes(), "expected one to three fields").with_help(SHAPE));
        }
    };
    let claim = |field: Option<Span>, kind: fn(u64) -> Expectation| {
        let Some(field) = field else { return Ok(None) };
        let cause = || format!("{} is not a whole number", quoted(field.text));
        let number =
            field.text.parse().map_err(|_| reader.error(field.bytes(), cause()).with_help(SHAPE));
        number.map(|number| Some((kind(number), field.bytes())))
    };
    let (cost, states) = (claim(moves, Expectation::Cost)?, claim(states, Expectation::States)?);
    let cells = board.text.chars().count();
    let Some(side) = square_side(cells) else {
        let cause = format!("this board has {}, which make no square", counted(cells, "cell"));
        return Err(reader.error(board.bytes(), cause).with_help("a 6x6 board has 36"));
    };
    Ok(Entry {
        fold: Fold::Every(side),
        claims: cost.into_iter().chain(states).collect(),
        ..Entry::new(Drawing::Typed(vec![board.bytes()]))
    })
}
