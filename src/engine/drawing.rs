//! A state as text.

use super::{Setting, State};

/// The board in its glyphs, and a line of counters if there are any. No line end at the end.
pub(super) fn draw(setting: &Setting, state: &State) -> String {
    let mut text = setting.picture(state).sketch(setting.rules());
    let counters = setting.vocabulary().counters.iter().zip(&state.counters);
    let counters: Vec<_> = counters.map(|(of, value)| format!("{} = {value}", of.name)).collect();
    text.push_str(&counters.join(", "));
    text.truncate(text.trim_end_matches('\n').len());
    text
}

impl crate::level::Picture {
    fn sketch(&self, rules: &crate::rules::Definition) -> String {
        let glyph = |tile: &Option<_>| {
            let meaning = tile.map_or(crate::rules::Meaning::Void, crate::rules::Meaning::Cell);
            rules.vocabulary.glyphs.get(&meaning).map_or(" ", String::as_str)
        };
        let row = |row: &[_]| row.iter().map(glyph).collect::<String>() + "\n";
        self.tiles.chunks(self.width).map(row).collect()
    }
}
