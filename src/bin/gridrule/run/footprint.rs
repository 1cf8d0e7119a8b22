//! The memory of results that wait to be shown.

use gridrule::search::Census;
use gridrule::{Analysis, Board, Check, Choice, Explanation, Move, PagePart, Phrase, Puzzle};
use gridrule::{Report, Revision, Solutions};

/// What the allocator and a collection's own fields add to its contents, generously.
const PER_ALLOCATION: usize = 64;

/// About how much memory something holds, counting only the parts that can be large.
pub trait Footprint {
    fn bytes(&self) -> usize;
}

impl<T: Footprint> Footprint for Vec<T> {
    fn bytes(&self) -> usize {
        self.iter().map(T::bytes).sum()
    }
}

impl<T: Footprint> Footprint for Option<T> {
    fn bytes(&self) -> usize {
        self.as_ref().map_or(0, T::bytes)
    }
}

impl<A: Footprint, B: Footprint> Footprint for (A, B) {
    fn bytes(&self) -> usize {
        self.0.bytes() + self.1.bytes()
    }
}

impl Footprint for Puzzle {
    fn bytes(&self) -> usize {
        /// Its neighbours, and its tile in the level, in the start and in a goal picture.
        const PER_CELL: usize = 96;
        self.height() * self.width() * PER_CELL
    }
}

impl Footprint for Board {
    fn bytes(&self) -> usize {
        const PER_CELL: usize = 12;
        self.puzzle().height() * self.puzzle().width() * PER_CELL + 4 * PER_ALLOCATION
    }
}

impl Footprint for Move {
    fn bytes(&self) -> usize {
        let link = |link: &[Choice]| size_of_val(link) + PER_ALLOCATION;
        2 * PER_ALLOCATION + self.links().map(link).sum::<usize>()
    }
}

impl Footprint for Phrase {
    fn bytes(&self) -> usize {
        self.text.len() + PER_ALLOCATION
    }
}

impl Footprint for String {
    fn bytes(&self) -> usize {
        self.capacity()
    }
}

impl Footprint for Report {
    fn bytes(&self) -> usize {
        self.moves.bytes() + self.end.bytes()
    }
}

impl Footprint for Solutions {
    fn bytes(&self) -> usize {
        self.report.bytes()
            + self
                .list
                .iter()
                .map(|listed| listed.moves.bytes() + listed.end.bytes())
                .sum::<usize>()
    }
}

impl Footprint for Check {
    fn bytes(&self) -> usize {
        self.report.bytes()
    }
}

impl Footprint for Revision {
    fn bytes(&self) -> usize {
        self.checks.bytes()
    }
}

impl Footprint for Census {
    fn bytes(&self) -> usize {
        size_of_val(&self.layers[..])
    }
}

impl Footprint for Explanation {
    fn bytes(&self) -> usize {
        self.findings.iter().map(|finding| finding.text.len() + PER_ALLOCATION).sum()
    }
}

/// Without its graph, which is dropped once it is drawn.
impl Footprint for Analysis {
    fn bytes(&self) -> usize {
        let positions = self.nearest_dead_end.iter().chain(&self.hardest_start);
        let positions = positions.chain(self.diagnosis.iter().flat_map(|why| &why.nearest));
        let mends: usize =
            self.diagnosis.iter().flat_map(|why| &why.mends).map(|mend| mend.puzzle.bytes()).sum();
        let routes: usize = positions.map(|position| position.moves.bytes()).sum();
        let pieces = self.pieces.as_ref().map_or(0, |pieces| pieces.len() * 2 * PER_ALLOCATION);
        self.solution.bytes() + routes + pieces + mends + size_of_val(&self.layers[..])
    }
}

impl Footprint for PagePart {
    fn bytes(&self) -> usize {
        self.html.capacity()
    }
}
