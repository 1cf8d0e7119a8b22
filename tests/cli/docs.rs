//! The examples in README.md and docs/ are run as a reader would run them.
//!
//! Each page gets an empty folder, and its fenced blocks are taken in order:
//!
//! | Fence | Effect |
//! |---|---|
//! | `rules` | Must have no warning, and meet its `;; expect` lines |
//! | `rules NAME` | The same, and is saved as the file NAME |
//! | `text NAME` | Is only saved. This is for levels, and for rules with a deliberate mistake |
//! | `rules +NAME`, `text +NAME` | Is added to the end of the file NAME |
//! | `console` | Each `$ ` line is run by `sh`, and must print the lines below it |
//!
//! In that output, a line `...` stands for any lines and a word `...` for any words. Other blocks
//! are left alone, so commands that need a terminal or a long time belong in one tagged `sh`.

use std::path::{Path, PathBuf};
use std::process::Command;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::support::{Folder, Run};

const WILDCARD: &str = "...";

/// A fenced block of a page.
struct Block {
    line: usize,
    info: String,
    text: String,
}

fn blocks(page: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut open = None;
    for (event, span) in Parser::new(page).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                let line = page[..span.start].matches('\n').count() + 1;
                open = Some(Block { line, info: info.to_string(), text: String::new() });
            }
            (Event::Text(text), Some(block)) => block.text.push_str(&text),
            (Event::End(TagEnd::CodeBlock), _) => blocks.extend(open.take()),
            _ => {}
        }
    }
    blocks
}

/// Whether `found` is `shown`, with each wildcard replaced by any number of parts.
fn fits(shown: &[&str], found: &[&str], same: fn(&str, &str) -> bool) -> bool {
    match (shown, found) {
        ([], _) => found.is_empty(),
        ([part, rest @ ..], _) if part.trim() == WILDCARD => {
            (0..=found.len()).any(|skipped| fits(rest, &found[skipped..], same))
        }
        ([part, rest @ ..], [first, others @ ..]) => same(part, first) && fits(rest, others, same),
        (_, []) => false,
    }
}

fn line_fits(shown: &str, found: &str) -> bool {
    let [shown, found] = [shown, found].map(|line| Vec::from_iter(line.trim_end().split(' ')));
    fits(&shown, &found, str::eq)
}

fn output_fits(shown: &str, found: &str) -> bool {
    let [shown, found] = [shown, found].map(|text| Vec::from_iter(text.trim_end().lines()));
    fits(&shown, &found, line_fits)
}

/// What a command line prints on both streams, with this build first on the path.
fn shell(folder: &Folder, line: &str) -> String {
    let binary = Path::new(env!("CARGO_BIN_EXE_gridrule"));
    let script = format!("exec 2>&1; PATH=\"$1:$PATH\"; {line}");
    let mut sh = Command::new("sh");
    sh.args(["-c", &script, "sh"]).arg(binary.parent().unwrap()).current_dir(folder.path(""));
    Run::from(sh.output().unwrap()).stdout
}

fn check_console(folder: &Folder, text: &str) -> Result<(), String> {
    let session = text.strip_prefix("$ ").ok_or("a console block starts with `$ `")?;
    for exchange in session.split("\n$ ") {
        let (line, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
        if !line.split('|').any(|stage| stage.trim_start().starts_with("gridrule ")) {
            return Err(format!("`{line}` does not run gridrule; put it in an `sh` block"));
        }
        let found = shell(folder, line);
        if !output_fits(shown, &found) {
            return Err(format!("`{line}` printed:\n{found}"));
        }
    }
    Ok(())
}

fn check_rules(rules: &str) -> Result<(), String> {
    let run = Folder::new().with("example.rules", rules).run("test example.rules");
    if run.code == Some(0) && !run.stderr.contains("warning") {
        return Ok(());
    }
    Err(run.stdout + &run.stderr)
}

/// Writes or extends the file that a fence names, and returns all that it now holds.
fn save(folder: &Folder, target: &str, text: &str) -> String {
    let (name, contents) = match target.strip_prefix('+') {
        Some(name) => (name, folder.read(name) + text),
        None => (target, text.to_owned()),
    };
    std::fs::write(folder.path(name), &contents).unwrap();
    contents
}

fn check_block(folder: &Folder, block: &Block) -> Result<(), String> {
    match block.info.split_whitespace().collect::<Vec<_>>()[..] {
        ["console"] => check_console(folder, &block.text),
        ["rules"] => check_rules(&block.text),
        ["rules", target] => check_rules(&save(folder, target, &block.text)),
        ["text", target] => {
            save(folder, target, &block.text);
            Ok(())
        }
        ["console" | "rules" | "text", _, ..] => Err("the fence has too many words".to_owned()),
        _ => Ok(()),
    }
}

/// Each example of a page that is wrong, as `LINE: why`.
fn mistakes(page: &str) -> Vec<String> {
    let folder = Folder::new();
    let mistake = |block: &Block| {
        check_block(&folder, block).err().map(|why| format!("{}: {why}", block.line))
    };
    blocks(page).iter().filter_map(mistake).collect()
}

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let markdown = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    markdown.chain([root.join("README.md")]).collect()
}

#[test]
fn every_example_does_what_its_page_shows() {
    let mut report = String::new();
    for path in pages() {
        for mistake in mistakes(&std::fs::read_to_string(&path).unwrap()) {
            report += &format!("\n{}:{mistake}", path.display());
        }
    }
    assert!(report.is_empty(), "{report}");
}

#[test]
fn the_catalogue_page_has_a_row_for_every_puzzle() {
    let page = include_str!("../../docs/catalogue.md");
    for name in gridrule::Rules::builtin_names() {
        assert!(page.contains(&format!("| [`{name}`](../rules/{name}.rules) |")), "{name}");
    }
}

#[test]
fn wrong_examples_are_caught() {
    let rules = "piece a \"a\"\nempty \".\"\nmove go: [a] -> [empty]\ngoal none(a)\n";
    for (info, text, count) in [
        ("rules", format!("{rules}---\n;; expect cost 1\na."), 0),
        ("rules", format!("{rules}---\n;; expect cost 2\na."), 1),
        ("rules", format!("{rules}piece unused"), 1),
        ("console", "$ gridrule --version\ngridrule ...".to_owned(), 0),
        ("console", "$ gridrule --version\ngridrule 0".to_owned(), 1),
        ("console", "$ gridrule --version".to_owned(), 1),
        ("console", "$ true".to_owned(), 1),
    ] {
        assert_eq!(mistakes(&format!("```{info}\n{text}\n```\n")).len(), count, "{text}");
    }
}

#[test]
fn wildcards_are_whole_lines_or_whole_words() {
    assert!(output_fits("a\n  ...\nd ... ms", "a\nb\nc\nd 1 2 ms\n\n"));
    assert!(!output_fits("a\n...\nc", "a\nc\nd"));
    assert!(!output_fits("a ...", "a\nb"));
    assert!(!output_fits("....o", "oooo.o"));
}
