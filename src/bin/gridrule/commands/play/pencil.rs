//! Filling in the board of a pencil puzzle.

use gridrule::{Breach, Cell, Clue, Entry};

use super::game::{Action, Game};

/// What a game keeps of a pencil puzzle.
#[derive(Default)]
pub struct Pencil {
    pub breaches: Vec<Breach>,
    /// The keys typed in a row in the cursor's cell, for glyphs of several characters.
    typed: String,
}

impl Game {
    /// Does what an action means with a pencil in hand, and says whether it means anything.
    pub(super) fn write(&mut self, action: Action) -> bool {
        let Some(pencil) = &mut self.pencil else { return false };
        let mut typed = std::mem::take(&mut pencil.typed);
        if let Action::Click(cell) = action {
            self.hand.cursor = cell;
        }
        let entries = self.history.board().entries(self.hand.cursor);
        let chosen = match action {
            Action::Click(_) | Action::Confirm => entries.first(),
            Action::Pass => entries.iter().find(|entry| entry.glyph.is_none()),
            Action::Type(key) => {
                let present = self.history.board().glyph(self.hand.cursor);
                let mut glyphs =
                    entries.iter().filter_map(|entry| entry.glyph.as_deref()).chain(present);
                typed.push(key);
                if !glyphs.any(|glyph| {
                    glyph.to_ascii_lowercase().starts_with(&typed.to_ascii_lowercase())
                }) {
                    typed = key.to_string();
                }
                let spelt = |is_same: fn(&str, &str) -> bool| {
                    entries.iter().find(|entry| {
                        entry.glyph.as_ref().is_some_and(|glyph| is_same(glyph, &typed))
                    })
                };
                let chosen = spelt(str::eq).or_else(|| spelt(str::eq_ignore_ascii_case));
                pencil.typed = typed;
                chosen
            }
            Action::SwapSteering => None,
            _ => return false,
        };
        if let Some(Entry { played, .. }) = chosen {
            self.play(played);
        }
        true
    }

    /// The clues of the cursor's zones, row and column.
    pub fn clues_at_cursor(&self) -> Vec<String> {
        let (level, Cell { row, col }) = (self.board().puzzle().level(), self.hand.cursor);
        let zones = level.zones(self.hand.cursor).map(|label| Clue::Zone(label.to_owned()));
        let clues = zones.chain([Clue::Row(row), Clue::Col(col)]);
        clues.filter_map(|clue| Some(format!("{clue}: {}", level.clue_text(&clue)?))).collect()
    }
}
