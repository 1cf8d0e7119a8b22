//! A level compiled in the best form that its rules allow.

use std::sync::{Arc, OnceLock};

use super::core::Core;
use super::program::{Extent, Halt, Program};
use super::tables::{Forms, Obstacle, Tables};
use super::{Board, Setting, State};
use crate::error::Error;
use crate::search::{Aim, Cost, Stop, Watch};

pub(crate) enum Form {
    Tables(Arc<Tables>),
    Program(Program, Obstacle),
}

/// What is needed of a move once it is made.
#[derive(Clone, Debug)]
pub(crate) struct Price {
    pub cost: Cost,
    /// The index of the move in the rules.
    pub rule: usize,
}

/// A level from one position on, over packed states of no particular width.
pub(crate) struct Compiled {
    pub start: Board,
    pub core: Core,
    pub form: Form,
    pub watch: Watch,
    /// What first kept the program from answering, and in which state.
    halted: OnceLock<(Halt, Vec<u64>)>,
}

impl Compiled {
    /// As tables if the core can take one of those forms, and else as a program.
    pub fn new(start: &Board, core: Core, forms: Forms, watch: Watch) -> Self {
        match Tables::new(&core, forms, &watch) {
            Ok(tables) => Self::in_form(start, Form::Tables(Arc::new(tables)), core, watch),
            Err(obstacle) => Self::as_program(start, core, obstacle, watch),
        }
    }

    pub fn as_program(start: &Board, core: Core, obstacle: Obstacle, watch: Watch) -> Self {
        Self::in_form(
            start,
            Form::Program(Program::new(&core, Extent::Whole), obstacle),
            core,
            watch,
        )
    }

    fn in_form(start: &Board, form: Form, core: Core, watch: Watch) -> Self {
        Self { start: start.clone(), core, form, watch, halted: OnceLock::new() }
    }

    /// What does not ground, and why.
    pub fn obstacles(&self) -> &[Obstacle] {
        match &self.form {
            Form::Tables(tables) => &tables.obstacles,
            Form::Program(_, obstacle) => std::slice::from_ref(obstacle),
        }
    }

    pub fn setting(&self) -> &Setting {
        self.start.setting()
    }

    pub fn tables(&self) -> Option<&Arc<Tables>> {
        match &self.form {
            Form::Tables(tables) => Some(tables),
            Form::Program(..) => None,
        }
    }

    /// The tables, if their operators are exactly the moves.
    pub fn exact_tables(&self) -> Option<&Arc<Tables>> {
        self.tables().filter(|tables| tables.is_exact())
    }

    pub fn aim(&self) -> Aim {
        self.setting().aim()
    }

    /// The words in a packed state.
    pub fn words(&self) -> usize {
        match &self.form {
            Form::Tables(tables) => tables.layout.words,
            Form::Program(program, _) => program.planes().words,
        }
    }

    pub fn packed_start(&self) -> Vec<u64> {
        match &self.form {
            Form::Tables(tables) => tables.start(),
            Form::Program(program, _) => program.planes().pack(self.setting(), self.start.state()),
        }
    }

    pub fn unpack(&self, words: &[u64]) -> State {
        match &self.form {
            Form::Tables(tables) => tables.layout.unpack(&tables.model, words),
            Form::Program(program, _) => program.planes().unpack(self.setting(), words),
        }
    }

    /// A packed state as a board. Its bodies get glyphs in reading order.
    pub fn board(&self, words: &[u64]) -> Board {
        let mut state = self.unpack(words);
        state.relabel(self.setting().vocabulary());
        self.start.with_state(state)
    }

    /// Remembers why a program could not answer in `state`, and gives a harmless answer instead.
    #[inline]
    pub fn settle<T: Default>(&self, state: &[u64], answer: Result<T, Halt>) -> T {
        answer.unwrap_or_else(|halt| {
            self.halted.get_or_init(|| (halt, state.to_vec()));
            T::default()
        })
    }

    /// What another program of the same core makes of a packed state, which it is given as planes.
    #[inline]
    pub fn ask<T: Default>(
        &self,
        program: &Program,
        state: &[u64],
        question: fn(&Program, &[u64], &Watch) -> Result<T, Halt>,
    ) -> T {
        let ask = |planes: &[u64]| question(program, planes, &self.watch);
        let answer = match self.tables().map(|tables| &tables.residue) {
            None => ask(state),
            Some(Some(residue)) => ask(&residue.planes(state)),
            Some(None) => ask(&program.planes().pack(self.setting(), &self.unpack(state))),
        };
        self.settle(state, answer)
    }

    #[inline]
    pub fn is_goal(&self, state: &[u64]) -> bool {
        match &self.form {
            Form::Tables(tables) => {
                let rest = tables.residue.as_ref().filter(|residue| residue.has_goal);
                tables.meets_claim(state)
                    && rest.is_none_or(|rest| self.settle(state, rest.is_goal(state, &self.watch)))
            }
            Form::Program(program, _) => self.settle(state, program.is_goal(state, &self.watch)),
        }
    }

    #[inline]
    pub fn value(&self, state: &[u64]) -> i64 {
        match &self.form {
            Form::Tables(tables) => tables.objective.as_ref().map_or(0, |value| value.of(state)),
            Form::Program(program, _) => self.settle(state, program.value(state, &self.watch)),
        }
    }

    pub fn interruption(&self) -> Option<Stop> {
        self.halted.get().map(|(halt, _)| match halt {
            Halt::Fault => Stop::Fault,
            Halt::Stopped(stop) => *stop,
        })
    }

    /// Fails with the fault that a search has met, if any, as the interpreter reports it.
    pub fn check_faults(&self) -> Result<(), Error> {
        let Some((Halt::Fault, state)) = self.halted.get() else { return Ok(()) };
        let board = self.board(state);
        board.is_goal()?;
        board.value()?;
        board.moves()?;
        for heuristic in &self.setting().rules().heuristics {
            board.scope().measure(&heuristic.estimate)?;
        }
        Err(Error::Inconsistent(format!(
            "the compiled rules met a fault that the interpreter does not, on:\n{board}"
        )))
    }
}
