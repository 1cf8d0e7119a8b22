//! The usual extended encoding: each cell has exactly one digit, and each row, column and block has
//! each digit exactly once. The givens go in first, so that the solver drops what they settle.

use batsat::{BasicSolver, Lit, SolverInterface, lbool};

pub fn solve(cells: &[u8]) -> String {
    let mut solver = BasicSolver::default();
    let holds: Vec<_> = (0..729).map(|_| Lit::new(solver.new_var_default(), true)).collect();
    let mut clause = Vec::new();
    let mut add = |lits: &[Lit]| {
        clause.clear();
        clause.extend_from_slice(lits);
        solver.add_clause_reuse(&mut clause);
    };
    for (cell, given) in cells.iter().enumerate().filter(|(_, sign)| sign.is_ascii_digit()) {
        add(&[holds[9 * cell + usize::from(given - b'1')]]);
    }
    let places: [fn(usize, usize, usize) -> usize; 4] = [
        |row, col, digit| 81 * row + 9 * col + digit,
        |row, digit, col| 81 * row + 9 * col + digit,
        |col, digit, row| 81 * row + 9 * col + digit,
        |block, digit, at| 81 * (block / 3 * 3 + at / 3) + 9 * (block % 3 * 3 + at % 3) + digit,
    ];
    for place in places {
        for group in 0..81 {
            let one_of: [_; 9] = std::array::from_fn(|at| holds[place(group / 9, group % 9, at)]);
            add(&one_of);
            (0..9)
                .for_each(|at| one_of[..at].iter().for_each(|&other| add(&[!other, !one_of[at]])));
        }
    }
    assert_eq!(solver.solve_limited(&[]), lbool::TRUE);
    let digit = |options: &[Lit]| {
        (b'1'..).zip(options).find(|of| solver.value_lit(*of.1) == lbool::TRUE).map(|of| of.0)
    };
    holds.chunks(9).filter_map(digit).map(char::from).collect()
}
