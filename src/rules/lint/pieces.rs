//! Pieces that nothing uses.
//!
//! A piece can matter without being named: a wall is in the way wherever a move wants `empty`.
//! The file's own levels settle the question where it has any; else the rules are asked.

use super::bounds::Stock;
use crate::rules::check::separates_words;
use crate::rules::{
    Action, Choices, Condition, Definition, KindSet, Layout, Meaning, Part, Piece, RegionExpr,
};
use crate::source::Diagnostic;

pub(super) fn unused(rules: &Definition) -> Vec<Diagnostic> {
    let named = named_kinds(rules);
    let drawable = Stock::drawable(&rules.vocabulary).kinds;
    let mut unnamed = declarations(rules);
    unnamed.retain(|&(_, kinds)| (kinds & named).is_empty());
    if unnamed.is_empty() {
        return Vec::new();
    }
    let candidates = unnamed.iter().filter(|&&(_, kinds)| !(kinds & drawable).is_empty()).count();
    let (in_use, reason, help) = match drawn_kinds(rules) {
        Some(drawn) => (
            drawn,
            " and no level in this file shows it",
            "remove it, or use it in a rule or a level",
        ),
        None => (
            if candidates == 1 && can_be_obstructed(rules) { drawable } else { told_apart(rules) },
            "",
            "remove it, or use it in a rule or in a level after `---`; \
             `legend` gives one obstacle several glyphs",
        ),
    };
    let warning = |(piece, kinds): (&Piece, KindSet)| {
        let (reason, help) = match ((kinds & drawable).is_empty(), (kinds & in_use).is_empty()) {
            (true, _) => (" and it has no glyph", "remove it, or use it in a rule"),
            (false, true) => (reason, help),
            (false, false) => return None,
        };
        let cause = format!("piece `{}` is never used: no rule names it{reason}", piece.name);
        Some(Diagnostic::warning(cause).at(rules.place(&piece.origin)).with_help(help))
    };
    unnamed.into_iter().filter_map(warning).collect()
}

/// The first piece of each declaration, with all its kinds.
fn declarations(rules: &Definition) -> Vec<(&Piece, KindSet)> {
    let vocabulary = &rules.vocabulary;
    let kinds: Vec<_> = vocabulary.kinds().collect();
    kinds
        .chunk_by(|&a, &b| vocabulary.piece(a).name == vocabulary.piece(b).name)
        .map(|family| (vocabulary.piece(family[0]), family.iter().copied().collect()))
        .collect()
}

fn named_kinds(rules: &Definition) -> KindSet {
    let mut named = KindSet::default();
    let mut note = |part: Part<'_>| match part {
        Part::Region(RegionExpr::Kinds(kinds)) => named = named | *kinds,
        Part::Condition(Condition::Held(_, kind)) => named.insert(*kind),
        _ => {}
    };
    // The move that erases an entry names every piece, so only the author's own lines count.
    let Some(pencil) = &rules.pencil else {
        rules.parts(&mut note);
        rules.steps(&mut |step| step.written_kinds(&mut |kind| named.insert(kind)));
        return named;
    };
    pencil.choices.iter().for_each(|line| Part::Region(&line.item.cells).walk(&mut note));
    pencil.constraints.iter().for_each(|line| Part::Condition(&line.item).walk(&mut note));
    let offered = pencil.choices.iter().map(|line| line.item.options.kinds);
    let clues = pencil.clues.iter().map(|of| of.kinds | of.ground.into_iter().collect());
    offered.chain(clues).fold(named, |all, own| all | own)
}

/// Whether a cell with an unnamed piece can behave otherwise than an empty one.
fn can_be_obstructed(rules: &Definition) -> bool {
    let mut obstructed = false;
    rules.steps(&mut |step| {
        obstructed |= matches!(step.item, Action::Shift(..) | Action::Carry(..))
    });
    rules.regions(&mut |region| obstructed |= matches!(region, RegionExpr::Empty));
    obstructed
}

/// The pieces that the rules can tell from one another without naming them.
fn told_apart(rules: &Definition) -> KindSet {
    let stock = Stock::declared(&rules.vocabulary);
    let mut told =
        if rules.uses_placed || rules.uses_formed { stock.kinds } else { KindSet::default() };
    let mut add = |choices: &Choices| {
        if let Choices::Groups(region) | Choices::Kinds(region) = choices {
            told = told | stock.contents(region).kinds;
        }
    };
    rules.steps(&mut |step| {
        if let Action::Pick(_, choices) | Action::For(_, choices, _) = &step.item {
            add(choices);
        }
    });
    rules.parts(&mut |part| part.quantifier().into_iter().for_each(|(_, over, _)| add(over)));
    rules.regions(&mut |region| {
        if matches!(region, RegionExpr::Group(_)) {
            told = told | stock.contents(region).kinds;
        }
    });
    told
}

/// The pieces that the levels after `---` show, or `None` if there is no picture.
///
/// The level reader stands above the rules, so this takes any line made mostly of glyphs as a row.
fn drawn_kinds(rules: &Definition) -> Option<KindSet> {
    let mut drawn = None;
    for line in rules.source.text()[rules.levels_start?..].lines() {
        let cells = cells(line, rules.layout);
        let meanings = cells.iter().filter_map(|&cell| rules.meaning(cell));
        if line.trim_start().starts_with(';') || 2 * meanings.clone().count() <= cells.len() {
            continue;
        }
        let drawn = drawn.get_or_insert_with(KindSet::default);
        for meaning in meanings {
            if let Meaning::Cell(tile) = meaning {
                tile.kind.into_iter().for_each(|kind| drawn.insert(kind));
            }
        }
    }
    drawn
}

fn cells(line: &str, layout: Layout) -> Vec<&str> {
    let mut cells: Vec<_> = match layout {
        Layout::Chars => line.trim().split("").collect(),
        Layout::Words => line.split(separates_words).collect(),
        Layout::Fences => line.split([' ', '|']).collect(),
    };
    cells.retain(|cell| !cell.is_empty());
    cells
}
