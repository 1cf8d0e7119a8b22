//! A level under the brush.

use gridrule::{Level, PagePart, Rules, Sketch};
use serde::Deserialize;
use serde_json::json;

use crate::Answer;
use crate::places::{Way, cell, indices};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    /// A cell, and the glyph of a brush.
    Paint(usize, String),
    Fence(usize, Way),
    Edge(Way),
}

pub fn view(level: Level) -> Answer {
    let sketch = Sketch::new(level)?;
    let (theme, puzzle) = (sketch.theme(), sketch.theme().puzzle());
    let brushes = sketch.brushes().into_iter();
    let brushes = brushes.map(|it| json!({"name": it.name, "glyph": it.glyph, "svg": it.svg}));
    Ok(json!({
        "scene": PagePart::scene(theme, &puzzle.start(), &[])?.html,
        "cells": indices(puzzle, sketch.positions()),
        "brushes": brushes.collect::<Vec<_>>(),
        "hex": theme.is_hex(),
        "copy": puzzle.start().to_level_text(),
        "fences": theme.has_fences(),
    }))
}

/// The whole file after some edits, unless the level could no longer be read from it.
pub fn edit(level: Level, edits: &[Edit]) -> Answer {
    let (number, line) = (level.number(), level.place().line());
    let mut sketch = Sketch::new(level)?;
    let puzzle = sketch.theme().puzzle().clone();
    for edit in edits {
        match edit {
            Edit::Paint(at, glyph) => sketch.paint(cell(&puzzle, *at), glyph)?,
            Edit::Fence(at, Way(side)) => sketch.toggle_fence(cell(&puzzle, *at), *side)?,
            Edit::Edge(Way(direction)) => sketch.move_edge(*direction)?,
        }
    }
    let text = sketch.file_text()?;
    let is_unchanged = text == puzzle.rules().source().text();
    let text = if is_unchanged { text } else { without_expectations(&text, line) };
    let mut levels = Rules::parse(&text)?.levels();
    if levels.len() != puzzle.rules().levels().len() {
        return Err("that picture would not be read as one level".into());
    }
    if let Some(Err(error)) = levels.nth(number - 1) {
        let cause =
            error.diagnostic().map_or_else(|| error.to_string(), |it| it.cause().to_owned());
        return Err(format!("that would break the level: {cause}").into());
    }
    Ok(text.into())
}

/// Less the `;; expect` lines of the level that starts on a line, which spoke of another picture.
fn without_expectations(text: &str, line: usize) -> String {
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let (above, rest) = lines.split_at(line - 1);
    let is_heading = |line: &&&str| line.trim().is_empty() || line.trim_start().starts_with(';');
    let (earlier, heading) =
        above.split_at(above.len() - above.iter().rev().take_while(is_heading).count());
    let expects = |line: &str| {
        line.trim_start().strip_prefix(";;").is_some_and(|it| it.trim_start().starts_with("expect"))
    };
    earlier
        .iter()
        .chain(heading.iter().filter(|line| !expects(line)))
        .chain(rest)
        .copied()
        .collect()
}
