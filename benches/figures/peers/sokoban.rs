//! Sokoban in 128 bits: one for each floor cell's box, and the man's cell in the top eight.

use pathfinding::prelude::bfs;

const MAN_SHIFT: u32 = 120;
const BOXES: u128 = (1 << MAN_SHIFT) - 1;

pub struct Level {
    /// By floor cell and direction, the next floor cell.
    steps: Vec<[Option<u8>; 4]>,
    start: u128,
    goals: u128,
}

impl Level {
    /// `None` if the floor is too large for the state.
    pub fn read(picture: &str) -> Option<Self> {
        let rows: Vec<&[u8]> = picture.lines().map(str::as_bytes).collect();
        let glyph = |(row, col): (usize, usize)| {
            rows.get(row).and_then(|row| row.get(col)).copied().unwrap_or(b'#')
        };
        let man = rows
            .iter()
            .enumerate()
            .find_map(|(row, text)| Some((row, text.iter().position(|c| b"@+".contains(c))?)))?;
        let (mut floor, mut steps) = (vec![man], Vec::new());
        while let Some(&(row, col)) = floor.get(steps.len()) {
            let around = [
                (row.wrapping_sub(1), col),
                (row + 1, col),
                (row, col.wrapping_sub(1)),
                (row, col + 1),
            ];
            steps.push(around.map(|to| {
                if glyph(to) != b'#' && !floor.contains(&to) {
                    floor.push(to);
                }
                floor.iter().position(|&known| known == to).map(|at| at as u8)
            }));
        }
        let holding = |glyphs: &[u8]| {
            floor
                .iter()
                .enumerate()
                .filter(|(_, at)| glyphs.contains(&glyph(**at)))
                .map(|(at, _)| 1 << at)
                .sum()
        };
        (floor.len() <= MAN_SHIFT as usize).then(|| Self {
            steps,
            start: holding(b"$*"),
            goals: holding(b".*+"),
        })
    }

    /// The fewest moves.
    pub fn solve(&self) -> usize {
        let successors = |&state: &u128| {
            let (man, boxes) = ((state >> MAN_SHIFT) as usize, state & BOXES);
            (0..4).filter_map(move |way| {
                let to = self.steps[man][way]?;
                let walked = boxes | u128::from(to) << MAN_SHIFT;
                if boxes >> to & 1 == 0 {
                    return Some(walked);
                }
                let beyond =
                    self.steps[usize::from(to)][way].filter(|&beyond| boxes >> beyond & 1 == 0)?;
                Some(walked ^ 1 << to ^ 1 << beyond)
            })
        };
        bfs(&self.start, successors, |&state| state & BOXES & !self.goals == 0).unwrap().len() - 1
    }
}
