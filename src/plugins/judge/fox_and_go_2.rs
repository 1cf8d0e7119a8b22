//! The format of TopCoder's FoxAndGo2.

use super::scanner::{Scanner, Token};
use crate::engine::Puzzle;
use crate::error::Error;
use crate::plugins::model::FOX_AND_GO_2;
use crate::source::Source;

const FORMAT: &str = r#"give one board, as a row on each line or as a list like {"o.", ".."}"#;
const GLYPHS: &str = "a white stone is 'o' and an empty cell is '.'; the contest has no others";

/// Reads the board of TopCoder's FoxAndGo2 as a level under the built-in `fox-and-go-2` rules.
///
/// The input is rows of `o` and `.`: one on each line, or quoted in a list such as `{"o.", ".."}`
/// or `["o.", ".."]`, over any number of lines. The board need not be square. The contest's answer
/// is the value of the level's objective.
///
/// # Errors
/// [`Error::Level`] at the first thing that does not fit the format.
pub fn read_fox_and_go_2(source: &Source) -> Result<Puzzle, Error> {
    let mut input = Scanner::new(source, FORMAT)?;
    let brackets = [('{', '}'), ('[', ']')].into_iter().find(|&(open, _)| input.accept(open));
    let rows = match brackets {
        Some((_, close)) => listed_rows(&mut input, close)?,
        None => plain_rows(&mut input)?,
    };
    let ranges = rows.into_iter().map(Token::bytes);
    Puzzle::new(FOX_AND_GO_2.rules()?.level_from_ranges(source, ranges)?)
}

fn checked<'a>(input: &Scanner, row: Token<'a>) -> Result<Token<'a>, Error> {
    input.check_glyphs(row, ['o', '.'], GLYPHS).map(|()| row)
}

fn plain_rows<'a>(input: &mut Scanner<'a>) -> Result<Vec<Token<'a>>, Error> {
    let mut rows = Vec::new();
    while !input.is_done() {
        let follows_blank_line = input.skip_space().text.matches('\n').count() > 1;
        let row = input.line();
        if follows_blank_line {
            return Err(input.error(row, "the input goes on after a blank line", FORMAT));
        }
        rows.push(checked(input, row)?);
    }
    Ok(rows)
}

fn listed_rows<'a>(input: &mut Scanner<'a>, close: char) -> Result<Vec<Token<'a>>, Error> {
    let mut rows = Vec::new();
    loop {
        rows.push(quoted_row(input)?);
        let has_comma = input.accept(',');
        if input.accept(close) {
            break;
        } else if !has_comma {
            let what = format!("',' or '{close}'");
            return Err(input.expected(&what, input.next_character(), FORMAT));
        }
    }
    match input.word() {
        extra if extra.text.is_empty() => Ok(rows),
        extra => Err(input.expected("the input to end after the list", extra, FORMAT)),
    }
}

fn quoted_row<'a>(input: &mut Scanner<'a>) -> Result<Token<'a>, Error> {
    let Some(quote) = ['"', '\''].into_iter().find(|&quote| input.accept(quote)) else {
        return Err(input.expected("a row in straight quotes", input.next_character(), FORMAT));
    };
    let row = input.until(|character| [quote, ',', '}', ']', '\n'].contains(&character));
    checked(input, row)?;
    if !input.next_character().text.starts_with(quote) {
        Err(input.error(row, "this row's quote is never closed", FORMAT))
    } else if row.text.is_empty() {
        Err(input.error(row, "this row is empty", FORMAT))
    } else {
        input.accept(quote);
        Ok(row)
    }
}
