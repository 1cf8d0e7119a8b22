//! A level's floor, walls and figures as SVG elements.

mod sheet;

use unicode_width::UnicodeWidthStr;

use super::markup::escaped;
use super::shapes::{PITCH, Tiling};
use super::sprite_sheet::{Figure, Offset};
use crate::controls::Archetype;
use crate::grid::{CellId, Direction, Region, Topology};
use crate::render::theme::colour::{Colour, FLOOR, SEAM, WALL};
use crate::render::theme::{Look, Theme};
use crate::rules::{Kind, Label, MarkSet, Shape};

/// From the centre of an outermost cell to the edge of the picture.
const MARGIN: i32 = 28;
/// How much further the picture goes on a side that has an exit.
const EXIT_MARGIN: i32 = 18;

/// Attributes for an element that holds what is painted.
pub(crate) const DEFAULTS: &str = r#"font-family="system-ui,sans-serif" font-weight="600" text-anchor="middle" stroke-linejoin="round" stroke-linecap="round""#;

pub(crate) struct Painter<'a> {
    theme: &'a Theme,
    tiling: Tiling,
}

impl<'a> Painter<'a> {
    pub fn new(theme: &'a Theme) -> Self {
        Self { theme, tiling: if theme.is_hex() { Tiling::Hex } else { Tiling::Square } }
    }

    fn offset(&self, cell: CellId) -> Offset {
        let cell = self.theme.setting().grid.cell(cell);
        (cell.row as i32 - 1, cell.col as i32 - 1)
    }

    pub fn centre(&self, cell: CellId) -> (i32, i32) {
        self.tiling.point(self.offset(cell))
    }

    /// From the centre of one column, and of one row, to the next.
    pub fn pitch(&self) -> (i32, i32) {
        self.tiling.point((1, 1))
    }

    /// The outline of the cell at the origin.
    pub fn tile(&self) -> String {
        self.tiling.tiles([(0, 0)])
    }

    /// Left, top, width and height.
    pub fn bounds(&self) -> [i32; 4] {
        let beyond = |&(cell, side, _): &(CellId, Direction, Colour)| {
            let ((x, y), (rows, cols)) = (self.centre(cell), side.offset());
            (x + cols * EXIT_MARGIN, y + rows * EXIT_MARGIN)
        };
        let span = |along: fn((i32, i32)) -> i32| {
            let cells = || self.theme.visible().iter().map(|cell| self.centre(cell));
            let places =
                || cells().chain(self.theme.destinations.exits.iter().map(beyond)).map(along);
            let (low, high) = (places().min().unwrap_or(0), places().max().unwrap_or(0));
            (low - MARGIN, high - low + 2 * MARGIN)
        };
        let ((left, width), (top, height)) = (span(|(x, _)| x), span(|(_, y)| y));
        let (beside, above) = self.room_for_clues();
        [left - beside, top - above, width + beside, height + above]
    }

    /// The floor and the walls.
    pub fn backdrop(&self) -> String {
        let floor = self.tiles(self.theme.visible());
        // A dashed rim says that the board goes on round the back.
        let is_torus = self.theme.setting().grid.topology() == Topology::Torus;
        let dashes = if is_torus { r#" stroke-dasharray="1 9""# } else { "" };
        format!(
            r#"<path d="{floor}" stroke="{SEAM}" stroke-width="7"{dashes}/><path d="{floor}" fill="{FLOOR}" stroke="{SEAM}"/>{}{}{}"#,
            self.grounds(),
            self.destinations(),
            self.walls()
        )
    }

    fn tiles(&self, cells: &Region) -> String {
        self.tiling.tiles(cells.iter().map(|cell| self.offset(cell)))
    }

    fn walls(&self) -> String {
        let setting = self.theme.setting();
        let wall = |(kind, look): (Kind, &Look)| {
            let cells = self.theme.visible().filter(|cell| setting.start.piece(cell) == Some(kind));
            let (path, colour) = (self.tiles(&cells), look.colour(Label::default()));
            format!(r#"<path d="{path}" fill="{colour}" stroke="{colour}" stroke-width="2"/>"#)
        };
        let looks = setting.vocabulary().kinds().zip(&self.theme.pieces);
        looks.filter(|(_, look)| look.is_backdrop()).map(wall).collect()
    }

    /// Drawn over the figures, with the lines and clues of a pencil puzzle.
    pub fn fences(&self) -> String {
        let (grid, mut path) = (&self.theme.setting().grid, String::new());
        for cell in self.theme.visible().iter() {
            for side in grid.sides().iter().filter(|&side| grid.is_fenced(cell, side)) {
                path += &self.side(cell, side);
            }
        }
        let fences = (!path.is_empty())
            .then(|| format!(r#"<path d="{path}" stroke="{WALL}" stroke-width="5"/>"#));
        fences.unwrap_or_default() + &self.outlines() + &self.clues()
    }

    /// One side of a square cell, as a path.
    fn side(&self, cell: CellId, side: Direction) -> String {
        let ((x, y), (rows, cols)) = (self.centre(cell), side.offset());
        let corner = |steps: i32| if steps > 0 { PITCH / 2 } else { -PITCH / 2 };
        let along = if rows == 0 { 'v' } else { 'h' };
        format!("M{} {}{along}{PITCH}", x + corner(cols), y + corner(rows))
    }

    /// A pale patch where each piece belongs, and at each exit a gap in the rim with an arrow.
    fn destinations(&self) -> String {
        let patch = |&(cell, colour): &(CellId, Colour)| {
            let path = self.tiling.tiles([self.offset(cell)]);
            format!(r#"<path class="destination" d="{path}" fill="{colour}" opacity=".3"/>"#)
        };
        let exit = |&(cell, side, colour): &(CellId, Direction, Colour)| {
            let ((x, y), (rows, cols)) = (self.centre(cell), side.offset());
            let (turned, road) = (-rows, FLOOR.towards(colour, 0.3));
            format!(
                r#"<g class="exit" transform="matrix({cols} {rows} {turned} {cols} {x} {y})"><path d="M19.5-19.5h24v39h-24z" fill="{road}"/><path d="M27-8l10 8-10 8z" fill="{colour}" stroke="{colour}" stroke-width="2"/></g>"#
            )
        };
        let destinations = &self.theme.destinations;
        destinations.cells.iter().map(patch).chain(destinations.exits.iter().map(exit)).collect()
    }

    /// A figure whose first cell is centred on the origin.
    pub fn figure(&self, figure: &Figure) -> String {
        match figure {
            Figure::Mark(mark) => match self.theme.setting().vocabulary().tags {
                tags if tags.contains(*mark) => self
                    .tag(&self.theme.marks[mark.0], tags.iter().take_while(|of| of < mark).count()),
                _ => self.mark(&self.theme.marks[mark.0]),
            },
            Figure::Inscription { marks, is_covered } => self.inscription(*marks, *is_covered),
            Figure::Piece(kind, label, _) if self.theme.pieces[kind.index()].is_bare => {
                let text = lettering(self.theme.label(*kind, *label), (0, 0), PITCH, FLOOR.ink());
                format!(r#"<g transform="scale(1.3)">{text}</g>"#)
            }
            Figure::Piece(kind, label, cells) => {
                let look = &self.theme.pieces[kind.index()];
                let colour = look.colour(*label);
                let shape = match cells.len() {
                    1 => self.token(look, colour),
                    _ => self.body(cells, colour),
                };
                let text = if look.is_labelled { self.theme.label(*kind, *label) } else { "" };
                shape + &lettering(text, self.label_point(cells), PITCH, ink_on(look.shape, colour))
            }
        }
    }

    fn token(&self, look: &Look, colour: Colour) -> String {
        let (path, edge) = (self.tiling.outline(look.shape), colour.edge());
        let token = format!(
            r#"<path d="{path}" fill="{colour}" fill-rule="evenodd" stroke="{edge}" stroke-width="1.5"/>"#
        );
        if let Some(facing) = look.facing {
            return token + &self.arrow("M-8 0H8M2-6l6 6-6 6", facing, ink_on(look.shape, colour));
        }
        let face = match look.archetype {
            _ if look.is_labelled => return token,
            Archetype::Player => "M-5-5v2M5-5v2M-5 5q5 4 10 0",
            Archetype::Roamer => "M-7-4l4 2M7-4l-4 2M-3 6h6",
            _ => return token,
        };
        let ink = ink_on(look.shape, colour);
        format!(r#"{token}<path d="{face}" fill="none" stroke="{ink}" stroke-width="2.6"/>"#)
    }

    /// Strokes that are drawn pointing right, turned to point another way.
    fn arrow(&self, path: &str, facing: Direction, ink: Colour) -> String {
        let (x, y) = self.tiling.point(self.theme.setting().grid.topology().offset(facing));
        let angle = f64::from(y).atan2(f64::from(x)).to_degrees().round();
        format!(
            r#"<path class="facing" d="{path}" transform="rotate({angle})" fill="none" stroke="{ink}" stroke-width="2.6"/>"#
        )
    }

    /// Drawn over its piece: a spoke if it faces, and else a badge in a corner.
    fn tag(&self, look: &Look, rank: usize) -> String {
        let colour = look.colour(Label::default());
        if let Some(facing) = look.facing {
            return self.arrow("M11 0H20", facing, colour);
        }
        let (x, y) = [(-11, -11), (-11, 11), (11, 11), (11, -11)][rank % 4];
        let path = self.tiling.outline(look.shape);
        format!(
            r#"<path class="tag" d="{path}" transform="translate({x} {y}) scale(.35)" fill="{colour}" fill-rule="evenodd" stroke="{FLOOR}" stroke-width="4"/>"#
        )
    }

    fn body(&self, cells: &[Offset], colour: Colour) -> String {
        let (path, thickness) = self.tiling.body(cells);
        let coat = |colour: Colour, thickness: f32| {
            format!(
                r#"<path d="{path}" fill="{colour}" stroke="{colour}" stroke-width="{thickness}"/>"#
            )
        };
        coat(colour.edge(), thickness as f32 + 1.5) + &coat(colour, thickness as f32 - 1.5)
    }

    /// Where a label goes: the middle of the cells if that is on them, or else the nearest one.
    fn label_point(&self, cells: &[Offset]) -> (i32, i32) {
        let points = || cells.iter().map(|&cell| self.tiling.point(cell));
        let mean = |sum: i32| sum / cells.len().max(1) as i32;
        let middle = (mean(points().map(|at| at.0).sum()), mean(points().map(|at| at.1).sum()));
        let gap = |&(x, y): &(i32, i32)| (x - middle.0).pow(2) + (y - middle.1).pow(2);
        let mirrored = |(x, y)| (2 * middle.0 - x, 2 * middle.1 - y);
        let nearest = points().min_by_key(gap).unwrap_or_default();
        let is_covered =
            gap(&nearest) < PITCH * PITCH && points().any(|at| at == mirrored(nearest));
        if is_covered { middle } else { nearest }
    }

    /// On a disc of the floor's colour if it has to stand out from a piece.
    fn inscription(&self, marks: MarkSet, is_covered: bool) -> String {
        const MOST_LINES: usize = 3;
        let labels: Vec<_> = marks.iter().map(|mark| self.theme.mark_label(mark)).collect();
        let lines = labels.chunks(labels.len().div_ceil(MOST_LINES));
        let (count, height) = (lines.len() as i32, 32 / lines.len() as i32);
        let line = |(labels, index): (&[String], i32)| {
            let middle = (2 * index + 1 - count) * height / 2;
            lettering(&labels.join(" "), (0, middle), height - 2, FLOOR.ink())
        };
        let text: String = lines.zip(0..).map(line).collect();
        match is_covered {
            false => text,
            true => format!(
                r#"<g transform="translate(11 -11) scale(.6)"><circle r="15" fill="{FLOOR}" stroke="{WALL}" stroke-width="1.5"/>{text}</g>"#
            ),
        }
    }

    /// A mark tints its whole cell, so that it still shows around a piece.
    fn mark(&self, look: &Look) -> String {
        let colour = look.colour(Label::default());
        if look.archetype == Archetype::Roamer {
            return self.token(look, colour);
        } else if let Some(facing) = look.facing {
            // From the middle outwards, so that several can share a cell.
            return self.arrow("M0 0H17M12-4l5 4-5 4", facing, colour.edge());
        }
        let (tile, emblem) = (self.tiling.outline(Shape::Square), self.tiling.outline(look.shape));
        let emblem = match look.is_labelled {
            true => String::new(),
            false => format!(r#"<path d="{emblem}" transform="scale(.55)" fill-rule="evenodd"/>"#),
        };
        match look.shape {
            Shape::Block => {
                let edge = colour.edge();
                format!(
                    r#"<path d="{tile}" transform="scale(1.12)" fill="{colour}" stroke="{edge}"/>"#
                )
            }
            _ => format!(
                r#"<g fill="{colour}"><path d="{tile}" transform="scale(1.15)" fill-opacity=".28" stroke="{colour}" stroke-width="2"/>{emblem}</g>"#
            ),
        }
    }
}

fn ink_on(shape: Shape, colour: Colour) -> Colour {
    if shape == Shape::Ring { FLOOR.ink() } else { colour.ink() }
}

fn lettering(text: &str, (x, y): (i32, i32), tallest: i32, ink: Colour) -> String {
    if text.trim().is_empty() {
        return String::new();
    }
    let size = (44 / text.width().max(1) as i32).min(tallest).clamp(4, 16);
    let text = escaped(text);
    format!(r#"<text x="{x}" y="{y}" dy=".36em" font-size="{size}" fill="{ink}">{text}</text>"#)
}
