//! A board in a part of the window: its size, its scrolling and its fences.

use std::collections::{HashMap, HashSet};

use gridrule::{Appearance, Board, Cell, Clue, Direction, Move, Theme};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use super::game::Game;
use super::hand::Steering;
use super::paint::{self, Canvas, CellView, Cues, Point};

const WIDEST_GLYPH: usize = 8;

/// The cells of a board, laid out at one size.
pub struct BoardView {
    cells: Vec<(Cell, Appearance)>,
    /// The clues of the rows, which stand to their right, and of the columns, which stand below.
    margins: [Vec<String>; 2],
    is_hex: bool,
    /// The room for fences around each cell: 0 or 1.
    gutter: i32,
    cell_size: Point,
    /// Where the board's top left corner is in the window.
    origin: Point,
    area: Rect,
}

impl BoardView {
    /// The smallest view of a board.
    pub fn new(theme: &Theme, board: &Board) -> Self {
        let look = |cell| Some((cell, theme.appearance(board, cell)?));
        let cells: Vec<_> = board.puzzle().cells().filter_map(look).collect();
        let widest = cells.iter().map(|(_, look)| look.glyph.width()).max().unwrap_or(0);
        let cell_size = (widest.clamp(1, WIDEST_GLYPH) as i32 + 2, 1);
        let (is_hex, gutter) = (theme.is_hex(), theme.has_fences().into());
        let puzzle = board.puzzle();
        let clues = |clue: fn(usize) -> Clue, lines| {
            (1..=lines)
                .map(|line| puzzle.level().clue_text(&clue(line)).unwrap_or_default())
                .collect()
        };
        let margins = [clues(Clue::Row, puzzle.height()), clues(Clue::Col, puzzle.width())];
        Self { cells, margins, is_hex, gutter, cell_size, origin: (0, 0), area: Rect::ZERO }
    }

    /// With large cells, if the whole board then fits in `area`.
    pub fn enlarged(mut self, area: Rect) -> Self {
        let small = self.cell_size;
        self.cell_size = (if small.0 == 3 { 7 } else { small.0 + 2 }, 3);
        if !self.fits(area) {
            self.cell_size = small;
        }
        self
    }

    pub fn fits(&self, area: Rect) -> bool {
        let (width, height) = self.size();
        width <= area.width.into() && height <= area.height.into()
    }

    pub fn size(&self) -> Point {
        let ((width, height), [rows, cols]) = (self.size_of_cells(), &self.margins);
        let beside = rows.iter().filter(|clue| !clue.is_empty()).map(|clue| clue.len() + 1).max();
        let below = cols.iter().map(|clue| clue.split_whitespace().count()).max();
        (width + beside.unwrap_or(0) as i32, height + below.unwrap_or(0) as i32)
    }

    fn size_of_cells(&self) -> Point {
        let corners = || self.cells.iter().map(|&(cell, _)| self.offset(cell));
        let (right, bottom) = (corners().map(|at| at.0).max(), corners().map(|at| at.1).max());
        let (width, height) = self.cell_size;
        (right.unwrap_or(0) + width + self.gutter, bottom.unwrap_or(0) + height + self.gutter)
    }

    /// A cell's top left corner, from the board's.
    fn offset(&self, cell: Cell) -> Point {
        let (width, height) = (self.cell_size.0 + self.gutter, self.cell_size.1 + self.gutter);
        let column_width = if self.is_hex { (width + 1) / 2 } else { width };
        let (row, col) = (cell.row as i32 - 1, cell.col as i32 - 1);
        (self.gutter + col * column_width, self.gutter + row * height)
    }

    fn corner(&self, cell: Cell) -> Point {
        let (x, y) = self.offset(cell);
        (self.origin.0 + x, self.origin.1 + y)
    }

    /// Centred in `area` if it fits, or else scrolled from `earlier` just enough to show `focus`.
    pub fn placed(mut self, area: Rect, focus: Cell, earlier: Option<&Self>) -> Self {
        let (size, focus) = (self.size(), self.offset(focus));
        let earlier = earlier.map_or((0, 0), |view| view.origin);
        let place = |start: u16, room: u16, along: fn(Point) -> i32| {
            let (start, room, cell) = (i32::from(start), i32::from(room), along(self.cell_size));
            if along(size) <= room {
                return start + (room - along(size)) / 2;
            }
            let margin = ((room - cell) / 2).clamp(0, 3 * cell);
            let scroll = (start - along(earlier)).max(along(focus) + cell + margin - room);
            start - scroll.min(along(focus) - margin).clamp(0, along(size) - room)
        };
        self.origin = (place(area.x, area.width, |at| at.0), place(area.y, area.height, |at| at.1));
        self.area = area;
        self
    }

    pub fn cell_at(&self, position: Position) -> Option<Cell> {
        let is_under = |&cell: &Cell| {
            let (left, top) = self.corner(cell);
            (left..left + self.cell_size.0).contains(&position.x.into())
                && (top..top + self.cell_size.1).contains(&position.y.into())
        };
        self.cells
            .iter()
            .map(|&(cell, _)| cell)
            .find(is_under)
            .filter(|_| self.area.contains(position))
    }

    pub fn draw(&self, buffer: &mut Buffer, cues: impl Fn(Cell) -> Cues) {
        let mut canvas = Canvas { buffer, area: self.area };
        if self.gutter > 0 {
            self.draw_fences(&mut canvas);
        }
        if self.is_hex {
            self.draw_seams(&mut canvas);
        }
        for (cell, look) in &self.cells {
            let tone = if self.is_hex { cell.col % 3 } else { (cell.row + cell.col) % 2 };
            let (size, shade) = (self.cell_size, 10 * tone as u8);
            CellView { look, cues: cues(*cell), size, shade }.draw(&mut canvas, self.corner(*cell));
        }
        self.draw_margins(&mut canvas);
    }

    fn draw_margins(&self, canvas: &mut Canvas<'_>) {
        let ((width, height), [rows, cols]) = (self.size_of_cells(), &self.margins);
        let mut write = |at, text: &str| canvas.write(at, text, text.len() as i32, Style::new());
        for (row, clue) in (1..).zip(rows) {
            write(
                (
                    self.origin.0 + width + 1,
                    self.corner(Cell::new(row, 1)).1 + self.cell_size.1 / 2,
                ),
                clue,
            );
        }
        for (col, clue) in (1..).zip(cols) {
            let middle = self.corner(Cell::new(1, col)).0 + self.cell_size.0 / 2;
            for (number, y) in clue.split_whitespace().zip(self.origin.1 + height..) {
                write((middle - number.len() as i32 / 2, y), number);
            }
        }
    }

    /// Fills the column that staggering may leave between neighbours.
    fn draw_seams(&self, canvas: &mut Canvas<'_>) {
        for [(cell, look), (next, next_look)] in self.cells.array_windows() {
            let ((left, top), (width, height)) = (self.corner(*cell), self.cell_size);
            if *next != Cell::new(cell.row, cell.col + 2) {
                continue;
            } else if look.joins(Direction::Right) || (look.is_solid && next_look.is_solid) {
                // The cell itself is drawn over all but the last column of this copy.
                let copy = CellView { look, cues: Cues::default(), size: self.cell_size, shade: 0 };
                copy.draw(canvas, (left + 1, top));
            } else {
                let seam = Style::new().bg(paint::colour(paint::SEAM));
                (top..top + height).for_each(|y| canvas.write((left + width, y), " ", 1, seam));
            }
        }
    }

    fn draw_fences(&self, canvas: &mut Canvas<'_>) {
        // By the ways in which a line leaves a character: up 1, down 2, left 4 and right 8.
        const LINES: [&str; 16] =
            [" ", "╹", "╻", "┃", "╸", "┛", "┓", "┫", "╺", "┗", "┏", "┣", "━", "┻", "┳", "╋"];
        let mut arms: HashMap<Point, usize> = HashMap::new();
        let (width, height) = (self.cell_size.0 + 1, self.cell_size.1 + 1);
        for (cell, look) in &self.cells {
            let (left, top) = (self.corner(*cell).0 - 1, self.corner(*cell).1 - 1);
            let sides = [
                (Direction::Up, (left, top), (1, 0), width, [8, 4]),
                (Direction::Down, (left, top + height), (1, 0), width, [8, 4]),
                (Direction::Left, (left, top), (0, 1), height, [2, 1]),
                (Direction::Right, (left + width, top), (0, 1), height, [2, 1]),
            ];
            for (side, (x, y), (dx, dy), length, ways) in sides {
                for (along, way) in (0..length).flat_map(|at| [at, at + 1].into_iter().zip(ways)) {
                    let joint = arms.entry((x + along * dx, y + along * dy)).or_default();
                    *joint |= if look.is_fenced(side) { way } else { 0 };
                }
            }
        }
        let style = Style::new().fg(paint::colour(paint::DARK)).bg(paint::colour(paint::SEAM));
        arms.into_iter().for_each(|(at, ways)| canvas.write(at, LINES[ways], 1, style));
    }
}

/// The cursor, what can be picked up, and where the held or suggested move goes.
pub fn cues(game: &Game) -> impl Fn(Cell) -> Cues {
    let (hand, table) = (&game.hand, game.table());
    let lit: HashSet<Cell> = match game.suggested() {
        Some(gesture) => gesture.grip.iter().chain(&gesture.targets).copied().collect(),
        None if game.pencil.is_some() => game.hint().into_iter().flat_map(Move::cells).collect(),
        None => hand.held(table).flat_map(|gesture| &gesture.targets).copied().collect(),
    };
    let has_cursor = hand.steering == Steering::Cursor;
    let mut movable: HashSet<_> = table.gestures.iter().flat_map(|gesture| &gesture.grip).collect();
    if !has_cursor || hand.is_holding || movable.len() == game.board().puzzle().cells().count() {
        movable.clear();
    }
    let brackets = if hand.is_holding { ["<", ">"] } else { ["[", "]"] };
    let breaches = game.pencil.iter().flat_map(|pencil| &pencil.breaches);
    let blamed: HashSet<_> = breaches.flat_map(|breach| &breach.cells).collect();
    move |cell| Cues {
        brackets: (has_cursor && cell == hand.cursor).then_some(brackets),
        can_move: movable.contains(&cell),
        is_lit: lit.contains(&cell),
        is_blamed: blamed.contains(&cell),
    }
}
