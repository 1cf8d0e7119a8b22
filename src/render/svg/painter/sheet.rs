//! What a pencil puzzle adds to a picture: shaded cells, heavy lines, and clues outside the cells.

use super::Painter;
use crate::grid::{CellId, Region};
use crate::level::clues::{Numbers, written};
use crate::render::svg::shapes::{PITCH, Tiling};
use crate::render::theme::colour::{FLOOR, SEAM, WALL};

/// From one number of a clue to the next, beside a row and above a column.
const STEP: (i32, i32) = (24, 21);
/// Between the cells and the clues.
const GAP: i32 = 6;

impl Painter<'_> {
    /// How much the margins add on the left and at the top.
    pub(super) fn room_for_clues(&self) -> (i32, i32) {
        let notes = &self.theme.setting().level.annotations;
        let room = |clues: &[Option<Numbers>], step: i32| {
            clues
                .iter()
                .flatten()
                .map(|clue| clue.len().max(1) as i32 * step + GAP)
                .max()
                .unwrap_or(0)
        };
        (room(&notes.rows, STEP.0), room(&notes.cols, STEP.1))
    }

    pub(super) fn grounds(&self) -> String {
        let ground = |cell: CellId| self.theme.ruling.grounds[cell.index()];
        let (mut left, mut drawn) =
            (self.theme.visible().filter(|cell| ground(cell) != FLOOR), String::new());
        while let Some(colour) = left.first().map(ground) {
            let alike = left.filter(|cell| ground(cell) == colour);
            drawn += &format!(
                r#"<path class="ground" d="{}" fill="{colour}" stroke="{SEAM}"/>"#,
                self.tiles(&alike)
            );
            left -= &alike;
        }
        drawn
    }

    pub(super) fn outlines(&self) -> String {
        let grid = &self.theme.setting().grid;
        let border = |part: &Region| {
            let sides =
                part.iter().flat_map(|cell| grid.sides().iter().map(move |side| (cell, side)));
            let outer = sides
                .filter(|&(cell, side)| !grid.step(cell, side).is_some_and(|to| part.contains(to)));
            outer.map(|(cell, side)| self.side(cell, side)).collect::<String>()
        };
        let parts = self.theme.ruling.outlined.iter().filter(|_| self.tiling == Tiling::Square);
        match parts.map(border).collect::<String>() {
            path if path.is_empty() => path,
            path => {
                format!(r#"<path class="outline" d="{path}" stroke="{WALL}" stroke-width="2.5"/>"#)
            }
        }
    }

    /// Those of the margins stand on strips of their own, so as to show on any page.
    pub(super) fn clues(&self) -> String {
        let (notes, ink) = (&self.theme.setting().level.annotations, FLOOR.ink());
        let (room, edge, mut drawn) = (self.room_for_clues(), -PITCH / 2 - GAP, String::new());
        let margins = [
            (&notes.rows, (1, 0), room.0 - GAP, STEP.0),
            (&notes.cols, (0, 1), room.1 - GAP, STEP.1),
        ];
        for (clues, (down, across), depth, step) in margins {
            for (line, clue) in
                (0..).zip(clues).filter_map(|(line, clue)| Some((line, clue.as_ref()?)))
            {
                let (x, y) = self.tiling.point((line * down, line * across));
                let turned =
                    |out: i32, along: i32| if down == 1 { (out, along) } else { (along, out) };
                let ((left, top), (width, height)) =
                    (turned(edge - depth, x + y - 18), turned(depth, 36));
                drawn += &format!(
                    r#"<rect x="{left}" y="{top}" width="{width}" height="{height}" rx="4" fill="{FLOOR}"/>"#
                );
                for (number, place) in written(clue).rsplit(' ').zip(0..) {
                    let ((x, y), size) =
                        (turned(edge - step / 2 - place * step, x + y), 16.min(36 / number.len()));
                    drawn += &format!(
                        r#"<text class="clue" x="{x}" y="{y}" dy=".36em" font-size="{size}" fill="{ink}">{number}</text>"#
                    );
                }
            }
        }
        for (zone, clue) in notes.zones.iter().filter_map(|zone| Some((zone, zone.clue.as_ref()?)))
        {
            let ((x, y), number) = (self.centre(zone.cells[0]), written(clue));
            // Zones that cross may begin on one cell, so each layer has a corner of its own.
            let (x, anchor) = [(x - 17, "start"), (x + 17, "end")][zone.layer / 2 % 2];
            let y = [y - 9, y + 17][zone.layer % 2];
            drawn += &format!(
                r#"<text class="clue" x="{x}" y="{y}" font-size="10" text-anchor="{anchor}" fill="{ink}">{number}</text>"#
            );
        }
        drawn
    }
}
