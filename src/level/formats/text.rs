//! Plain level files: gathers the pictures, directives and titles of each level.

use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

use super::directive::{self, Directive, Subject};
use crate::level::Expectation;
use crate::level::entry::{Admits, Entry, Goal};
use crate::level::format::Format;
use crate::level::picture::cells::Fold;
use crate::level::picture::drawing::Drawing;
use crate::level::prose::lines::{self, Line};
use crate::level::prose::makeup::Makeup;
use crate::level::prose::page::Role;
use crate::level::prose::signs::{after_semicolon, zone_lines};
use crate::level::prose::titles::{Gap, titles};
use crate::level::prose::{bands, rulings};
use crate::level::reader::{Reader, Span, is_number};
use crate::rules::Layout;
use crate::source::Diagnostic;

pub(super) fn entries(
    reader: Reader,
    start: usize,
    admits: Admits,
) -> Result<Vec<Entry>, Diagnostic> {
    let (mut lines, numbers) = lines::read(reader, start);
    if reader.definition.levels.ruled && reader.format != Format::Lines {
        lines = bands::joined(reader, &lines);
    }
    let spans: Vec<Span> = lines.iter().map(|line| line.span).collect();
    let mut file = File::new(reader, admits);
    let mut at = 0;
    let one_picture = |a: &Line, b: &Line| {
        (a.role, b.role) == (Role::Row, Role::Row) && reader.format != Format::Lines
    };
    for run in lines.chunk_by(one_picture) {
        let (first, end) = (run[0], at + run.len());
        match first.role {
            Role::Row => {
                let beside =
                    at.checked_sub(1).into_iter().chain([end]).filter_map(|at| lines.get(at));
                let doubts = beside.filter(|line| line.role == Role::Doubtful);
                numbers.get(&at).into_iter().for_each(|number| file.gap.add(number));
                file.picture(
                    &spans[at..end],
                    doubts.map(|line| doubt(reader, line.span)).collect(),
                );
            }
            Role::Directive => file.directive(first.span, zone_lines(&spans[at..])),
            Role::Blank => file.gap.end_paragraph(),
            Role::Text | Role::Doubtful => file.text(first.span.text),
            Role::Note => {}
        }
        at = end;
    }
    Some(file.finish()).filter(|entries| !entries.is_empty()).ok_or_else(|| {
        let text = lines.iter().filter(|line| line.role == Role::Text).map(|line| line.span);
        why_no_level(reader, text.filter(|line| after_semicolon(line.text).is_none()))
    })
}

fn doubt(reader: Reader, line: Span) -> Diagnostic {
    let help = match line.text.trim() {
        number if is_number(number) && reader.layout() == Layout::Words => format!(
            "if it is a row, put spaces between its cells, or write a lone one as `[{number}]`"
        ),
        _ => "if it is not one, put a blank line between it and the picture".to_owned(),
    };
    reader.warning(line.bytes(), "this line is not read as a row of the picture").with_help(help)
}

/// Points at the line of prose that is most like a row.
fn why_no_level<'a>(
    reader: Reader,
    prose: impl DoubleEndedIterator<Item = Span<'a>>,
) -> Diagnostic {
    let likeness = |line: &Span| {
        let makeup = Makeup::of(reader, line.text);
        (100 * makeup.glyphs / makeup.cells().max(1), !line.text.trim().contains(' '))
    };
    let Some(line) = prose.rev().max_by_key(likeness) else {
        return reader.no_level().with_help("it holds no picture: draw one with the rules' glyphs");
    };
    let (reason, help) = if reader.layout() == Layout::Words && is_number(line.text.trim()) {
        ("it is a bare number", "write a row of one cell in brackets, as in `[1]`")
    } else if Makeup::of(reader, line.text).glyphs == 0 {
        ("it has no glyph of these rules", "check that the levels are meant for these rules")
    } else {
        ("too much of it is not glyphs", "check that the levels are meant for these rules")
    };
    let cause = format!("there is no level: this line was taken as prose, because {reason}");
    reader.error(line.bytes(), cause).with_help(help)
}

/// A `;; goal`, `;; shape` or `;; default goal` whose picture is still to come.
struct Announcement<'a> {
    line: Span<'a>,
    subject: Subject,
    fault: Option<Diagnostic>,
}

/// What the text has said of one level that its entry does not show.
#[derive(Default)]
struct Said<'a> {
    first_directive: Option<Span<'a>>,
    has_level_line: bool,
    /// Which of `;; goal`, `;; shape` and `;; zones` have followed it.
    pictures: Vec<Subject>,
    /// Whether prose has followed its last `;; zones`.
    is_past_zones: bool,
}

struct File<'a> {
    reader: Reader<'a>,
    admits: Admits<'a>,
    entries: Vec<Entry>,
    /// The text before each entry, and since the last.
    gaps: Vec<Gap<'a>>,
    gap: Gap<'a>,
    of_last: Said<'a>,
    /// What directives have said of the level to come.
    next: Entry,
    of_next: Said<'a>,
    announced: Option<Announcement<'a>>,
    default_goal: Option<Goal>,
    default_fold: Fold,
}

impl<'a> File<'a> {
    fn new(reader: Reader<'a>, admits: Admits<'a>) -> Self {
        Self {
            reader,
            admits,
            entries: Vec::new(),
            gaps: Vec::new(),
            gap: Gap::first(),
            of_last: Said::default(),
            next: Entry::default(),
            of_next: Said::default(),
            announced: None,
            default_goal: None,
            default_fold: Fold::default(),
        }
    }

    fn text(&mut self, line: &'a str) {
        self.of_last.is_past_zones |= after_semicolon(line).is_none();
        self.gap.add(line);
    }

    fn picture(&mut self, rows: &[Span], doubts: Vec<Diagnostic>) {
        let drawing = |rows: &[Span]| Drawing::Typed(rows.iter().map(|row| row.bytes()).collect());
        if let Some(Announcement { subject, fault, .. }) = self.announced.take() {
            self.set_goal(subject, fault.map_or(Ok(drawing(rows)), Err));
            self.gap.pass_goal();
            match self.entries.last_mut() {
                Some(last) if subject != Subject::DefaultGoal => last.warnings.extend(doubts),
                _ => self.gap.end_paragraph(),
            }
            return;
        }
        let is_level = |rows: &[Span]| (self.admits)(&drawing(rows));
        let mut parts =
            match self.reader.definition.levels.ruled && bands::are_levels(rows, is_level) {
                true => rows.chunks(1).collect(),
                false => rulings::cut(self.reader, rows, is_level),
            };
        if parts.is_empty() && self.of_next.first_directive.is_some() {
            parts.push(rows);
        }
        for part in parts {
            self.next.start = drawing(part);
            self.next.warnings.clone_from(&doubts);
            self.push_level();
        }
    }

    fn push(&mut self, entry: Entry) {
        self.entries.push(entry);
        self.gaps.push(take(&mut self.gap));
    }

    fn push_level(&mut self) {
        let mut entry = take(&mut self.next);
        entry.goal = self.default_goal.clone();
        if matches!(entry.fold, Fold::AsRulesSay) {
            entry.fold = self.default_fold.clone();
        }
        self.push(entry);
        self.of_last = take(&mut self.of_next);
    }

    fn set_goal(&mut self, subject: Subject, goal: Result<Drawing, Diagnostic>) {
        let slot = match self.entries.last_mut() {
            Some(last) if subject == Subject::Goal => &mut last.goal,
            Some(last) if subject == Subject::Shape => &mut last.shape,
            _ => &mut self.default_goal,
        };
        *slot = Some(Arc::new(goal));
    }

    /// `zones` are the lines that belong to it, if it is `;; zones`.
    fn directive(&mut self, line: Span<'a>, zones: &[Span]) {
        let (subject, directive) = directive::parse(self.reader, line);
        if matches!(subject, Subject::Level | Subject::Goal | Subject::Shape | Subject::DefaultGoal)
        {
            self.gap.end_paragraph();
            self.abandon_goal();
        }
        self.gap.detach();
        match (subject, directive) {
            (Subject::DefaultWidth, Ok(Directive::Width(width))) => {
                self.default_fold = Fold::Every(width)
            }
            (Subject::DefaultWidth, Err(fault)) => {
                self.next.fail(fault.clone());
                self.default_fold = Fold::Broken(fault);
            }
            (Subject::Goal | Subject::Shape | Subject::DefaultGoal, directive) => {
                if subject != Subject::DefaultGoal {
                    self.prepare_for_goal(line, subject);
                }
                self.announced = Some(Announcement { line, subject, fault: directive.err() });
            }
            (Subject::Zones, directive) => {
                self.abandon_goal();
                self.prepare_for_goal(line, subject);
                self.gap.pass_goal();
                self.of_last.is_past_zones = false;
                let last = self.entries.last_mut().expect("there is a level, if only a failed one");
                last.notes.zones.push(zones.iter().map(|line| line.bytes()).collect());
                let missing = zones.is_empty().then(|| no_picture(self.reader, line));
                directive.err().or(missing).into_iter().for_each(|fault| last.fail(fault));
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
            Ok(Directive::Title("") | Directive::Picture) => {}
            Ok(Directive::Title(title)) => self.next.title = Some(title.to_owned()),
            Ok(Directive::Set(counter, value)) => self.next.counters.push((counter, value)),
            Ok(Directive::Width(width)) => self.next.fold = Fold::Every(width),
            Ok(Directive::Rows(clues)) => self.next.notes.rows.extend(between_commas(clues)),
            Ok(Directive::Cols(clues)) => self.next.notes.cols.extend(between_commas(clues)),
            Ok(Directive::Expect(claim, text)) => self.next.claims.push((claim, text.bytes())),
            Err(fault) => self.next.fail(fault),
        }
    }

    /// Sees to it that the last entry is the level that a `;; goal` or `;; shape` is meant for.
    fn prepare_for_goal(&mut self, line: Span, subject: Subject) {
        // Zones after prose or a directive belong to a level whose picture is missing or mistyped.
        let is_further_layer = subject == Subject::Zones
            && !self.of_last.is_past_zones
            && self.of_next.first_directive.is_none();
        let is_repeated = self.of_last.pictures.contains(&subject) && !is_further_layer;
        let has_no_level = is_repeated || self.entries.is_empty();
        if self.of_next.has_level_line || has_no_level {
            self.abandon_level();
        }
        let fault = match take(&mut self.of_next).first_directive {
            Some(stranded) => take(&mut self.next).fault.or(Some(misplaced(self.reader, stranded))),
            None if has_no_level => {
                let (name, help) = match subject {
                    Subject::Shape => ("shape", "put it below the picture of its own level"),
                    Subject::Zones => (
                        "zones",
                        "put them below the picture of their own level, with no text between zones that cross",
                    ),
                    _ => ("goal", "for the levels that come after it, write `;; default goal`"),
                };
                let cause = format!("`;; {name}` must follow a level that has no {name} yet");
                Some(self.reader.error(line.bytes(), cause).with_help(help))
            }
            None => None,
        };
        match (self.entries.last_mut(), fault) {
            (Some(last), Some(fault)) => last.fail(fault),
            (None, Some(fault)) => self.push(Entry::failed(fault)),
            (_, None) => {}
        }
        self.of_last.pictures.push(subject);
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

    fn finish(mut self) -> Vec<Entry> {
        if let Some(unused) = self.announced.take_if(|it| it.subject == Subject::DefaultGoal) {
            self.next.fail(unused.fault.unwrap_or_else(|| no_picture(self.reader, unused.line)));
        }
        self.abandon_goal();
        self.abandon_level();
        self.gap.end_paragraph();
        self.gaps.push(self.gap);
        for (entry, title) in self.entries.iter_mut().zip(titles(&self.gaps)) {
            entry.title = entry.title.take().or(title.map(str::to_owned));
        }
        self.entries
    }
}

fn between_commas(list: Span) -> impl Iterator<Item = Range<usize>> {
    let items = list.text.split(',').map(str::trim).filter(|item| !item.is_empty());
    items.map(move |item| list.part(item).bytes())
}

fn repeats(entry: &Entry, directive: Directive) -> bool {
    match directive {
        Directive::Set(counter, _) => entry.counters.iter().any(|&(set, _)| set == counter),
        Directive::Width(_) => matches!(entry.fold, Fold::Every(_)),
        Directive::Expect(Expectation::Solution, _) => false,
        Directive::Expect(claim, _) => entry.claims.iter().any(|(made, _)| made.rivals(claim)),
        Directive::Title(_) | Directive::Picture | Directive::Rows(_) | Directive::Cols(_) => false,
    }
}

fn no_picture(reader: Reader, directive: Span) -> Diagnostic {
    reader
        .error(directive.bytes(), "no picture follows this directive")
        .with_help("a directive stands above the picture that it is about")
}

fn misplaced(reader: Reader, directive: Span) -> Diagnostic {
    reader
        .error(directive.bytes(), "this directive stands before a goal picture or a shape")
        .with_help("move it above the level's own picture")
}
