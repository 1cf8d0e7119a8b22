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
