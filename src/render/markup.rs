//! Users' text in XML and HTML, and the frame of a page.

use serde_json::Value;

use crate::rules::Rules;
use crate::source::printable;

/// The puzzle's title, or else the name of its file without the folders.
pub(super) fn title_of(rules: &Rules) -> &str {
    let path = rules.source().name();
    rules.title().or_else(|| path.rsplit(std::path::is_separator).next()).unwrap_or(path)
}

/// Text as the content of an element.
pub(super) fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in printable(text).chars() {
        match c {
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '&' => safe.push_str("&amp;"),
            // XML allows these two in no form.
            '\u{fffe}' | '\u{ffff}' => safe.push(char::REPLACEMENT_CHARACTER),
            _ => safe.push(c),
        }
    }
    safe
}

/// A whole page, whose `scripts` build it from `data`.
pub(super) fn document(title: &str, mut data: Value, scripts: &[&str]) -> String {
    make_printable(&mut data);
    // With no `<` in it, nothing in the data can end its element.
    let data = data.to_string().replace('<', "\\u003c");
    format!(
        include_str!("assets/page.html"),
        title = escaped(title),
        style = include_str!("assets/page.css"),
        data = data,
        script = [include_str!("assets/common.js"), &scripts.concat()].concat(),
    )
}

fn make_printable(value: &mut Value) {
    match value {
        Value::String(text) => *text = printable(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(make_printable),
        Value::Object(members) => members.values_mut().for_each(make_printable),
        _ => {}
    }
}
