//! One board as an SVG file.

use super::markup::{escaped, title_of};
use super::painter::{DEFAULTS, Painter};
use super::sprite_sheet::{Figure, Placed, SpriteSheet};
use crate::engine::Board;
use crate::render::theme::Theme;
use crate::render::theme::colour::{FLOOR, SEAM};
use crate::rules::Tile;

/// A larger board is scaled down to this many pixels across.
const WIDEST: f64 = 900.0;

impl Theme {
    /// One of this puzzle's boards as an SVG file, without its counters.
    ///
    /// It has no script and no ids, so it can stand in an `<img>`, or inline beside others.
    ///
    /// ```
    /// use gridrule::{Puzzle, Rules, Theme};
    ///
    /// let puzzle = Puzzle::new(Rules::builtin("sokoban")?.level("#@ $ .#")?)?;
    /// assert!(Theme::new(&puzzle).still(&puzzle.start()).starts_with("<svg"));
    /// # Ok::<(), gridrule::Error>(())
    /// ```
    pub fn still(&self, board: &Board) -> String {
        let (painter, mut sheet) = (Painter::new(self), SpriteSheet::new(self));
        let mut placed = sheet.figures_on(board.state(), self.setting().grid.cells());
        placed.sort_by_key(|at| sheet.layer(at.figure));
        let figures: Vec<_> = sheet.figures.iter().map(|figure| painter.figure(figure)).collect();
        let draw = |at: &Placed| {
            let (x, y) = painter.centre(at.cell);
            format!("<g transform=\"translate({x} {y})\">{}</g>\n", figures[at.figure.0])
        };
        let [left, top, width, height] = painter.bounds();
        let zoom = (WIDEST / f64::from(width)).min(1.0);
        let [across, down] = [width, height].map(|side| (f64::from(side) * zoom).round());
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} {top} {width} {height}" width="{across}" height="{down}" role="img" {DEFAULTS}>
<title>{title}</title>
{backdrop}
{sprites}{fences}
</svg>
"#,
            title = escaped(title_of(board.puzzle().rules())),
            backdrop = painter.backdrop(),
            sprites = placed.iter().map(draw).collect::<String>(),
            fences = painter.fences(),
        )
    }
}

impl Painter<'_> {
    /// A cell by itself, centred on the origin.
    pub fn sample(&self, tile: Tile) -> String {
        let floor = format!(r#"<path d="{}" fill="{FLOOR}" stroke="{SEAM}"/>"#, self.tile());
        let piece = tile.kind.map(|kind| Figure::Piece(kind, tile.label, vec![(0, 0)]));
        let figures = tile.marks.iter().map(Figure::Mark).chain(piece);
        figures.fold(floor, |drawn, figure| drawn + &self.figure(&figure))
    }
}
