//! Glyphs: which are possible in each layout, and that each has one meaning.

use super::{Checked, Checker};
use crate::grid::Topology;
use crate::rules::limits::MAX_GLYPHS;
use crate::rules::syntax::{Glyphs, Span, Spanned};
use crate::rules::{Layout, Meaning, Tile};

/// Whether `character` stands between the cells of `layout words`.
pub(in crate::rules) fn separates_words(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | '[' | ']')
}

impl Checker<'_> {
    /// Each glyph of some ranges, with the span of its range.
    pub(super) fn spell_out(&self, ranges: &[Spanned<Glyphs>]) -> Checked<Vec<Spanned<String>>> {
        let mut all = Vec::new();
        for &Spanned { ref item, span } in ranges {
            let glyphs: Box<dyn Iterator<Item = String>> = match *item {
                Glyphs::One(ref glyph) => Box::new(std::iter::once(glyph.clone())),
                Glyphs::Characters(first, last) => Box::new((first..=last).map(String::from)),
                Glyphs::Numbers(first, last) => Box::new((first..=last).map(|n| n.to_string())),
            };
            let before = all.len();
            // One past the limit is enough for the caller to refuse, however long the range.
            all.extend(glyphs.take(MAX_GLYPHS + 1 - before).map(|item| Spanned { item, span }));
            if all.len() == before {
                return Err(self.backwards(span));
            }
            if all.len() > MAX_GLYPHS {
                break;
            }
        }
        Ok(all)
    }

    pub(super) fn define_glyphs(
        &mut self,
        ranges: &[Spanned<Glyphs>],
        meaning: Meaning,
    ) -> Checked<()> {
        self.spell_out(ranges)?.iter().try_for_each(|glyph| self.define_glyph(glyph, meaning))
    }

    pub(super) fn define_glyph(
        &mut self,
        glyph: &Spanned<String>,
        meaning: Meaning,
    ) -> Checked<()> {
        let Spanned { item: glyph, span } = glyph;
        self.check_spelling(glyph, *span, meaning)?;
        if let Some(&first) = self.glyph_spans.get(glyph) {
            let line = self.line(first);
            return Err(self
                .error(
                    *span,
                    format!("the glyph `{glyph}` already has a meaning, from line {line}"),
                )
                .with_help("a glyph is declared once; choose another"));
        }
        if self.glyph_spans.len() == MAX_GLYPHS {
            return Err(self
                .error(*span, format!("the rules have more than the limit of {MAX_GLYPHS} glyphs"))
                .with_help("use a shorter range"));
        }
        self.glyph_spans.insert(glyph.clone(), *span);
        let vocabulary = &mut self.rules.vocabulary;
        vocabulary.meanings.insert(glyph.clone(), meaning);
        vocabulary.glyphs.entry(meaning).or_insert_with(|| glyph.clone());
        Ok(())
    }

    fn check_spelling(&self, glyph: &str, span: Span, meaning: Meaning) -> Checked<()> {
        let is_blank_box = glyph == " " && meaning == Meaning::Cell(Tile::default());
        let (cause, help) = match self.rules.layout {
            _ if glyph.is_empty() => {
                ("a glyph cannot be an empty string".to_owned(), "a space is written `\" \"`")
            }
            _ if glyph.contains(char::is_control) => (
                "a glyph cannot hold a tab or another control character".to_owned(),
                "choose a visible character",
            ),
            Layout::Chars if glyph.chars().count() > 1 => (
                format!("the glyph `{glyph}` is {} characters, not one", glyph.chars().count()),
                "give each glyph its own quotes, or use `layout words` for longer ones",
            ),
            _ if self.rules.topology == Topology::Hex
                && glyph == " "
                && meaning != Meaning::Void =>
            {
                ("on a hex grid a space is always void".to_owned(), "choose a visible glyph")
            }
            Layout::Words if glyph.contains(separates_words) => (
                format!("the glyph `{glyph}` is not one word"),
                "in `layout words`, spaces, commas and brackets stand between cells",
            ),
            Layout::Fences if glyph.trim() != glyph && !is_blank_box => (
                format!("the glyph `{glyph}` starts or ends with a space"),
                "in `layout fences`, the text of a box is trimmed, and a blank box is empty",
            ),
            _ => return Ok(()),
        };
        Err(self.error(span, cause).with_help(help))
    }
}
