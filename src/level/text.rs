//! Plain level files: gathers the pictures, directives and titles of each level.

use std::mem::{discriminant, take};
use std::sync::Arc;

use super::cells::Fold;
use super::census::Census;
use super::directive::{self, Directive, Subject};
use super::draft::{Draft, Drawing, Goal};
use super::reader::{Reader, Span, is_number};
use super::roles::{Grouping, Role, roles};
use super::titles::{heading, is_moves, named_title, wording};
use crate::rules::Layout;
use crate::source::Diagnostic;

/// The levels of the text from byte `start` on, or why there are none.
pub(super) fn drafts(
    reader: Reader,
    start: usize,
    grouping: Grouping,
) -> Result<Vec<Draft>, Diagnostic> {
    let lines = reader.lines(start);
    let roles = roles(reader, &lines, grouping);
    let mut file = File::new(reader);
    let mut at = 0;
    let one_picture =
        |a: &Role, b: &Role| (*a, *b, grouping) == (Role::Row, Role::Row, Grouping::Pictures);
    for run in roles.chunk_by(one_picture) {
        let end = at + run.len();
        match run[0] {
            Role::Row => {
                let beside = at.checked_sub(1).into_iter().chain([end]);
                let doubts = beside.filter(|&side| roles.get(side) == Some(&Role::Doubtful));
                file.picture(&lines[at..end], doubts.map(|side| doubt(reader, lines[side])));
            }
            Role::Directive => file.directive(lines[at]),
            Role::Blank => file.end_paragraph(),
            Role::Note => {}
            _ => file.text(lines[at].text),
        }
        at = end;
    }
    Some(file.finish()).filter(|drafts| !drafts.is_empty()).ok_or_else(|| {
        let prose = lines.iter().zip(&roles).filter(|(_, role)| **role == Role::Prose);
        why_no_level(reader, prose.map(|(line, _)| *line))
    })
}

fn doubt(reader: Reader, line: Span) -> Diagnostic {
    let help = match line.text.trim() {
        number if is_number(number) => format!(
            "if it is a row, put spaces between its cells, or write a lone one as `[{number}]`"
        ),
        _ => "if it is a remark, put a blank line between it and the picture".to_owned(),
    };
    reader.warning(line.bytes(), "this line is not read as a row of the picture").with_help(help)
}

pub(super) fn no_level(reader: Reader) -> Diagnostic {
    Diagnostic::error(format!("there is no level in {}", reader.source.name()))
}

/// Points at the line of prose that is most like a row.
fn why_no_level<'a>(
    reader: Reader,
    prose: impl DoubleEndedIterator<Item = Span<'a>>,
) -> Diagnostic {
    let likeness = |line: &Span| {
        let census = Census::of(reader, line.text);
        (100 * census.glyphs / census.cells().max(1), !line.text.trim().contains(' '))
    };
    let Some(line) = prose.rev().max_by_key(likeness) else {
        return no_level(reader).with_help("it holds no picture: draw one with the rules' glyphs");
    };
    let (reason, help) = if reader.layout() == Layout::Words && is_number(line.text.trim()) {
        ("it is a bare number", "write a row of one cell in brackets, as in `[1]`")
    } else if Census::of(reader, line.text).glyphs == 0 {
        ("it has no glyph of these rules", "check that the levels are meant for these rules")
    } else {
        ("too much of it is not glyphs", "check that the levels are meant for these rules")
    };
    let cause = format!("there is no level: this line was taken as prose, because {reason}");
    reader.error(line.bytes(), cause).with_help(help)
}

/// The candidates for a title among the text since the last picture.
#[derive(Default)]
struct Captions<'a> {
    named: Option<&'a str>,
    heading: Option<&'a str>,
    /// A blank line has come since `named`.
    is_named_far: bool,
    /// The last line was `Solution:`, or moves under it.
    is_in_solution: bool,
}

/// A `;; goal` or `;; default goal` whose picture is still to come.
struct Announcement<'a> {
    line: Span<'a>,
    subject: Subject,
    fault: Option<Diagnostic>,
}

/// What the text has said of one level that its draft does not show.
#[derive(Default)]
struct Said<'a> {
    first_directive: Option<Span<'a>>,
    has_level_line: bool,
    has_goal: bool,
}

struct File<'a> {
    reader: Reader<'a>,
    drafts: Vec<Draft>,
    of_last: Said<'a>,
    /// What directives have said of the level to come.
    next: Draft,
    of_next: Said<'a>,
    captions: Captions<'a>,
    /// No blank line has come since the last picture.
    is_under_picture: bool,
    announced: Option<Announcement<'a>>,
    default_goal: Option<Goal>,
    default_fold: Fold,
}

impl<'a> File<'a> {
    fn new(reader: Reader<'a>) -> Self {
        Self {
            reader,
            drafts: Vec::new(),
            of_last: Said::default(),
            next: Draft::default(),
            of_next: Said::default(),
            captions: Captions::default(),
            is_under_picture: false,
            announced: None,
            default_goal: None,
            default_fold: Fold::default(),
        }
    }

    fn text(&mut self, line: &'a str) {
        let captions = &mut self.captions;
        captions.is_in_solution =
            wording(line).starts_with("Solution") || (captions.is_in_solution && is_moves(line));
        if captions.is_in_solution && is_moves(line) {
            return;
        }
        if let Some(title) = named_title(line) {
            (captions.named, captions.is_named_far) = (Some(title), false);
        } else if let Some(heading) = heading(line) {
            captions.heading = Some(heading);
            // A `Title:` at the top, apart from the first level's own heading, names the whole file.
            if captions.is_named_far && self.drafts.is_empty() {
                captions.named = None;
            }
        }
    }

    fn end_paragraph(&mut self) {
        self.captions.is_named_far = true;
        if take(&mut self.is_under_picture)
            && let Some(title) = take(&mut self.captions).named
            && let Some(last) = self.drafts.last_mut().filter(|_| !self.of_last.has_level_line)
        {
            last.title = Some(title.to_owned());
        }
    }

    fn picture(&mut self, rows: &[Span], doubts: impl Iterator<Item = Diagnostic>) {
        let drawing = Drawing::Typed(rows.iter().map(|row| row.bytes()).collect());
        let captions = take(&mut self.captions);
        let announced = self.announced.take();
        self.is_under_picture = announced.as_ref().is_none_or(|it| it.subject == Subject::Goal);
        if let Some(Announcement { subject, fault, .. }) = announced {
            self.set_goal(subject, fault.map_or(Ok(drawing), Err));
        } else {
            let title = self.next.title.take();
            self.next.title = title.or(captions.named.or(captions.heading).map(str::to_owned));
            self.next.start = drawing;
            self.push_level();
        }
        if let Some(last) = self.drafts.last_mut().filter(|_| self.is_under_picture) {
            last.warnings.extend(doubts);
        }
    }

    fn push_level(&mut self) {
        let mut draft = take(&mut self.next);
        draft.goal = self.default_goal.clone();
        if matches!(draft.fold, Fold::AsRulesSay) {
            draft.fold = self.default_fold.clone();
        }
        self.drafts.push(draft);
        self.of_last = take(&mut self.of_next);
    }

    fn set_goal(&mut self, subject: Subject, goal: Result<Drawing, Diagnostic>) {
        let slot = match self.drafts.last_mut() {
            Some(last) if subject == Subject::Goal => &mut last.goal,
            _ => &mut self.default_goal,
        };
        *slot = Some(Arc::new(goal));
    }

    fn directive(&mut self, line: Span<'a>) {
        let (subject, directive) = directive::parse(self.reader, line);
        if matches!(subject, Subject::Level | Subject::Goal | Subject::DefaultGoal) {
            self.end_paragraph();
            self.abandon_goal();
        }
        self.is_under_picture = false;
        match (subject, directive) {
            (Subject::DefaultWidth, Ok(Directive::Width(width))) => {
                self.default_fold = Fold::Every(width)
            }
            (Subject::DefaultWidth, Err(fault)) => {
                self.next.fail(fault.clone());
                self.default_fold = Fold::Broken(fault);
            }
            (Subject::Goal | Subject::DefaultGoal, directive) => {
                if subject == Subject::Goal {
                    self.prepare_for_goal(line);
                }
                self.announced = Some(Announcement { line, subject, fault: directive.err() });
            }
            (_, directive) => self.describe_level(line, subject, directive),
        }
    }

    fn describe_level(
        &mut self,
        line: Span<'a>,
        subject: Subject,
        directive: Result<Directive, Diagnostic>,
    ) {
        if let Some(announced) = &mut self.announced {
            announced.fault.get_or_insert(misplaced(self.reader, line));
            return;
        }
        if subject == Subject::Level {
            if self.of_next.has_level_line {
                self.abandon_level();
            }
            self.of_next.has_level_line = true;
        }
        self.of_next.first_directive.get_or_insert(line);
        match directive {
            Ok(directive) if repeats(&self.next, directive) => self.next.fail(
                self.reader
                    .error(line.bytes(), "this level already has a directive that says this")
                    .with_help("remove one of them; directives stand above their picture"),
            ),
            Ok(Directive::Title("") | Directive::Goal) => {}
            Ok(Directive::Title(title)) => self.next.title = Some(title.to_owned()),
            Ok(Directive::Set(counter, value)) => self.next.counters.push((counter, value)),
            Ok(Directive::Width(width)) => self.next.fold = Fold::Every(width),
            Ok(Directive::Expect(claim)) => self.next.expectations.push(claim),
            Err(fault) => self.next.fail(fault),
        }
    }

    /// Sees to it that the last draft is the level that a `;; goal` is meant for.
    fn prepare_for_goal(&mut self, line: Span) {
        if self.of_next.has_level_line || self.of_last.has_goal || self.drafts.is_empty() {
            self.abandon_level();
        }
        let fault = match take(&mut self.of_next).first_directive {
            Some(stranded) => take(&mut self.next).fault.or(Some(misplaced(self.reader, stranded))),
            None if self.of_last.has_goal || self.drafts.is_empty() => Some(
                self.reader
                    .error(line.bytes(), "`;; goal` must follow a level that has no goal yet")
                    .with_help("for the levels that come after it, write `;; default goal`"),
            ),
            None => None,
        };
        match (self.drafts.last_mut(), fault) {
            (Some(last), Some(fault)) => last.fail(fault),
            (None, Some(fault)) => self.drafts.push(Draft::failed(fault)),
            (_, None) => {}
        }
        self.of_last.has_goal = true;
    }

    /// Fails a goal that was announced but never drawn.
    fn abandon_goal(&mut self) {
        if let Some(Announcement { line, subject, fault }) = self.announced.take() {
            self.set_goal(subject, Err(fault.unwrap_or_else(|| no_picture(self.reader, line))));
        }
    }

    /// Fails a level that has directives but no picture. It keeps its number.
    fn abandon_level(&mut self) {
        if let Some(line) = self.of_next.first_directive {
            self.next.fail(no_picture(self.reader, line));
        }
        if self.next.fault.is_some() {
            self.push_level();
        }
    }

    fn finish(mut self) -> Vec<Draft> {
        self.end_paragraph();
        if let Some(unused) = self.announced.take_if(|it| it.subject == Subject::DefaultGoal) {
            self.next.fail(unused.fault.unwrap_or_else(|| no_picture(self.reader, unused.line)));
        }
        self.abandon_goal();
        self.abandon_level();
        self.drafts
    }
}

fn repeats(draft: &Draft, directive: Directive) -> bool {
    match directive {
        Directive::Set(counter, _) => draft.counters.iter().any(|&(set, _)| set == counter),
        Directive::Width(_) => matches!(draft.fold, Fold::Every(_)),
        Directive::Expect(claim) => {
            draft.expectations.iter().any(|made| discriminant(made) == discriminant(&claim))
        }
        Directive::Title(_) | Directive::Goal => false,
    }
}

fn no_picture(reader: Reader, directive: Span) -> Diagnostic {
    reader
        .error(directive.bytes(), "no picture follows this directive")
        .with_help("a directive stands above the picture that it is about")
}

fn misplaced(reader: Reader, directive: Span) -> Diagnostic {
    reader
        .error(directive.bytes(), "this directive stands before a goal picture")
        .with_help("move it above the level's own picture")
}
