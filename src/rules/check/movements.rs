//! `turn`, `place`, and the choice of a placement.

use super::{Checked, Checker};
use crate::grid::{Freedom, Topology};
use crate::rules::syntax::{Expr, Span, Word};
use crate::rules::{Action, Choices, Layout, Movement, RegionExpr, Step};

/// What may follow an `in` to offer placements.
const PLACEMENTS: [(&str, Freedom); 3] = [
    ("translations", Freedom::Slides),
    ("rotations", Freedom::Turns),
    ("placements", Freedom::TurnsAndFlips),
];

pub(super) fn freedom(name: &str) -> Option<Freedom> {
    PLACEMENTS.iter().find(|known| known.0 == name).map(|known| known.1)
}

impl<'a> Checker<'a> {
    /// May add steps to go before.
    pub(super) fn turn(
        &mut self,
        [region, pivot, from, to]: &[Expr<'a>; 4],
        span: Span,
        steps: &mut Vec<Step>,
    ) -> Checked<Action> {
        self.check_is_flat("turn", span)?;
        let (region, pivot) = (self.region(region)?, self.region(pivot)?);
        let mut end = |expr: &Expr<'a>| match self.directions(expr)? {
            // A parameter stands for directions that are checked where they are given.
            set if set.sure.fixed.iter().count() > 1 && self.parameter_types.is_empty() => {
                Err(self
                    .error(expr.span, "`turn` goes from one direction to one other")
                    .with_help("name one, or let the player choose with `pick d in sides`"))
            }
            set => Ok(self.settled(set, span, steps)),
        };
        Ok(Action::Carry(region, Box::new(Movement::About(pivot, [end(from)?, end(to)?]))))
    }

    pub(super) fn place(
        &mut self,
        [region, target]: &[Expr<'a>; 2],
        span: Span,
    ) -> Checked<Action> {
        self.check_is_flat("place", span)?;
        let ends = [self.region(region)?, self.region(target)?];
        Ok(Action::Carry(ends[0].clone(), Box::new(Movement::Onto(ends))))
    }

    pub(super) fn placements(
        &mut self,
        (name, freedom): (Word, Freedom),
        given: &[Expr<'a>],
        is_pick: bool,
    ) -> Checked<Choices> {
        self.check_is_flat(name.text, name.span)?;
        let [shape, room] = given else {
            let cause = format!("`{}` takes 2 arguments, not {}", name.text, given.len());
            let help = format!("write `{}(SHAPE, ROOM)`", name.text);
            return Err(self.error(name.span, cause).with_help(help));
        };
        let regions = [self.region(shape)?, self.region(room)?];
        // A parameter stands for a shape that is checked where it is given.
        if !is_pick
            && !matches!(regions[0], RegionExpr::Start(_))
            && self.parameter_types.is_empty()
        {
            return Err(self
                .error(
                    shape.span,
                    "outside a `pick`, the shape must be one that the level starts with",
                )
                .with_help("write it as `start(SHAPE)`"));
        }
        Ok(Choices::Placements(Box::new(regions), freedom))
    }

    fn check_is_flat(&self, word: &str, span: Span) -> Checked<()> {
        let obstacle = match (self.rules.topology, self.rules.layout) {
            (Topology::Torus, _) => "on a torus",
            (_, Layout::Fences) => "with `layout fences`",
            _ => return Ok(()),
        };
        Err(self
            .error(span, format!("`{word}` cannot be used {obstacle}"))
            .with_help("move pieces with patterns, `shift`, `clear` and `fill`"))
    }
}
