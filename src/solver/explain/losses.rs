//! The lines of the rules that cost a level a speed-up, and what each loses.

use crate::engine::Form;
use crate::engine::core::Field;
use crate::engine::tables::{Atom, Cause, Obstacle, Subject, Value};
use crate::rules::{Definition, Origin};
use crate::search::Aim;
use crate::task::{Grounded, Task};

/// Derives nothing new, since it is also asked when the time is up.
pub(in crate::solver) fn losses(task: &Task) -> Vec<String> {
    let rules = task.compiled.setting().rules();
    let mut losses: Vec<_> =
        task.compiled.obstacles().iter().map(|of| of_obstacle(task, of)).collect();
    let Some(Grounded { tables, tokens, goal }) =
        task.understood_so_far().filter(|_| task.compiled.aim() == Aim::Cheapest)
    else {
        return losses;
    };
    let model = &tables.model;
    let at_move = |rule: usize| {
        rules
            .moves
            .get(rule)
            .map(|of| format!("{}: the move `{}`", line(rules, &of.origin), of.name))
    };
    for (sites, rule) in &tokens.unruly {
        if goal.wants(model, sites) && sites.iter().any(|&site| goal.allows(site)) {
            let name = name(task, sites[0]);
            losses.extend(at_move(*rule).map(|culprit| {
                format!("{culprit} may change how many `{name}` there are. Lost: their distances, dead cells and pattern databases")
            }));
        }
    }
    for species in tokens.species.iter().filter(|of| model.cell(of.sites[0]).is_none()) {
        let mut movers = model
            .operators
            .iter()
            .filter(|of| of.effects().any(|change| change.from == species.sites[0]));
        losses.extend(movers.next().and_then(|mover| at_move(mover.rule)).map(|culprit| {
            let name = name(task, species.sites[0]);
            format!("{culprit} takes the mark `{name}` about. Lost: the walker and pattern databases that it could have as a piece")
        }));
    }
    let is_counter = |atom| matches!(model.subject(model.var(atom)), Subject::Counter(_));
    let mut forbidden = model.all_atoms().filter(|&atom| !goal.allows(atom)).peekable();
    if forbidden.peek().is_some() && forbidden.all(is_counter) && task.distance().is_none() {
        losses.extend(rules.goal.iter().map(|goal| {
            format!("{}: the goal reads a counter that moves keep up, and not the board. Lost: heuristics and proofs about pieces", line(rules, &goal.origin))
        }));
    }
    if let Some(distance) = task.distance() {
        losses.extend(distance.divisor().and_then(|(by, rule)| {
            Some(format!("{} may move {by} or more pieces at once. Lost: most of `distance`, which is divided by {by}", at_move(rule)?))
        }));
        let link = model
            .operators
            .iter()
            .find(|of| of.carry.is_some())
            .filter(|_| model.bodies.is_empty());
        losses.extend(link.and_then(|link| {
            Some(format!(
                "{} is a chain. Lost: pattern databases and the walker",
                at_move(link.rule)?
            ))
        }));
    }
    losses.dedup();
    losses
}

fn line(rules: &Definition, origin: &Origin) -> String {
    format!("line {}", rules.place(origin).line())
}

/// What the rules call the piece or mark of an atom.
fn name(task: &Task, atom: Atom) -> String {
    let vocabulary = task.compiled.setting().vocabulary();
    let name = task.compiled.tables().and_then(|tables| {
        let model = &tables.model;
        match (model.subject(model.var(atom)), model.value(atom)) {
            (Subject::Mark(mark, _), Value::Flag(_)) => Some(vocabulary.marks[mark.0].name.clone()),
            _ => model.symbol(atom).piece().map(|kind| vocabulary.piece(kind).name.clone()),
        }
    });
    name.unwrap_or_default()
}

fn of_obstacle(task: &Task, Obstacle { cause, rule, origin }: &Obstacle) -> String {
    let rules = task.compiled.setting().rules();
    let step = rule
        .map_or("the rules".to_owned(), |rule| format!("the move `{}`", rules.moves[rule].name));
    let why = match cause {
        Cause::TooManyCells => format!("what {step} does here depends on too many cells at once"),
        Cause::Loop => format!("{step} may loop here for too long to follow"),
        Cause::Counter(id) => format!(
            "the counter `{}` has more than 256 values",
            rules.vocabulary.counters[id.0].name
        ),
        Cause::Fault => format!("{step} may meet a fault here"),
        Cause::TooLarge if rule.is_none() => {
            "the moves could not all be listed within the limits".to_owned()
        }
        Cause::TooLarge => format!("{step} can be played in too many ways to list"),
        Cause::Goal => {
            "some part of the goal or objective reads more than one piece or mark at once"
                .to_owned()
        }
    };
    let (core, is_cheapest) = (&task.compiled.core, task.compiled.aim() == Aim::Cheapest);
    let lost = match task.compiled.form {
        Form::Tables(_) if *cause == Cause::Goal => {
            "heuristics for this part of the goal, and joining walks to moves"
        }
        Form::Tables(_) => {
            "tables for this move, and `bidirectional`; heuristics follow it only roughly"
        }
        Form::Program(..) if !is_cheapest => "tables",
        Form::Program(..) if core.reach.ever.changing(core.grid(), Field::PIECES).is_empty() => {
            "tables, and with them any use of algebra"
        }
        Form::Program(..) => "tables, and with them any distances, pattern databases or walker",
    };
    let place = origin.as_ref().map_or(String::new(), |origin| line(rules, origin) + ": ");
    format!("{place}{why}. Lost: {lost}")
}
