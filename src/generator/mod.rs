//! Making levels for any rules, with one level as a template.
//!
//! A [`Generation`] gives each level its own limits and a search: through the arrangements of the
//! template's pieces where there are [`moves`], and through its layouts and clues for a [`pencil`] puzzle. What a
//! search finds is written out, read back and proven before anyone sees it.

mod generation;
mod habits;
mod likeness;
mod moves;
mod mutation;
mod pencil;
mod template;

pub use generation::{Generation, GenerationProgress};

use crate::engine::Puzzle;
use crate::error::Error;
use crate::level::Level;
use crate::search::{Cost, Limits, Meter};
use likeness::Known;

/// Makes levels like a template: its outline and outer wall stay, and so do the numbers of its
/// pieces, bodies and marks, while their places change. It seeks the highest proven optimal cost.
/// With an objective, the best value takes the place of the cost. For a pencil puzzle it makes
/// boards with one solution and no spare clue.
///
/// ```
/// use gridrule::search::Limits;
/// use gridrule::{Generator, Puzzle, Rules};
///
/// let template = Puzzle::new(Rules::builtin("ice-maze")?.level("S..#.\n.....\n#...E\n..#..")?)?;
/// let generator = Generator::new(&template).count(2).max_cost(6).limits(Limits::new().max_nodes(200_000));
/// for level in generator.start()? {
///     assert!(level?.to_text()?.contains(";; expect cost 6"));
/// }
/// # Ok::<(), gridrule::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a generator does nothing until it is started"]
pub struct Generator {
    template: Puzzle,
    count: usize,
    seed: u64,
    limits: Limits,
    wishes: Wishes,
    freedom: Freedom,
}

/// What is asked of each level.
#[derive(Clone, Debug, Default)]
struct Wishes {
    least: Option<Cost>,
    most: Option<Cost>,
    needs: Vec<String>,
    is_unique: bool,
    has_no_spare_piece: bool,
}

/// How levels may differ from the template.
#[derive(Clone, Debug, Default)]
struct Freedom {
    varies_walls: bool,
    varies_counts: bool,
    kept: Vec<String>,
}

type Random = rand::rngs::Xoshiro256PlusPlus;

/// The search for one level.
trait Maker: Send {
    /// Tries one candidate, when a part `done` of the level's limits is spent. `false` if there is
    /// nothing more to gain. No level that is `known` will do.
    fn step(&mut self, done: f64, known: &Known, meter: &mut Meter) -> Result<bool, Error>;

    /// The best level so far that is all that was asked, with a measure of how good it is.
    fn best(&self) -> Option<(i64, &Puzzle)>;

    /// Why there is none.
    fn miss(&self) -> String;
}

/// What setting a level up counts as, in nodes.
fn preparation(puzzle: &Puzzle) -> u64 {
    puzzle.setting().grid.cells().len() as u64
}

/// A level as a file would give it, unless it would come back changed or with a warning of its own.
fn read_back(level: &Level) -> Option<Puzzle> {
    let read = level.rules.level(&level.to_text().ok()?).ok()?;
    Puzzle::new(Some(read).filter(|read| read.warnings.is_empty())?).ok()
}

impl Generator {
    /// One level from the seed 0, in ten seconds.
    pub fn new(template: &Puzzle) -> Self {
        let (limits, wishes, freedom) = <_>::default();
        Self { template: template.clone(), count: 1, seed: 0, limits, wishes, freedom }
    }

    /// How many levels to make. None is the template or another of them, even turned or mirrored,
    /// shifted round a torus, or after some moves of no cost.
    pub fn count(mut self, count: usize) -> Self {
        self.count = count;
        self
    }

    /// Sets the seed. Under a limit on nodes and none on time, one seed always gives the same levels.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets the limits, which apply to each level afresh. With none on time or nodes, a level gets
    /// ten seconds. A cancellation or a deadline ends all the work, and the best level so far is kept.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Gives no level that costs less.
    pub fn min_cost(mut self, cost: Cost) -> Self {
        self.wishes.least = Some(cost);
        self
    }

    /// Gives no level that costs more. One that costs just this ends its search.
    pub fn max_cost(mut self, cost: Cost) -> Self {
        self.wishes.most = Some(cost);
        self
    }

    /// Asks that there be no solution without a move. Each call adds one.
    pub fn needs(mut self, name: &str) -> Self {
        self.wishes.needs.push(name.to_owned());
        self
    }

    /// Asks for just one cheapest solution. Those that differ only in free moves count as one.
    pub fn unique(mut self, is_unique: bool) -> Self {
        self.wishes.is_unique = is_unique;
        self
    }

    /// Asks that taking off any piece change the optimum, but for the outer wall and what is
    /// [kept](Generator::keep).
    pub fn no_spare_pieces(mut self, has_none: bool) -> Self {
        self.wishes.has_no_spare_piece = has_none;
        self
    }

    /// Lets the number of inner walls vary: of fences, of what the outer wall is made of, and of
    /// pieces that no move changes.
    pub fn vary_walls(mut self, varies: bool) -> Self {
        self.freedom.varies_walls = varies;
        self
    }

    /// Lets the numbers of other pieces, bodies and marks vary, from one to twice the template's.
    /// What it has just once stays single, and what it has equally often stays so.
    /// Pieces and marks that face also turn.
    pub fn vary_counts(mut self, varies: bool) -> Self {
        self.freedom.varies_counts = varies;
        self
    }

    /// Leaves the pieces or marks of a name where the template has them. `fences` and `zones` leave
    /// those, and `clues` takes none away from a margin or a zone. Each call adds a name.
    pub fn keep(mut self, name: &str) -> Self {
        self.freedom.kept.push(name.to_owned());
        self
    }

    /// Sets out to make the levels. No level is sought yet.
    ///
    /// # Errors
    /// If a name is unknown, the wishes contradict each other, or the template has nothing to change.
    pub fn start(&self) -> Result<Generation, Error> {
        if let Wishes { least: Some(least), most: Some(most), .. } = self.wishes
            && least > most
        {
            return Err(Error::NotApplicable(format!(
                "no cost is at least {least} and at most {most}"
            )));
        }
        for name in &self.wishes.needs {
            self.template.setting().rule_named(name)?;
        }
        Generation::new(self)
    }
}
