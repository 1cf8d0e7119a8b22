//! The lines that start with `levels`.

use super::{Checked, Checker, located};
use crate::grid::Topology;
use crate::rules::syntax::{Expr, Span, Word};
use crate::rules::{Layout, LevelCheck, Purpose};

const OPTIONS: [&str; 8] =
    ["rectangular", "folded", "ruled", "sorted", "spaced", "stacked", "require", "warn"];

impl<'a> Checker<'a> {
    pub(super) fn level_options(&mut self, words: &[Word]) -> Checked<()> {
        for word in words {
            match word.text {
                "rectangular" => self.rules.levels.rectangular = true,
                "folded" => self.rules.levels.folded = true,
                "ruled"
                    if self.rules.layout == Layout::Fences
                        || self.rules.topology == Topology::Hex =>
                {
                    return Err(self
                        .error(
                            word.span,
                            "`ruled` drops the spaces and bars that these pictures need",
                        )
                        .with_help("use it only on a square grid without fences"));
                }
                "ruled" => self.rules.levels.ruled = true,
                "sorted" => self.rules.levels.sorted = true,
                "spaced" => self.rules.levels.spaced = true,
                "stacked" if self.rules.layout == Layout::Chars => {
                    return Err(self
                        .error(word.span, "in `layout chars`, a cell has room for only one glyph")
                        .with_help("use `layout words`, or give each stack a `legend`"));
                }
                "stacked" => self.rules.levels.stacked = true,
                check @ ("require" | "warn") => {
                    return Err(self
                        .error(word.span, format!("`{check}` cannot follow another option"))
                        .with_help(format!("give `levels {check}` a line of its own")));
                }
                _ => return Err(self.no_such("`levels` option", *word, &OPTIONS)),
            }
        }
        Ok(())
    }

    pub(super) fn level_check(
        &mut self,
        condition: &Expr<'a>,
        purpose: &Purpose,
        span: Span,
    ) -> Checked<()> {
        let condition = located(self.condition(condition)?, span);
        self.rules.levels.checks.push(LevelCheck { condition, purpose: purpose.clone() });
        Ok(())
    }
}
