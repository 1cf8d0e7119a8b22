//! The lines that start with `;;`.

use std::str::FromStr;

use crate::grid::MAX_SIDE;
use crate::level::Expectation;
use crate::level::reader::{Reader, Span, is_number, quoted};
use crate::rules::CounterId;
use crate::source::Diagnostic;
use crate::wording::{choose_from, nearest};

/// What a directive is about. Even a faulty one has a subject, so that its fault reaches the level
/// it was meant for, and the picture after a misspelt `;; goal` does not become a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    Level,
    Setting,
    Goal,
    Shape,
    Zones,
    DefaultGoal,
    DefaultWidth,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Directive<'a> {
    Title(&'a str),
    Set(CounterId, i64),
    Width(usize),
    /// With its text after `expect`.
    Expect(Expectation, Span<'a>),
    /// Clues, with commas between them.
    Rows(Span<'a>),
    Cols(Span<'a>),
    /// `;; goal`, `;; shape` or `;; zones`, which only say what the next picture is.
    Picture,
}

const DIRECTIVES: [&str; 10] =
    ["level", "set", "width", "expect", "rows", "cols", "goal", "shape", "zones", "default"];
const DEFAULTS: [&str; 2] = ["goal", "width"];
const CLAIMS: [&str; 8] =
    ["solvable", "unsolvable", "cost", "value", "states", "solutions", "needs", "solution"];

pub(super) fn parse<'a>(
    reader: Reader<'a>,
    line: Span<'a>,
) -> (Subject, Result<Directive<'a>, Diagnostic>) {
    let rest = line.part(line.text.split_once(";;").map_or(line.text, |(_, rest)| rest));
    let mut words = Words { reader, line, rest };
    (subject(rest.text), words.directive())
}

fn subject(text: &str) -> Subject {
    let mut words = text.split_whitespace();
    let mut next = |known: &[&'static str]| nearest(words.next()?, known.iter().copied());
    match next(&DIRECTIVES) {
        Some("level") => Subject::Level,
        Some("goal") => Subject::Goal,
        Some("shape") => Subject::Shape,
        Some("zones") => Subject::Zones,
        Some("default") => match next(&DEFAULTS) {
            Some("goal") => Subject::DefaultGoal,
            Some(_) => Subject::DefaultWidth,
            None => Subject::Setting,
        },
        _ => Subject::Setting,
    }
}

struct Words<'a> {
    reader: Reader<'a>,
    line: Span<'a>,
    rest: Span<'a>,
}

impl<'a> Words<'a> {
    fn directive(&mut self) -> Result<Directive<'a>, Diagnostic> {
        let mut name = DIRECTIVES[self.choice("directive", &DIRECTIVES).map_err(|fault| {
            fault.with_note("`;;` starts a directive; a remark starts with one `;`")
        })?];
        if name == "default" {
            name = DEFAULTS[self.choice("default", &DEFAULTS)?];
        }
        let directive = match name {
            "level" => return Ok(Directive::Title(self.rest.text.trim())),
            "rows" | "cols" if !self.reader.definition.uses_clues => {
                return Err(self.unread("clue"));
            }
            "zones" if !self.reader.definition.uses_zones => return Err(self.unread("zones")),
            "rows" => return Ok(Directive::Rows(self.rest)),
            "cols" => return Ok(Directive::Cols(self.rest)),
            "set" => self.setting()?,
            "width" => Directive::Width(self.number(1, MAX_SIDE)?),
            "expect" => {
                let text = self.rest.part(self.rest.text.trim());
                Directive::Expect(self.expectation()?, text)
            }
            _ => Directive::Picture,
        };
        self.end().map(|()| directive)
    }

    fn end(&mut self) -> Result<(), Diagnostic> {
        let Some(extra) = self.next() else { return Ok(()) };
        let cause = format!("unexpected {} after the directive", quoted(extra.text));
        Err(self.reader.error(extra.bytes(), cause).with_help("put a remark on a line of its own"))
    }

    fn unread(&self, word: &str) -> Diagnostic {
        self.reader
            .error(
                self.line.bytes(),
                format!("these rules never use `{word}`, so this would be lost"),
            )
            .with_help("check that the levels are meant for these rules")
    }

    fn setting(&mut self) -> Result<Directive<'a>, Diagnostic> {
        let counters = &self.reader.definition.vocabulary.counters;
        let names: Vec<&str> = counters.iter().map(|counter| counter.name.as_str()).collect();
        let index = self.choice("counter", &names)?;
        let range = &counters[index].range;
        Ok(Directive::Set(CounterId(index), self.number(*range.start(), *range.end())?))
    }

    fn expectation(&mut self) -> Result<Expectation, Diagnostic> {
        Ok(match CLAIMS[self.choice("expectation", &CLAIMS)?] {
            "solvable" => Expectation::Solvable,
            "cost" => self.cost()?,
            "needs" if self.reader.definition.pencil.is_some() => {
                let fault =
                    self.reader.error(self.line.bytes(), "a pencil puzzle has no moves to need");
                return Err(fault.with_help("try `;; expect solutions 1`"));
            }
            "needs" => {
                let names: Vec<_> =
                    self.reader.definition.moves.iter().map(|rule| &*rule.name).collect();
                Expectation::Needs(self.choice("move", &names)?)
            }
            "solution" => self.solution()?,
            "states" => Expectation::States(self.number(0, u64::MAX)?),
            "solutions" => Expectation::Solutions(self.number(0, u64::MAX)?),
            "value" if self.reader.definition.objective.is_none() => {
                return Err(self
                    .reader
                    .error(
                        self.line.bytes(),
                        "these rules have no objective, so no value to expect",
                    )
                    .with_help("a value needs `maximize` or `minimize`; try `;; expect cost`"));
            }
            "value" => Expectation::Value(self.number(i64::MIN, i64::MAX)?),
            _ => Expectation::Unsolvable,
        })
    }

    /// `9`, `>= 9`, `< 12` or `9..12`.
    fn cost(&mut self) -> Result<Expectation, Diagnostic> {
        let text = self.rest.text.trim();
        if let Some((least, most)) = text.split_once("..") {
            let (least, most) = (self.end_of_range(least)?, self.end_of_range(most)?);
            let range = self.rest.part(text).bytes();
            self.skip(self.rest.text.len());
            return match (least, most) {
                (Some(least), None) => Ok(Expectation::CostAtLeast(least)),
                (None, Some(most)) => Ok(Expectation::CostAtMost(most)),
                (Some(least), Some(most)) if least <= most => {
                    Ok(Expectation::CostBetween(least, most))
                }
                _ => Err(self
                    .reader
                    .error(range, "no cost is in this range")
                    .with_help("write it as `9..12`")),
            };
        }
        let sign = ["<=", ">=", "<", ">"].into_iter().find(|sign| text.starts_with(sign));
        self.skip(
            self.rest.text.len() - self.rest.text.trim_start().len() + sign.map_or(0, str::len),
        );
        Ok(match sign {
            Some("<=") => Expectation::CostAtMost(self.number(0, u64::MAX)?),
            Some(">=") => Expectation::CostAtLeast(self.number(0, u64::MAX)?),
            Some("<") => Expectation::CostAtMost(self.number(1, u64::MAX)? - 1),
            Some(_) => Expectation::CostAtLeast(self.number(0, u64::MAX - 1)? + 1),
            None => Expectation::Cost(self.number(0, u64::MAX).map_err(|fault| {
                fault.with_note("a bound is written `>= 9`, `<= 12` or `9..12`")
            })?),
        })
    }

    fn end_of_range(&self, text: &'a str) -> Result<Option<u64>, Diagnostic> {
        let rest = self.rest.part(text);
        let mut words = Self { rest, ..*self };
        let number = (!text.trim().is_empty()).then(|| words.number(0, u64::MAX)).transpose()?;
        words.end().map(|()| number)
    }

    /// The moves are read only when they are played, since a phrase needs its board.
    fn solution(&mut self) -> Result<Expectation, Diagnostic> {
        let moves = self.rest.text.trim();
        if moves.is_empty() || is_number(moves) {
            let help = "write them as in `;; expect solution walk up 2; push left`, or for their number `;; expect solutions`";
            return Err(self
                .reader
                .error(self.line.bytes(), "this solution has no moves")
                .with_help(help));
        }
        self.skip(self.rest.text.len());
        Ok(Expectation::Solution)
    }

    fn skip(&mut self, bytes: usize) {
        self.rest = self.rest.part(&self.rest.text[bytes..]);
    }

    fn next(&mut self) -> Option<Span<'a>> {
        let word = self.rest.part(self.rest.text.split_whitespace().next()?);
        self.skip(word.bytes().end - self.rest.start);
        Some(word)
    }

    /// Which of `known` the next word is.
    fn choice(&mut self, what: &str, known: &[&str]) -> Result<usize, Diagnostic> {
        let choices = |typed| match known {
            [] => format!("these rules have no {what}"),
            _ => choose_from(typed, known),
        };
        let Some(word) = self.next() else {
            let cause = format!("this line names no {what}");
            return Err(self.reader.error(self.line.bytes(), cause).with_help(choices("")));
        };
        known.iter().position(|&name| name == word.text).ok_or_else(|| {
            self.reader
                .error(word.bytes(), format!("unknown {what} {}", quoted(word.text)))
                .with_help(choices(word.text))
        })
    }

    fn number<N>(&mut self, least: N, most: N) -> Result<N, Diagnostic>
    where
        N: FromStr + PartialOrd + std::fmt::Display,
    {
        let Some(word) = self.next() else {
            let fault = self.reader.error(self.line.bytes(), "this directive needs a number");
            return Err(fault.with_help("add one at the end of the line"));
        };
        word.text.parse().ok().filter(|number| least <= *number && *number <= most).ok_or_else(
            || {
                let error = |cause| {
                    self.reader.error(word.bytes(), format!("{} {cause}", quoted(word.text)))
                };
                if is_number(word.text.trim_start_matches('-')) {
                    error("is out of range")
                        .with_help(format!("use a number from {least} to {most}"))
                } else {
                    error("is not a whole number").with_help("write it in digits alone")
                }
            },
        )
    }
}
