//! A state as text.

use super::{Setting, State};

/// The board in its glyphs, and a line of counters if there are any. No line end at the end.
pub(super) fn draw(setting: &Setting, state: &State) -> String {
    with_counters(setting.picture(state).sketch(setting.rules()), setting, state)
}

/// The same with labels, clues and zones.
pub(super) fn diagram(setting: &Setting, state: &State) -> String {
    with_counters(setting.level.diagram(&setting.picture(state)), setting, state)
}

fn with_counters(mut text: String, setting: &Setting, state: &State) -> String {
    let counters = setting.vocabulary().counters.iter().zip(&state.counters);
    let counters: Vec<_> = counters.map(|(of, value)| format!("{} = {value}", of.name)).collect();
    text.push_str(&counters.join(", "));
    text.truncate(text.trim_end_matches('\n').len());
    text
}
