//! The format of CodeChef's GAMEBALL.

use std::ops::Range;

use super::scanner::{Scanner, Token};
use crate::engine::{Move, Puzzle};
use crate::error::Error;
use crate::grid::MAX_SIDE;
use crate::plugins::model::GAMEBALL;
use crate::source::Source;

const FORMAT: &str = "give the number of cases, then for each a line `n m` and n rows of m cells";

/// Reads the cases of CodeChef's GAMEBALL as levels under the built-in `gameball` rules.
///
/// The input is the number of cases, then for each its rows and columns, and that many rows of `*`
/// and `.`. Any white space separates them. The contest's limits of 100 cases, 10 cells a side and
/// one hole are not enforced.
///
/// # Errors
/// [`Error::Level`] at the first thing that does not fit the format.
pub fn read_gameball(source: &Source) -> Result<Vec<Puzzle>, Error> {
    let rules = GAMEBALL.rules()?;
    let mut input = Scanner::new(source, FORMAT)?;
    let (count, _) = number(&mut input, "the number of cases")?;
    let mut cases = Vec::new();
    for case in 1..=count {
        if input.is_done() {
            let cause = format!("the input ends before case {case} of {count}");
            let help = "add the missing cases, or mend the number on the first line";
            return Err(input.error(input.next_character(), cause, help));
        }
        let mut level = rules.level_from_ranges(source, rows(&mut input, case)?)?;
        level.number = case;
        cases.push(Puzzle::new(level)?);
    }
    if !input.is_done() {
        let (what, extra) = (format!("the input to end after case {count}"), input.word());
        let help = "remove the rest, or mend the number of cases or of the last case's rows";
        return Err(input.expected(&what, extra, help));
    }
    Ok(cases)
}

/// Writes the answer to one case of GAMEBALL: the number of moves and a line `r1 c1 r2 c2` for
/// each, or `-1` for no solution. Every line is ended.
pub fn write_gameball(solution: Option<&[Move]>) -> String {
    let Some(moves) = solution else { return "-1\n".to_owned() };
    let lines = moves.iter().filter_map(|played| {
        let (from, to) = (played.cells().next()?, played.cells().last()?);
        Some(format!("{} {} {} {}\n", from.row, from.col, to.row, to.col))
    });
    std::iter::once(format!("{}\n", moves.len())).chain(lines).collect()
}

fn is_number(word: Token) -> bool {
    !word.text.is_empty() && word.text.bytes().all(|byte| byte.is_ascii_digit())
}

fn number<'a>(input: &mut Scanner<'a>, what: &str) -> Result<(usize, Token<'a>), Error> {
    let word = input.word();
    match word.text.parse() {
        Ok(number) => Ok((number, word)),
        Err(_) if is_number(word) => Err(input.error(word, format!("{what} is too large"), FORMAT)),
        Err(_) => Err(input.expected(what, word, FORMAT)),
    }
}

fn side(input: &mut Scanner, lines: &str, case: usize) -> Result<usize, Error> {
    match number(input, &format!("the number of {lines} of case {case}"))? {
        (side @ 1..=MAX_SIDE, _) => Ok(side),
        (side, word) => {
            let help = format!("a board has from 1 to {MAX_SIDE} {lines}");
            Err(input.error(word, format!("case {case} cannot have {side} {lines}"), &help))
        }
    }
}

fn rows(input: &mut Scanner, case: usize) -> Result<Vec<Range<usize>>, Error> {
    let (height, width) = (side(input, "rows", case)?, side(input, "columns", case)?);
    let size = format!("case {case} is announced as `{height} {width}`: rows, then columns");
    let read_row = |index| {
        let row = input.word();
        if row.text.is_empty() || is_number(row) {
            return Err(input.expected(&format!("row {index} of case {case}"), row, &size));
        }
        input.check_glyphs(row, ['*', '.'], "a ball is '*' and a hole is '.'")?;
        if row.text.len() != width {
            let cause = format!("this row has length {}, not {width}", row.text.len());
            return Err(input.error(row, cause, &size));
        }
        Ok(row.bytes())
    };
    (1..=height).map(read_row).collect()
}
