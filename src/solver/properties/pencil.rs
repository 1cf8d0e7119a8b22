//! Random pencil puzzles: the clauses, the backtracking search and the interpreter must agree on
//! which boards are solutions.

use std::cell::RefCell;

use batsat::{BasicSolver, SolverInterface, lbool};

use super::dice::Dice;
use super::{Witness, seeds};
use crate::engine::State;
use crate::engine::core::{Sheet, Symbol};
use crate::hash::Set;
use crate::search::Watch;
use crate::{Board, HintKind, Puzzle, Rules, Solver};

struct Author {
    dice: Dice,
    grid: &'static str,
    /// The bindings in scope that are regions.
    regions: RefCell<Vec<String>>,
}

impl Author {
    fn new(seed: u64) -> Self {
        let dice = Dice::new(seed);
        Self {
            grid: dice.pick(&["square", "square", "torus", "hex"]),
            dice,
            regions: <_>::default(),
        }
    }

    fn along(&self) -> &str {
        let own = if self.grid == "hex" { "upleft | downright" } else { "corners | up" };
        self.dice.pick(&["sides", "sides", "left", "right", "downleft", own])
    }

    fn quantified(&self, body: impl Fn() -> String) -> String {
        let parts = match self.dice.below(6) {
            part @ 0..=2 => format!("{}({})", ["cells", "groups", "kinds"][part], self.region(0)),
            _ => {
                self.dice.pick(&["rows", "cols", "rows | cols", "zones", "blocks(2, 2)"]).to_owned()
            }
        };
        let name = format!("x{}", self.regions.borrow().len());
        self.regions.borrow_mut().push(name.clone());
        let text = format!("{name} in {parts}: {}", body());
        self.regions.borrow_mut().pop();
        text
    }

    fn region(&self, depth: usize) -> String {
        let part = || self.region(depth - 1);
        let bound = self.regions.borrow().clone();
        match self.dice.below(if depth == 0 { 2 } else { 14 }) {
            0 if !bound.is_empty() => bound[self.dice.below(bound.len())].clone(),
            0 | 1 => {
                let names = [
                    "ink",
                    "ink",
                    "digit",
                    "digit[1]",
                    "digit[3]",
                    "empty",
                    "board",
                    "spot",
                    "start(empty)",
                ];
                self.dice.pick(&names).to_owned()
            }
            2..=5 => {
                format!("({} {} {})", part(), self.dice.pick(&["&", "&", "|", "-", "^"]), part())
            }
            6 => format!("near({}, {})", part(), self.along()),
            7 => format!("ray({}, {}, {})", part(), part(), self.along()),
            8 => format!("flood({}, {})", part(), part()),
            9 => format!("{}({})", self.dice.pick(&["group", "first"]), part()),
            10 => format!("near({}, {}, {})", part(), self.along(), self.number(0)),
            11 => format!("digit[{}]", self.number(0)),
            12 => {
                let last = self.dice.pick(&["", " _ ink", " !empty", " !board"]);
                format!("(matches [({}) ({}){last}] along ({}))", part(), part(), self.along())
            }
            _ => format!("{{{}}}", self.quantified(|| self.condition(depth - 1))),
        }
    }

    fn number(&self, depth: usize) -> String {
        let part = || self.number(depth - 1);
        match self.dice.below(if depth == 0 { 4 } else { 10 }) {
            0 => self.dice.pick(&["0", "1", "2", "3", "n"]).to_owned(),
            1 | 2 => format!("count({})", self.region(depth.min(1))),
            3 => {
                format!("{}({})", self.dice.pick(&["value", "value", "row", "col"]), self.region(0))
            }
            4 | 5 => format!("({} {} {})", part(), self.dice.pick(&["+", "-", "*"]), part()),
            6 => format!(
                "({} {})",
                part(),
                self.dice.pick(&["% 2", "/ 2", "* -3", "* 900001", "% -3"])
            ),
            7 => format!("{}({}, {})", self.dice.pick(&["min", "max"]), part(), part()),
            _ => format!(
                "({} {})",
                self.dice.pick(&["sum", "sum", "product"]),
                self.quantified(part)
            ),
        }
    }

    fn condition(&self, depth: usize) -> String {
        let (part, region) = (|| self.condition(depth - 1), || self.region(depth.max(1)));
        match self.dice.below(if depth == 0 { 6 } else { 12 }) {
            0 => format!("{}({})", self.dice.pick(&["any", "none"]), region()),
            1 => format!("{}({})", self.dice.pick(&["distinct", "connected"]), region()),
            2 => format!("{} {} {}", region(), self.dice.pick(&["==", "!="]), region()),
            3..=5 => {
                let sign = self.dice.pick(&["==", "!=", "<", "<=", ">", ">="]);
                format!("{} {sign} {}", self.number(depth), self.number(depth))
            }
            6 => format!("(not {})", part()),
            7 | 8 => format!("({} {} {})", part(), self.dice.pick(&["and", "or"]), part()),
            9 => {
                let body = match self.dice.below(3) {
                    0 => format!("count(u & {}) >= clue(u)", region()),
                    _ => format!(
                        "runs({}) {} clue(u)",
                        self.region(1),
                        self.dice.pick(&["==", "==", "!="])
                    ),
                };
                let (quantifier, units) =
                    (self.dice.pick(&["all", "some"]), self.dice.pick(&["rows", "cols", "zones"]));
                format!(
                    "({quantifier} u in {units}: {})",
                    if self.dice.one_in(9) { "false" } else { &body }
                )
            }
            _ => format!("({} {})", self.dice.pick(&["all", "all", "some"]), self.quantified(part)),
        }
    }

    fn picture(&self, glyphs: &[&str]) -> String {
        let (gap, indent) = if self.grid == "hex" { (" ", " ") } else { ("", "") };
        let [first, second] = [(); 2].map(|()| [(); 3].map(|()| self.dice.pick(glyphs)).join(gap));
        format!("{first}\n{indent}{second}\n")
    }

    fn text(&self) -> String {
        let choose = self.dice.pick(&[
            "ink or empty in empty",
            "ink or empty in empty",
            "digit in empty",
            "ink or _ in board",
            "ink or digit[1] or empty in empty - spot\nchoose digit[2] or digit[3] in empty",
        ]);
        let rules: String =
            (0..=self.dice.below(2)).map(|_| format!("rule {}\n", self.condition(2))).collect();
        let clues = |count| {
            (0..count)
                .map(|_| self.dice.pick(&["0", "1", "2", "1 1", "?"]))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let (rows, cols) = (clues(2), clues(if self.grid == "hex" { 6 } else { 3 }));
        format!(
            "grid {}\npiece ink \"*\"\npiece digit \"1\"..\"3\"\nmark spot \":\"\nempty \".\"\ncounter n 0..3 = 2\n\
             choose {choose}\n{rules}rule all u in zones: clue(u) >= 0\n---\n;; rows {rows}\n;; cols {cols}\n{};; zones\nAAB\n{}\nA=2\n",
            self.grid,
            self.picture(&[".", ".", ".", ":", "1", "3", "*"]),
            self.dice.pick(&["BBB", "A.B", "BAA"]),
        )
    }
}

/// Every way to fill in the board.
fn fillings(puzzle: &Puzzle) -> Vec<Board> {
    let sheet = Sheet::new(puzzle, &Watch::default()).unwrap();
    let mut states = vec![sheet.state(|_, _| true)];
    for cell in sheet.open_cells() {
        let with = |state: &State, symbol: Symbol| {
            let mut state = state.clone();
            state.put(cell, symbol.piece());
            state
        };
        let options = sheet.domains[cell.index()];
        states = states.iter().flat_map(|state| options.iter().map(|of| with(state, of))).collect();
    }
    states.into_iter().map(|state| Board::new(puzzle.clone(), state)).collect()
}

/// `check` is given a puzzle, every filled board, and those that the interpreter calls solutions.
fn for_sheets(usual: u64, check: impl Fn(&Dice, &Puzzle, &[Board], &Set<Board>)) {
    let telling = seeds(usual).filter(|&seed| {
        let author = Author::new(seed);
        let witness = Witness(seed, author.text());
        let Ok(rules) = Rules::parse(&witness.1) else { return false };
        let puzzle = Puzzle::new(rules.levels().next().unwrap().unwrap()).unwrap();
        let boards = fillings(&puzzle);
        let solutions: Set<_> = boards.iter().filter(|of| of.is_goal().unwrap()).cloned().collect();
        check(&author.dice, &puzzle, &boards, &solutions);
        (1..boards.len()).contains(&solutions.len())
    });
    let (telling, cases) = (telling.count(), seeds(usual).count());
    assert!(6 * telling >= cases, "only {telling} of {cases} puzzles told boards apart");
}

fn models(dimacs: &str) -> usize {
    let (mut solver, mut count) = (BasicSolver::default(), 0);
    let literal = |solver: &mut BasicSolver, number: i32| {
        batsat::Lit::new(solver.var_of_int(number.unsigned_abs() - 1), number > 0)
    };
    for line in dimacs.lines().filter(|line| !line.starts_with(['c', 'p'])) {
        let numbers =
            line.split(' ').map(|word| word.parse().unwrap()).filter(|&number| number != 0);
        let mut clause = numbers.map(|number| literal(&mut solver, number)).collect();
        solver.add_clause_reuse(&mut clause);
    }
    let header = dimacs.lines().find_map(|line| line.strip_prefix("p cnf ")).unwrap();
    let variables: Vec<_> = (0..header.split(' ').next().unwrap().parse().unwrap())
        .map(|at| solver.var_of_int(at))
        .collect();
    while solver.solve_limited(&[]) == lbool::TRUE {
        let mut other = variables
            .iter()
            .map(|&of| batsat::Lit::new(of, solver.value_var(of) != lbool::TRUE))
            .collect();
        solver.add_clause_reuse(&mut other);
        count += 1;
    }
    count
}

#[test]
fn each_search_and_the_exported_clauses_have_just_the_interpreters_solutions() {
    for_sheets(150, |_, puzzle, _, solutions| {
        for strategy in ["auto", "backtrack"] {
            let list = Solver::new().strategy(strategy).solutions(puzzle, usize::MAX).unwrap().list;
            assert_eq!(list.len(), solutions.len(), "{strategy}");
            assert_eq!(
                &list.into_iter().map(|of| of.end).collect::<Set<_>>(),
                solutions,
                "{strategy}"
            );
        }
        assert_eq!(models(&Solver::new().dimacs(puzzle).unwrap()), solutions.len());
    });
}

#[test]
fn breaches_and_hints_are_true_of_the_solutions() {
    for_sheets(100, |dice, puzzle, boards, solutions| {
        let filled = &boards[dice.below(boards.len())];
        assert_eq!(filled.final_breaches().is_empty(), solutions.contains(filled), "{filled}");
        let mut entries = puzzle.start().entries_to(filled.state());
        entries.retain(|_| dice.one_in(2));
        let board = entries.iter().fold(puzzle.start(), |board, entry| board.play(entry).unwrap());
        let made = |solution: &Board| puzzle.start().entries_to(solution.state());
        let left: Vec<_> = solutions
            .iter()
            .map(made)
            .filter(|all| entries.iter().all(|of| all.contains(of)))
            .collect();
        assert!(left.is_empty() || board.breaches().is_empty(), "{board}");
        let hint = Solver::new().hint(&board).unwrap();
        let having = left
            .iter()
            .filter(|all| hint.played.as_ref().is_some_and(|of| all.contains(of)))
            .count();
        match hint.kind {
            HintKind::Forced => assert!(having == left.len() && having > 0, "{board}"),
            HintKind::Free => assert!((1..left.len()).contains(&having), "{board}"),
            HintKind::Mistake => assert!(left.is_empty() && !solutions.is_empty(), "{board}"),
            HintKind::Finished => assert!(solutions.contains(&board), "{board}"),
            HintKind::Unsolvable => assert!(solutions.is_empty()),
        }
    });
}

#[test]
fn an_analysis_names_spare_clues_and_conflicts_truly() {
    for_sheets(100, |_, puzzle, _, solutions| {
        let found = Solver::new().analyze(puzzle).unwrap().clues.unwrap();
        assert_eq!(found.is_unique, Some(solutions.len() == 1));
        let count_without = |clues: &[_]| {
            fillings(&puzzle.without_clues(clues).unwrap())
                .iter()
                .filter(|of| of.is_goal().unwrap())
                .count()
        };
        found.spare.into_iter().flatten().for_each(|clue| assert_eq!(count_without(&[clue]), 1));
        assert_eq!(found.conflict.is_some(), solutions.is_empty());
        if let Some(conflict) = found.conflict {
            let others: Vec<_> =
                puzzle.clues().into_iter().filter(|of| !conflict.clues.contains(of)).collect();
            assert_eq!(count_without(&others), 0);
        }
    });
}
