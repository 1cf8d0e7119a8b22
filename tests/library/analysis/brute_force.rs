//! Small random levels, and their states as the reference interpreter alone finds them.

use std::collections::HashMap;

use gridrule::{Board, Move, Puzzle, Rules};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

/// Free moves that cannot loop, two rules with one effect, a rule that seldom applies, and a
/// heuristic that lacks the symmetries of the moves.
const MIXED: &str = r#"
piece ball "*"
piece wall "x"
empty "."
move step cost 2: [ball empty] -> [empty ball]
move roll cost 2: [ball empty] -> [empty ball]
move jump cost 0: [ball ball empty] -> [empty empty ball]
move merge cost 3: [ball ball ball] -> [empty ball empty]
goal count(ball) == 1
heuristic low = count(ball) - 5
heuristic skewed = row(ball) * col(ball) - 3
"#;

const HOPS: &str = r#"
piece peg "o"
empty "."
move jump chain p: [p:peg peg empty] -> [empty empty p]
minimize count(peg)
"#;

/// Rules, the rows and columns of a level, glyphs for its cells, and glyphs that it has once each.
const FAMILIES: [(&str, usize, usize, &str, &str); 10] = [
    ("gameball", 3, 3, "*..", ""),
    ("peg-solitaire", 3, 4, "ooo.", ""),
    ("peg-multijump", 3, 4, "ooo.", ""),
    ("sokoban-pushes", 3, 4, "-------#", "@$."),
    ("sokoban", 3, 3, "-", "@$."),
    ("samegame", 3, 3, "RG", ""),
    ("lights-out", 2, 3, "01", ""),
    ("ice-maze", 4, 4, "...#", "SE"),
    (MIXED, 3, 3, "**...x", ""),
    (HOPS, 3, 3, "oo.", ""),
];

/// Rules with pictures. Every other picture is its own mirror image, but for its single glyphs.
pub fn levels() -> Vec<(Rules, String)> {
    let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
    let mut below = |count: usize| rng.next_u32() as usize % count;
    let mut levels = Vec::new();
    for (rules, height, width, glyphs, singles) in FAMILIES {
        let rules = Rules::builtin(rules).or_else(|_| Rules::parse(rules)).unwrap();
        for round in 0..10 {
            let glyph = |_| glyphs.as_bytes()[below(glyphs.len())];
            let mut cells: Vec<u8> = (0..height * width).map(glyph).collect();
            for row in cells.chunks_mut(width).filter(|_| round % 2 == 0) {
                (0..width / 2).for_each(|col| row[col] = row[width - 1 - col]);
            }
            let mut free: Vec<usize> = (0..cells.len()).collect();
            singles.bytes().for_each(|glyph| cells[free.remove(below(free.len()))] = glyph);
            let rows = cells.chunks(width).map(|row| String::from_utf8_lossy(row) + "\n");
            levels.push((rules.clone(), rows.collect()));
        }
    }
    levels
}

pub fn puzzle(rules: &Rules, picture: &str) -> Puzzle {
    Puzzle::new(rules.level(picture).unwrap()).unwrap()
}

pub fn builtin(name: &str, picture: &str) -> Puzzle {
    puzzle(&Rules::builtin(name).unwrap(), picture)
}

pub fn play(puzzle: &Puzzle, moves: &[Move]) -> Board {
    moves.iter().fold(puzzle.start(), |board, played| board.play(played).unwrap())
}

pub struct Edge {
    pub name: String,
    pub cost: u64,
    pub to: usize,
}

pub struct Graph {
    pub boards: Vec<Board>,
    pub numbers: HashMap<Board, usize>,
    pub depths: Vec<usize>,
    pub edges: Vec<Vec<Edge>>,
    pub is_goal: Vec<bool>,
    pub value: Option<i64>,
}

impl Graph {
    pub fn of(puzzle: &Puzzle) -> Self {
        let (mut boards, mut depths, mut edges) = (vec![puzzle.start()], vec![0], Vec::new());
        let mut numbers = HashMap::from([(puzzle.start(), 0)]);
        while let Some(board) = boards.get(edges.len()) {
            let mut leaving = Vec::new();
            for (played, next) in board.moves().unwrap() {
                let to = *numbers.entry(next.clone()).or_insert(boards.len());
                if to == boards.len() {
                    boards.push(next);
                    depths.push(depths[edges.len()] + 1);
                }
                let cost = puzzle.cost_of(&played).unwrap();
                leaving.push(Edge { name: played.name().to_owned(), cost, to });
            }
            edges.push(leaving);
        }
        let values = boards.iter().filter_map(|board| board.value().unwrap());
        let value = if maximizes(puzzle) { values.max() } else { values.min() };
        let is_goal = |board: &Board| board.is_goal().unwrap() && board.value().unwrap() == value;
        Self {
            is_goal: boards.iter().map(is_goal).collect(),
            boards,
            numbers,
            depths,
            edges,
            value,
        }
    }

    /// By state, the cost to a goal without the move called `banned`.
    pub fn costs(&self, banned: &str) -> Vec<Option<u64>> {
        let mut costs: Vec<_> = self.is_goal.iter().map(|is_goal| is_goal.then_some(0)).collect();
        loop {
            let best = |(edges, &known): (&Vec<Edge>, &Option<u64>)| {
                let allowed = edges.iter().filter(|edge| edge.name != banned);
                allowed.filter_map(|edge| Some(costs[edge.to]? + edge.cost)).chain(known).min()
            };
            let lowered: Vec<_> = self.edges.iter().zip(&costs).map(best).collect();
            if lowered == costs {
                return costs;
            }
            costs = lowered;
        }
    }
}

pub fn maximizes(puzzle: &Puzzle) -> bool {
    puzzle.rules().source().text().contains("\nmaximize")
}
