//! Cells, directions, moves and boards as the page names them.

use std::hash::{DefaultHasher, Hash, Hasher};

use gridrule::{Board, Cell, Direction, Move, Puzzle};
use serde::Deserialize;
use serde_json::{Value, json};

/// A cell's place in reading order, from 0.
pub fn index(puzzle: &Puzzle, cell: Cell) -> usize {
    (cell.row - 1) * puzzle.width() + cell.col - 1
}

pub fn indices(puzzle: &Puzzle, cells: impl IntoIterator<Item = Cell>) -> Vec<usize> {
    cells.into_iter().map(|cell| index(puzzle, cell)).collect()
}

pub fn cell(puzzle: &Puzzle, index: usize) -> Cell {
    Cell::new(index / puzzle.width() + 1, index % puzzle.width() + 1)
}

/// A move that the player may make, with the cells to point out.
pub fn offer(board: &Board, played: &Move, cells: impl IntoIterator<Item = Cell>) -> Value {
    let label = board.describe(played).unwrap_or_else(|_| played.to_string());
    json!({"move": played.to_string(), "label": label, "cells": indices(board.puzzle(), cells)})
}

/// By which the page finds a board in a solution that another worker gave it.
pub fn key(board: &Board) -> String {
    let mut hasher = DefaultHasher::new();
    board.hash(&mut hasher);
    hasher.finish().to_string()
}

/// A direction by its name.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Way(pub Direction);

impl TryFrom<String> for Way {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        use Direction::*;
        let all = [Up, Down, Left, Right, UpLeft, UpRight, DownLeft, DownRight];
        all.into_iter().find(|direction| direction.name() == name).map(Self).ok_or(name)
    }
}
