//! What a level says beside its picture: zones, and the clues of rows, columns and zones.

use std::fmt;
use std::sync::Arc;

use super::picture::annotations::{NO_CLUE, NO_ZONE};
use super::write::aligned;
use super::{Level, Picture};
use crate::grid::{Cell, CellId};

/// The numbers of one clue. A lone 0 is none.
pub(crate) type Numbers = Arc<[i64]>;

/// Where a level gives a clue. It prints as `r2c3`, `mark r2c3`, `row 2`, `column 3` or `zone A`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Clue {
    /// A piece that the level shows.
    Cell(Cell),
    /// The marks on a cell that are clues.
    Mark(Cell),
    /// In the margin of a row, counted from 1.
    Row(usize),
    /// In the margin of a column, counted from 1.
    Col(usize),
    /// Of the zone with this label.
    Zone(String),
}

impl Clue {
    /// Whether it is written beside the picture, and not drawn in it.
    pub(crate) fn is_annotation(&self) -> bool {
        !matches!(self, Self::Cell(_) | Self::Mark(_))
    }
}

impl fmt::Display for Clue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell(cell) => cell.fmt(f),
            Self::Mark(cell) => write!(f, "mark {cell}"),
            Self::Row(row) => write!(f, "row {row}"),
            Self::Col(col) => write!(f, "column {col}"),
            Self::Zone(label) => write!(f, "zone {label}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Zone {
    /// No other zone of the level has it.
    pub label: String,
    /// Which picture of zones it is drawn in, from 0. Those of different pictures may overlap.
    pub layer: usize,
    /// In reading order. Never empty.
    pub cells: Vec<CellId>,
    pub clue: Option<Numbers>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Annotations {
    /// One for each row, or none at all. So too for the columns.
    pub rows: Vec<Option<Numbers>>,
    pub cols: Vec<Option<Numbers>>,
    /// In the order of their layers.
    pub zones: Vec<Zone>,
}

impl Annotations {
    /// Those that are given.
    pub fn clues(&self) -> impl Iterator<Item = (Clue, &Numbers)> {
        let rows = (1..).map(Clue::Row).zip(&self.rows);
        let cols = (1..).map(Clue::Col).zip(&self.cols);
        let zones = self.zones.iter().map(|zone| (Clue::Zone(zone.label.clone()), &zone.clue));
        rows.chain(cols).chain(zones).filter_map(|(at, numbers)| Some((at, numbers.as_ref()?)))
    }

    /// Whether it has no margin, and no zone with a clue.
    pub fn is_blank(&self) -> bool {
        self.rows.is_empty() && self.cols.is_empty() && self.clues().next().is_none()
    }

    /// Where a clue is kept, if the level has room for it.
    pub fn slot(&mut self, clue: &Clue) -> Option<&mut Option<Numbers>> {
        match clue {
            Clue::Cell(_) | Clue::Mark(_) => None,
            Clue::Row(row) => self.rows.get_mut(row.checked_sub(1)?),
            Clue::Col(col) => self.cols.get_mut(col.checked_sub(1)?),
            Clue::Zone(label) => {
                self.zones.iter_mut().find(|of| of.label == *label).map(|of| &mut of.clue)
            }
        }
    }

    /// How many pictures the zones take.
    pub fn layers(&self) -> usize {
        self.zones.last().map_or(0, |zone| zone.layer + 1)
    }

    /// By position, the zones that it is in.
    pub fn zones_by_cell(&self, area: usize) -> Vec<Vec<&Zone>> {
        let mut zones = vec![Vec::new(); area];
        for zone in &self.zones {
            zone.cells.iter().for_each(|cell| zones[cell.index()].push(zone));
        }
        zones
    }
}

impl Annotations {
    /// The lines that stand above a picture.
    pub(crate) fn margins_text(&self) -> String {
        const PER_LINE: usize = 10;
        let clue = |clue: &Option<Numbers>| clue.as_deref().map_or(NO_CLUE.to_owned(), written);
        let lines =
            [("rows", &self.rows), ("cols", &self.cols)].into_iter().flat_map(|(name, clues)| {
                clues.chunks(PER_LINE).map(move |clues| {
                    format!(";; {name} {}\n", clues.iter().map(clue).collect::<Vec<_>>().join(", "))
                })
            });
        lines.collect()
    }

    /// The label of each cell in one layer, row by row.
    pub(crate) fn zone_rows(&self, picture: &Picture, layer: usize) -> Vec<String> {
        let mut labels: Vec<_> =
            picture.tiles.iter().map(|tile| tile.map_or(" ", |_| NO_ZONE)).collect();
        for zone in self.zones.iter().filter(|zone| zone.layer == layer) {
            zone.cells.iter().for_each(|cell| labels[cell.index()] = &zone.label);
        }
        let rows: Vec<_> = labels.chunks(picture.width).map(<[_]>::to_vec).collect();
        match labels.iter().all(|label| label.chars().count() == 1) {
            true => rows.iter().map(|row| row.concat()).collect(),
            false => aligned(&rows),
        }
    }

    /// The clues of the zones, a few to a line.
    pub(crate) fn zone_clues(&self) -> Vec<String> {
        const PER_LINE: usize = 14;
        let clue = |zone: &Zone| Some(format!("{}={}", zone.label, written(zone.clue.as_ref()?)));
        let clues: Vec<_> = self.zones.iter().filter_map(clue).collect();
        clues.chunks(PER_LINE).map(|line| line.join(" ")).collect()
    }

    /// The lines that stand below a picture.
    pub(crate) fn zones_text(&self, picture: &Picture) -> String {
        let layer = |layer| {
            let rows = self.zone_rows(picture, layer).into_iter();
            [";; zones".to_owned()].into_iter().chain(rows.filter(|row| !row.trim().is_empty()))
        };
        let lines = (0..self.layers()).flat_map(layer).chain(self.zone_clues());
        lines.map(|line| line.trim_end().to_owned() + "\n").collect()
    }
}

/// A clue as it is written: `2 1`, or `0`.
pub(crate) fn written(numbers: &[i64]) -> String {
    let words: Vec<_> = numbers.iter().map(i64::to_string).collect();
    if words.is_empty() { "0".to_owned() } else { words.join(" ") }
}

impl Level {
    /// The numbers that the level gives for a row, a column or a zone, as they are written.
    pub fn clue_text(&self, clue: &Clue) -> Option<String> {
        self.annotations.clues().find(|(at, _)| at == clue).map(|(_, numbers)| written(numbers))
    }

    /// The labels of the zones that a cell is in.
    pub fn zones(&self, cell: Cell) -> impl Iterator<Item = &str> {
        let id = self.start.id(cell);
        let holds = move |zone: &&Zone| id.is_some_and(|id| zone.cells.contains(&id));
        self.annotations.zones.iter().filter(holds).map(|zone| &*zone.label)
    }
}
