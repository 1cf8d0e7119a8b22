//! Rules as they were typed: well formed, but with no name looked up and no type checked.

use super::{Comparison, Origin, Purpose, Rounds, Sense};
use crate::source::{Diagnostic, Place, Source};

/// Bytes of one statement of the rules file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn origin(self) -> Origin {
        Origin(self.start..self.end)
    }

    pub fn place(self, source: &Source) -> Place {
        source.place(self.start..self.end)
    }

    pub fn error(self, source: &Source, cause: impl Into<String>) -> Diagnostic {
        Diagnostic::error(cause).at(self.place(source))
    }
}

/// A name or a keyword.
#[derive(Clone, Copy, Debug)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Debug)]
pub(super) struct Spanned<T> {
    pub item: T,
    pub span: Span,
}

#[derive(Debug)]
pub(super) enum Declaration<'a> {
    Puzzle(String),
    Grid(Word<'a>),
    Layout(Word<'a>),
    Piece(Family<'a>),
    Body(Word<'a>, Vec<Spanned<Glyphs>>),
    Mark(Word<'a>, Vec<Spanned<Glyphs>>),
    Marks(Family<'a>),
    /// `mark NAME[INDEXES] GLYPHS`
    IndexedMark(Word<'a>, Indexes<'a>, Vec<Spanned<Glyphs>>),
    Tag(Word<'a>, Option<Indexes<'a>>),
    Empty(Vec<Spanned<Glyphs>>),
    Void(Vec<Spanned<Glyphs>>),
    Legend(Vec<Spanned<Glyphs>>, Vec<Member<'a>>),
    Counter(Counter<'a>),
    Let(Let<'a>),
    LevelOptions(Vec<Word<'a>>),
    LevelCheck(Expr<'a>, Purpose),
    Heuristic(Word<'a>, Expr<'a>),
    Style(Style<'a>),
    Goal(Expr<'a>),
    Lose(Expr<'a>),
    Objective(Sense, Expr<'a>),
    Move(Move<'a>),
    NamedStep(NamedStep<'a>),
    After(Vec<Step<'a>>),
    /// `choose OPTION or OPTION in REGION`. `_` and `empty` are names here.
    Choose(Vec<Member<'a>>, Expr<'a>),
    Rule(Expr<'a>),
    /// `clues PIECES on PIECE`
    Clues(Member<'a>, Option<Member<'a>>),
}

#[derive(Debug)]
pub(super) enum Glyphs {
    One(String),
    Characters(char, char),
    Numbers(u64, u64),
}

#[derive(Debug)]
pub(super) struct Family<'a> {
    pub name: Word<'a>,
    pub glyphs: Vec<Spanned<Glyphs>>,
    /// The word `facing`.
    pub facing: Option<Span>,
}

/// Numbers or directions: what stands in brackets in a declaration.
#[derive(Debug)]
pub(super) enum Indexes<'a> {
    Numbers(Spanned<(i64, i64)>),
    Directions(Expr<'a>),
}

/// A name, or one member of what it names: `tile[4]`.
#[derive(Debug)]
pub(super) struct Member<'a> {
    pub name: Word<'a>,
    pub index: Option<Box<Expr<'a>>>,
    pub span: Span,
}

#[derive(Debug)]
pub(super) struct Counter<'a> {
    pub name: Word<'a>,
    pub indexes: Option<Indexes<'a>>,
    pub range: Option<Spanned<(i64, i64)>>,
    pub starts: Vec<Spanned<i64>>,
}

#[derive(Debug)]
pub(super) struct Let<'a> {
    pub name: Word<'a>,
    pub parameters: Vec<Word<'a>>,
    pub value: Expr<'a>,
}

#[derive(Debug)]
pub(super) struct NamedStep<'a> {
    pub name: Word<'a>,
    pub parameters: Vec<Word<'a>>,
    pub steps: Vec<Step<'a>>,
    /// The byte after its last step.
    pub end: usize,
}

#[derive(Debug)]
pub(super) struct Quantified<'a> {
    pub quantifier: Quantifier,
    pub binder: Binder<'a>,
    pub body: Expr<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quantifier {
    All,
    Some,
    Sum,
    Product,
    Union,
    /// `{x in PARTS: C}`
    Filter,
}

#[derive(Debug)]
pub(super) struct Style<'a> {
    pub subject: Member<'a>,
    pub colour: Spanned<String>,
    pub shape: Option<Spanned<String>>,
}

#[derive(Debug)]
pub(super) struct Move<'a> {
    pub name: Word<'a>,
    pub cost: u32,
    pub chain: Option<Word<'a>>,
    pub steps: Vec<Step<'a>>,
}

pub(super) type Step<'a> = Spanned<Action<'a>>;

/// A step that holds no others, and is one step when it has been checked.
#[derive(Debug)]
pub(super) enum Simple<'a> {
    Match(Pattern<'a>),
    Each(Pattern<'a>),
    Pick(Binder<'a>),
    Require(Expr<'a>),
    Clear(Expr<'a>),
    Fill(Expr<'a>, Written<'a>),
    Shift(Expr<'a>, Expr<'a>),
    /// `turn R about C from D to E`
    Turn([Expr<'a>; 4]),
    /// `place R on T`
    Place([Expr<'a>; 2]),
}

#[derive(Debug)]
pub(super) enum Action<'a> {
    Simple(Box<Simple<'a>>),
    /// The operator is that of `+=` and its like.
    Assign(Member<'a>, Spanned<Option<Operator>>, Expr<'a>),
    If(Vec<Branch<'a>>, Vec<Step<'a>>),
    Repeat(Rounds, Vec<Step<'a>>),
    For(Binder<'a>, Vec<Step<'a>>),
    Let(Word<'a>, Expr<'a>),
    /// The use of a named step.
    Call(Word<'a>, Vec<Expr<'a>>),
}

/// `NAME in CHOICES`
#[derive(Debug)]
pub(super) struct Binder<'a> {
    pub name: Word<'a>,
    pub choices: Choices<'a>,
}

#[derive(Debug)]
pub(super) enum Choices<'a> {
    Directions(Expr<'a>),
    Numbers(Spanned<(i64, i64)>),
    Cells(Expr<'a>),
    Groups(Expr<'a>),
    Kinds(Expr<'a>),
}

#[derive(Debug)]
pub(super) struct Branch<'a> {
    pub header: Span,
    pub condition: Expr<'a>,
    pub body: Vec<Step<'a>>,
}

#[derive(Debug)]
pub(super) struct Pattern<'a> {
    pub left: Side<Spanned<Term<'a>>>,
    /// `_` is a name here.
    pub right: Option<Side<Written<'a>>>,
    pub along: Option<Expr<'a>>,
    /// With the span from `where` on.
    pub guard: Option<Spanned<Expr<'a>>>,
    /// The words `front first`.
    pub front_first: Option<Span>,
}

/// `P`, or `x:P`.
#[derive(Debug)]
pub(super) struct Written<'a> {
    pub binding: Option<Word<'a>>,
    pub piece: Member<'a>,
    pub span: Span,
}

/// What stands between a pair of brackets.
#[derive(Debug)]
pub(super) struct Side<T> {
    /// Row after row.
    pub terms: Vec<T>,
    pub width: usize,
    pub span: Span,
}

#[derive(Debug)]
pub(super) enum Term<'a> {
    Anything,
    In(Option<Word<'a>>, Expr<'a>),
    NotIn(Expr<'a>),
    Run(Expr<'a>),
}

pub(super) type Expr<'a> = Spanned<Formula<'a>>;

/// Repetition is kept flat, so only parentheses make this tree deep.
#[derive(Debug)]
pub(super) enum Formula<'a> {
    Number(i64),
    Name(Word<'a>),
    Member(Word<'a>, Box<Expr<'a>>),
    Call(Word<'a>, Vec<Expr<'a>>),
    Quantified(Box<Quantified<'a>>),
    Matches(Box<Pattern<'a>>),
    /// `not`, this many times over.
    Not(usize, Box<Expr<'a>>),
    /// Operators of one precedence, applied from the left.
    Chain(Box<Expr<'a>>, Vec<(Spanned<Operator>, Expr<'a>)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Or,
    And,
    Compare(Comparison),
    Plus,
    Minus,
    Bar,
    Ampersand,
    Caret,
    Times,
    Slash,
    Percent,
}
