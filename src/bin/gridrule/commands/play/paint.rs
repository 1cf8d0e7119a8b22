//! One cell of a board in characters.

use std::sync::LazyLock;

use gridrule::{Appearance, Direction};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Style};
use unicode_width::UnicodeWidthStr;

/// Columns right and rows down, in characters. May lie outside the window.
pub type Point = (i32, i32);

const HIGHLIGHT: [u8; 3] = [255, 214, 102];
const ALARM: [u8; 3] = [244, 143, 133];
pub const SEAM: [u8; 3] = [222, 217, 204];
pub const DARK: [u8; 3] = [40, 45, 56];

/// As near as the terminal comes to a colour.
pub fn colour([red, green, blue]: [u8; 3]) -> Color {
    static HAS_ALL_COLOURS: LazyLock<bool> = LazyLock::new(|| {
        std::env::var("COLORTERM").is_ok_and(|depth| depth == "truecolor" || depth == "24bit")
    });
    if *HAS_ALL_COLOURS {
        return Color::Rgb(red, green, blue);
    }
    // Of the 256 colours, 16 and on are a cube with six levels a side, and 232 and on are greys.
    let (low, high) = (red.min(green).min(blue), red.max(green).max(blue));
    let level = |value: u8| if value < 48 { 0 } else { (value.saturating_sub(35) / 40).max(1) };
    Color::Indexed(match high - low {
        0..28 => 232 + (green.saturating_sub(3) / 10).min(23),
        _ => 16 + 36 * level(red) + 6 * level(green) + level(blue),
    })
}

fn arrow(direction: Direction) -> &'static str {
    match direction {
        Direction::Up => "↑",
        Direction::Down => "↓",
        Direction::Left => "←",
        Direction::Right => "→",
        Direction::UpLeft => "↖",
        Direction::UpRight => "↗",
        Direction::DownLeft => "↙",
        Direction::DownRight => "↘",
    }
}

/// A part of the window, which drops what is written outside it.
pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub area: Rect,
}

impl Canvas<'_> {
    pub fn write(&mut self, (x, y): Point, text: &str, most_columns: i32, style: Style) {
        let (Ok(x), Ok(y)) = (u16::try_from(x), u16::try_from(y)) else { return };
        if self.area.contains(Position::new(x, y)) {
            let room = i32::from(self.area.right() - x).min(most_columns);
            self.buffer.set_stringn(x, y, text, room as usize, style);
        }
    }
}

/// What the player's hand and the legal moves add to a cell.
#[derive(Clone, Copy, Default)]
pub struct Cues {
    pub brackets: Option<[&'static str; 2]>,
    pub can_move: bool,
    pub is_lit: bool,
    /// Whether it has a part in breaking a rule.
    pub is_blamed: bool,
}

pub struct CellView<'a> {
    pub look: &'a Appearance,
    pub cues: Cues,
    /// Width and height. The height is 1 or 3.
    pub size: Point,
    /// How much darker the floor is, so that neighbours can be told apart.
    pub shade: u8,
}

impl CellView<'_> {
    pub fn draw(&self, canvas: &mut Canvas<'_>, (left, top): Point) {
        let (width, height) = self.size;
        let floor = match self.cues {
            Cues { is_lit: true, .. } => HIGHLIGHT,
            Cues { is_blamed: true, .. } => ALARM,
            _ => self.look.floor.rgb(),
        };
        let floor = Style::new().bg(colour(floor.map(|value| value.saturating_sub(self.shade))));
        let piece = self.look.piece.filter(|_| !self.is_bead()).map(|piece| colour(piece.rgb()));
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let (block, style) = match piece.map(|piece| (self.block(x, y), piece)) {
                None => (" ", floor),
                Some(("█", piece)) => (" ", floor.bg(piece)),
                Some((block, piece)) => (block, floor.fg(piece)),
            };
            canvas.write((left + x, top + y), block, 1, style);
        }
        let (middle, (text, ink)) = (top + height / 2, self.lettering());
        let margin = ((width - text.width() as i32) / 2).max(1);
        canvas.write((left + margin, middle), text, width - 1 - margin, ink);
        let brackets = self.cues.brackets.into_iter().flatten();
        for (x, bracket) in [0, width - 1].into_iter().zip(brackets) {
            let style = Style::new().bold().fg(colour(HIGHLIGHT)).bg(colour(DARK));
            canvas.write((left + x, middle), bracket, 1, style);
        }
    }

    /// Small round pieces are one sign each, because blocks one row high would run into stripes.
    fn is_bead(&self) -> bool {
        self.size.1 == 1 && self.look.is_round && self.look.is_anonymous
    }

    fn lettering(&self) -> (&str, Style) {
        let look = self.look;
        let ground = look.piece.unwrap_or(look.floor);
        let (text, ink) = match &*look.glyph {
            _ if self.is_bead() => ("●", ground),
            _ if let Some(facing) = look.facing => (arrow(facing), ground.ink()),
            "" if self.cues.is_lit => ("•", ground.ink()),
            "" if self.cues.can_move => ("·", ground.ink()),
            glyph => (glyph, ground.ink()),
        };
        let style = Style::new().fg(colour(ink.rgb()));
        let style = if look.is_solid { style.dim() } else { style.bold() };
        (
            text,
            if self.cues.can_move && !look.glyph.is_empty() { style.underlined() } else { style },
        )
    }

    /// The part of one character that the piece covers.
    fn block(&self, x: i32, y: i32) -> &'static str {
        let (width, height) = self.size;
        if height == 1 {
            return match (self.covers(x, 2), x == 0) {
                (true, _) => "█",
                (false, true) => "▐",
                (false, false) if x == width - 1 => "▌",
                (false, false) => " ",
            };
        }
        match (self.covers(x, 2 * y), self.covers(x, 2 * y + 1)) {
            (true, true) => "█",
            (true, false) => "▀",
            (false, true) => "▄",
            (false, false) => " ",
        }
    }

    /// Whether the piece covers a pixel of a cell that is six half characters high.
    fn covers(&self, x: i32, y: i32) -> bool {
        use Direction::*;
        let (last, joins) = (self.size.0 - 1, |direction| self.look.joins(direction));
        let across = [(0, Left), (last, Right)].into_iter().find(|&(edge, _)| edge == x);
        let upright = [(0, Up), (5, Down)].into_iter().find(|&(edge, _)| edge == y);
        match (across, upright) {
            _ if self.look.is_solid => true,
            (None, None) => {
                !(self.look.is_round && [1, last - 1].contains(&x) && [1, 4].contains(&y))
            }
            (Some((_, side)), None) | (None, Some((_, side))) => joins(side),
            (Some((_, across)), Some((_, upright))) => joins(across) && joins(upright),
        }
    }
}
