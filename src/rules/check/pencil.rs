//! `choose`, `rule` and `clues`, and the moves and the goal that they come to.
//!
//! An entry is an ordinary move, and a finished board an ordinary goal. So the interpreter, the
//! replay and the pictures need know nothing of pencil puzzles.

use super::directions::union_of;
use super::families::Thing;
use super::scope::Symbol;
use super::{Checked, Checker, located};
use crate::rules::syntax::{Declaration, Expr, Member, Span, Spanned};
use crate::rules::{
    Action, Block, Branch, Choices, Choose, ClueKinds, Condition, Contents, DirectionsExpr, ERASE,
    Form, Interval, Kind, KindSet, Located, MarkId, MarkSet, Meaning, MoveRule, NumberExpr, Origin,
    Part, Pattern, Pencil, RegionExpr, SetOp, Slot, Stencil, Term, Test, Tile, Write, balanced,
};

const CELL: Slot = Slot(0);
const MEMBER: Slot = Slot(1);

fn combine(operator: SetOp, a: RegionExpr, b: RegionExpr) -> RegionExpr {
    RegionExpr::Combine(operator, Box::new(a), Box::new(b))
}

fn at_start(region: RegionExpr) -> RegionExpr {
    RegionExpr::Start(Box::new(region))
}

fn holding(piece: Option<Kind>) -> RegionExpr {
    piece.map_or(RegionExpr::Empty, |kind| Thing::Piece(kind).region())
}

fn cell_is_in(region: RegionExpr) -> Condition {
    Condition::Any(combine(SetOp::Intersection, RegionExpr::Binding(CELL), region))
}

fn write(piece: Option<Kind>) -> Action {
    Action::Fill(RegionExpr::Binding(CELL), piece.map_or(Write::Empty, Write::Piece))
}

impl<'a> Checker<'a> {
    /// Refuses rules that are partly those of a pencil puzzle.
    pub(super) fn check_is_one_sort(&self, declarations: &[Spanned<Declaration>]) -> Checked<()> {
        use Declaration::*;
        let find = |is: fn(&Declaration) -> bool| declarations.iter().find(|of| is(&of.item));
        let pencil = find(|of| matches!(of, Choose(..) | Rule(_) | Clues(..)));
        let other = find(|of| {
            matches!(of, Move(_) | After(_) | Goal(_) | Lose(_) | Objective(..) | Heuristic(..))
                || matches!(of, Body(..) | Tag(..))
        });
        let Some((pencil, other)) = pencil.zip(other) else { return Ok(()) };
        let keyword = |span| self.text(span).split([' ', ':']).next().unwrap_or_default();
        let (own, theirs, line) =
            (keyword(other.span), keyword(pencil.span), self.line(pencil.span));
        Err(self
            .error(other.span, format!("`{own}` cannot stand beside the `{theirs}` on line {line}"))
            .with_help(
                "a pencil puzzle has `choose` and `rule`, and any other has `move` and `goal`",
            ))
    }

    fn pencil(&mut self) -> &mut Pencil {
        self.rules.pencil.get_or_insert_default()
    }

    fn things(&mut self, Member { name, index, .. }: &Member<'a>) -> Checked<Vec<Thing>> {
        Ok(match index {
            Some(index) => vec![self.fixed_member(*name, index, "or name the whole family")?],
            None => self.scope.get(*name).map(Symbol::things).unwrap_or_default(),
        })
    }

    fn pieces(&mut self, named: &Member<'a>) -> Checked<KindSet> {
        let kind = |thing| if let Thing::Piece(kind) = thing { Some(kind) } else { None };
        let kinds: KindSet = self.things(named)?.into_iter().filter_map(kind).collect();
        match kinds.is_empty() {
            true => Err(self.misused(named.name, "a piece", "name a piece, or a family of pieces")),
            false => Ok(kinds),
        }
    }

    pub(super) fn declare_choose(
        &mut self,
        listed: &[Member<'a>],
        cells: &Expr<'a>,
        span: Span,
    ) -> Checked<()> {
        let (mut options, mut may_keep) = (Contents::default(), false);
        for option in listed {
            match (option.name.text, &option.index) {
                ("empty", None) => options.empty = true,
                ("_", None) => may_keep = true,
                _ => options.kinds = options.kinds | self.pieces(option)?,
            }
        }
        let vocabulary = &self.rules.vocabulary;
        if let Some(unseen) =
            options.kinds.iter().map(|of| vocabulary.piece(of)).find(|of| of.glyphs.is_empty())
        {
            let cause =
                format!("`{}` has no glyph, so no finished board could show it", unseen.name);
            return Err(self.error(span, cause).with_help("give it one where it is declared"));
        }
        let above =
            self.pencil().choices.iter().map(|line| line.item.cells.clone()).collect::<Vec<_>>();
        let own = self.region(cells)?;
        // Each line holds all those above it, and the moves and the goal hold each line.
        let mut size = 0;
        above.iter().chain([&own]).for_each(|of| Part::Region(of).walk(&mut |_| size += 1));
        self.spend(size * (3 + options.kinds.iter().count()), span)?;
        let cells = at_start(match above.is_empty() {
            true => own,
            false => combine(SetOp::Difference, own, union_of(above)),
        });
        self.pencil().choices.push(located(Choose { cells, options, may_keep }, span));
        Ok(())
    }

    pub(super) fn declare_rule(&mut self, condition: &Expr<'a>, span: Span) -> Checked<()> {
        let checked = self.condition(condition)?;
        self.check_faultless(Part::Condition(&checked), condition.span, "a rule")?;
        self.pencil().constraints.push(located(checked, span));
        Ok(())
    }

    pub(super) fn declare_clues(
        &mut self,
        clues: &Member<'a>,
        ground: Option<&Member<'a>>,
    ) -> Checked<()> {
        let mark = |thing| if let Thing::Mark(mark) = thing { Some(mark) } else { None };
        let marks: MarkSet = self.things(clues)?.into_iter().filter_map(mark).collect();
        if !marks.is_empty() {
            if let Some(ground) = ground {
                let cause = "a cell keeps its piece when it loses a mark";
                return Err(self.error(ground.span, cause).with_help("leave out the `on`"));
            }
            self.pencil().clue_marks = self.pencil().clue_marks | marks;
            return Ok(());
        }
        let kinds = self.pieces(clues)?;
        let ground = match ground.filter(|ground| ground.name.text != "empty") {
            None => None,
            Some(named) => match self.pieces(named)?.iter().collect::<Vec<_>>()[..] {
                [kind] if !kinds.contains(kind) => Some(kind),
                _ => {
                    return Err(self
                        .error(named.span, "a clue stands on one piece that is no clue itself")
                        .with_help(
                            "name what a cell has without its clue: `clues number on wall`",
                        ));
                }
            },
        };
        self.pencil().clues.push(ClueKinds { kinds, ground });
        Ok(())
    }

    /// Makes the moves and the goal of a pencil puzzle, whose `last` line has been read.
    pub(super) fn finish_pencil(&mut self, last: Span) -> Checked<()> {
        let Some(mut pencil) = self.rules.pencil.take() else { return Ok(()) };
        let Some(origin) = pencil.choices.first().map(|line| line.origin.clone()) else {
            return Err(self
                .error(Span { start: last.end, end: last.end }, "the rules end without a `choose`")
                .with_help("say what is to be filled in, as in `choose digit in empty`"));
        };
        let offered =
            pencil.choices.iter().fold(Contents::default(), |all, of| all | of.item.options);
        if pencil.clues.is_empty() && pencil.clue_marks.is_empty() {
            pencil.clue_marks = self.numbered_marks();
            pencil.clues.push(ClueKinds { kinds: offered.kinds, ground: None });
            if pencil.choices.iter().all(|line| !line.item.may_keep) {
                pencil.clues.extend(
                    Some(self.printed_numbers(offered.kinds)).filter(|of| !of.kinds.is_empty()),
                );
            }
        }
        self.rules.moves = self.entries(&pencil.choices, offered.kinds, &origin)?;
        let filled = pencil.choices.iter().map(|line| self.is_filled(line));
        self.rules.goal_parts = filled.chain(pencil.constraints.iter().cloned()).collect();
        let parts = self.rules.goal_parts.iter().map(|part| part.item.clone()).collect();
        let goal = balanced(parts, |a, b| Condition::And(Box::new(a), Box::new(b)));
        self.rules.goal = goal.map(|item| Located { item, origin });
        self.rules.pencil = Some(pencil);
        Ok(())
    }

    /// The numbers that cannot be chosen, on the only other such piece if there is just one.
    fn printed_numbers(&self, offered: KindSet) -> ClueKinds {
        let vocabulary = &self.rules.vocabulary;
        let is_number =
            |&kind: &Kind| vocabulary.piece(kind).glyphs.iter().any(|of| of.parse::<u64>().is_ok());
        let (numbers, others): (Vec<_>, Vec<_>) =
            vocabulary.kinds().filter(|&of| !offered.contains(of)).partition(is_number);
        ClueKinds {
            kinds: numbers.into_iter().collect(),
            ground: others.first().copied().filter(|_| others.len() == 1),
        }
    }

    /// The marks that show a number on an empty cell.
    fn numbered_marks(&self) -> MarkSet {
        let is_number = |&mark: &MarkId| {
            let alone = Tile { marks: MarkSet::default().with(mark), ..Tile::default() };
            self.rules.glyph(Meaning::Cell(alone)).is_some_and(|glyph| glyph.parse::<u64>().is_ok())
        };
        (0..self.rules.vocabulary.marks.len()).map(MarkId).filter(is_number).collect()
    }

    fn contents(&self) -> impl Iterator<Item = Option<Kind>> + use<> {
        [None].into_iter().chain(self.rules.vocabulary.kinds().map(Some))
    }

    fn is_filled(&self, Located { item: line, origin }: &Located<Choose>) -> Located<Condition> {
        let kept = |piece| combine(SetOp::Intersection, holding(piece), at_start(holding(piece)));
        let mut allowed = vec![RegionExpr::Kinds(line.options.kinds)];
        allowed.extend(line.options.empty.then_some(RegionExpr::Empty));
        allowed.extend(self.contents().filter(|_| line.may_keep).map(kept));
        let lacking = combine(SetOp::Difference, line.cells.clone(), union_of(allowed));
        Located { item: Condition::Not(Box::new(Condition::Any(lacking))), origin: origin.clone() }
    }

    /// A move for each piece or family that can be chosen, named after it, and one to erase.
    fn entries(
        &self,
        lines: &[Located<Choose>],
        offered: KindSet,
        origin: &Origin,
    ) -> Checked<Vec<MoveRule>> {
        let (vocabulary, step) =
            (&self.rules.vocabulary, |item| Located { item, origin: origin.clone() });
        let cells_where = |offers: &dyn Fn(&Choose) -> bool| {
            union_of(
                lines
                    .iter()
                    .filter(|of| offers(&of.item))
                    .map(|of| of.item.cells.clone())
                    .collect(),
            )
        };
        let entry = |name: &str, cells, rest: Vec<Action>| {
            let term = Term {
                test: Test::In(cells),
                binds: Some(CELL),
                write: None,
                origin: origin.clone(),
            };
            let stencil =
                Stencil { runs: [false].into(), width: 1, anchor: 0, is_front_first: false };
            let along = DirectionsExpr::fixed(self.rules.topology.sides());
            let cell = Action::Match(Pattern { terms: vec![term], stencil, along, guard: None });
            let body =
                Block { steps: [cell].into_iter().chain(rest).map(step).collect(), slots: 2 };
            MoveRule { name: name.to_owned(), origin: origin.clone(), cost: 0, chain: None, body }
        };
        let (kinds, mut moves) = (offered.iter().collect::<Vec<_>>(), Vec::new());
        for family in kinds.chunk_by(|&a, &b| vocabulary.piece(a).name == vocabulary.piece(b).name)
        {
            let (piece, members) = (vocabulary.piece(family[0]), family.iter().copied().collect());
            if piece.name == ERASE {
                let span = Span { start: piece.origin.0.start, end: piece.origin.0.end };
                let cause = format!("`{ERASE}` is the move that takes an entry back");
                return Err(self.error(span, cause).with_help("choose another name"));
            }
            let member = |&kind: &Kind| {
                let is_offered = cell_is_in(cells_where(&|line| line.options.kinds.contains(kind)));
                (kind.0.into(), vec![step(Action::Require(is_offered)), step(write(Some(kind)))])
            };
            let rest = match piece.form {
                Form::FamilyMember => vec![
                    Action::Pick(MEMBER, Choices::Members(members)),
                    Action::Select(
                        NumberExpr::Binding(MEMBER, Interval(0, u8::MAX.into())),
                        family.iter().map(member).collect(),
                    ),
                ],
                _ => vec![write(Some(family[0]))],
            };
            let cells = cells_where(&|line| !(line.options.kinds & members).is_empty());
            moves.push(entry(&piece.name, cells, rest));
        }
        let empties =
            |line: &Choose| line.options.empty && line.cells != at_start(RegionExpr::Empty);
        if lines.iter().any(|line| empties(&line.item)) {
            moves.push(entry("empty", cells_where(&empties), vec![write(None)]));
        }
        let restore = |piece| Branch {
            condition: Located {
                item: cell_is_in(at_start(holding(piece))),
                origin: origin.clone(),
            },
            body: vec![step(write(piece))],
        };
        let erase =
            Action::If { branches: self.contents().map(restore).collect(), otherwise: Vec::new() };
        moves.push(entry(ERASE, cells_where(&|_| true), vec![erase]));
        Ok(moves)
    }
}
