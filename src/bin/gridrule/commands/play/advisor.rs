//! Hints and warnings, from a solver that works while the player thinks.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use gridrule::search::{Cancel, Limits, Status};
use gridrule::{Board, Error, Hint, Move, Solver};

const PATIENCE: Duration = Duration::from_secs(3);
const MEMORY: usize = 512 << 20;

/// What is known of the way on from a board.
#[derive(Clone, Debug)]
pub enum Outlook {
    Thinking,
    /// The best moves found.
    Plan(Vec<Move>),
    /// For a pencil puzzle.
    Advice(Hint),
    /// Proven to have no solution.
    Lost,
    /// Why the solver cannot say.
    Unknown(String),
}

pub struct Advisor {
    pub outlook: Outlook,
    /// Kept from board to board, with what it has learnt.
    solver: Solver,
    search: Option<(Cancel, Receiver<Result<Outlook, Error>>)>,
}

impl Advisor {
    pub fn new() -> Self {
        Self { outlook: Outlook::Thinking, solver: Solver::new(), search: None }
    }

    /// Turns to the board that a move led to. What was known still holds if the move was the
    /// planned one, so hints never lead round in a circle, or if the position was already lost.
    pub fn follow(&mut self, before: &Board, after: &Board) {
        let leads_here = |next: &Move| before.play(next).is_ok_and(|board| board == *after);
        match &mut self.outlook {
            Outlook::Lost => {}
            Outlook::Plan(moves) if moves.first().is_some_and(leads_here) => drop(moves.remove(0)),
            _ => self.consider(after),
        }
    }

    /// Forgets what was known, and starts on a board.
    pub fn consider(&mut self, board: &Board) {
        self.stop();
        let (cancel, (sender, receiver)) = (Cancel::new(), mpsc::channel());
        let limits = Limits::new().timeout(PATIENCE).memory(MEMORY).threads(1).cancel_on(&cancel);
        let (solver, board) = (self.solver.clone().limits(limits), board.clone());
        let work = move || drop(sender.send(outlook(&solver, &board)));
        self.outlook = match std::thread::Builder::new().spawn(work) {
            Ok(_) => Outlook::Thinking,
            Err(cause) => Outlook::Unknown(cause.to_string()),
        };
        self.search = Some((cancel, receiver));
    }

    /// Takes the solver's answer if it has come, and says whether it has.
    pub fn listen(&mut self) -> bool {
        let answer = self.search.as_ref().and_then(|(_, receiver)| receiver.try_recv().ok());
        let Some(answer) = answer else { return false };
        self.outlook = answer.unwrap_or_else(|error| Outlook::Unknown(error.to_string()));
        true
    }

    fn stop(&mut self) {
        if let Some((cancel, _)) = self.search.take() {
            cancel.cancel();
        }
    }
}

fn outlook(solver: &Solver, board: &Board) -> Result<Outlook, Error> {
    if board.puzzle().rules().is_pencil() {
        return solver.hint(board).map(Outlook::Advice);
    }
    let report = solver.solve_from(board)?;
    Ok(match report.status {
        Status::Solved => Outlook::Plan(report.moves),
        Status::Unsolvable => Outlook::Lost,
        Status::Stopped => Outlook::Unknown("a short search found no solution".to_owned()),
    })
}

impl Drop for Advisor {
    fn drop(&mut self) {
        self.stop();
    }
}
