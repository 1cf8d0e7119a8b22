//! Random uses of families, values, quantifiers, tags, and the steps that keep and name things.

use super::Author;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Region,
    Direction,
    Number,
}

const STOCK_MOVES: &[&str] = &[
    ": [x:tile y:tile] -> [empty tile[value(x) + value(y)]]",
    ": [x:(hero | tile) y:(tile | empty)] -> [y x] where value(x) >= value(y)",
    ": pick d in sides\n  [hero empty] -> [empty hero] along d\n  each [x:a empty] -> [empty x] along opposite(d)",
    ": [hero k:tile] -> [empty hero]\n  held[value(k)] += 1",
    ": [hero p:(empty & pad)] -> [empty _]\n  [(empty & (pad[value(p, pad)] - p))] -> [hero]",
    ": pick d in sides\n  let to = near(hero, d, 1 + value(hero, pad)) & empty\n  require any(to)\n  clear hero\n  fill to with hero",
    ": pick d in sides\n  nudge(hero | (near(hero, d) & a), d)",
    ": [x:(a | b) empty] -> [empty x]\n  for k in kinds(a | b): clear k & near(k)",
];

const RIGID_MOVES: &[&str] = &[
    ": pick g in groups(car | a), d in sides, e in sides\n  [c:g]\n  turn g about c from d to e",
    ": pick d in sides, e in sides\n  turn near(hero) - (wall | car) about hero from d to e",
    ": pick g in groups(car), p in rotations(g, empty | g)\n  place g on p",
    ": pick d in sides\n  place hero on near(hero, d, 2)",
    ": pick g in groups(car | a), p in placements(g, empty)\n  place g on p",
    ": pick p in translations(a | hero, board - wall)\n  place a | hero on p",
    ": pick p in placements(first(a) | hero, board)\n  place first(a) | hero on p",
    ": [c:(a | hero)]\n  turn board - (wall | car | edge(left)) about c from left to right",
];

impl Author<'_> {
    /// What these constructs need. `hot` is a tag in half the samples, and a plain mark in the rest.
    pub fn declarations(&self) -> String {
        let darts = match self.grid {
            _ if self.is_symmetric => r#""^" ">""#,
            "hex" => r#""^" ">" "v" "<" "/" "%" facing"#,
            _ => r#""^" ">" "v" "<" facing"#,
        };
        let hot = self.dice.pick(&["tag", "mark"]);
        format!(
            "piece dart {darts}\nmarks pad \"p\" \"q\"\nmark wire[left | right]\n{hot} hot\n\
             legend \"H\" = a & hot\ncounter held[1..2] 0..1\n\
             step nudge(r, d): shift r along d\n\
             step put(r, p):\n  let free = r - wall\n  fill free with p\n"
        )
    }

    pub(super) fn stock_move(&self) -> String {
        let is_rigid = self.is_flat() && self.dice.one_in(2);
        // Which way `place` lays several pieces on a shape that fits twice depends on the compass.
        let rigid = &RIGID_MOVES[..if self.is_symmetric { 4 } else { RIGID_MOVES.len() }];
        self.dice.pick(if is_rigid { rigid } else { STOCK_MOVES }).to_owned()
    }

    /// Whether the grid allows `turn` and `place`.
    fn is_flat(&self) -> bool {
        matches!(self.grid, "square" | "hex")
    }

    fn carrying(&self) -> String {
        let moved = self.dice.pick(&[&*self.subject(), &self.region(1), "hero", "car"]).to_owned();
        if !self.is_symmetric && self.dice.one_in(2) {
            return format!("place {moved} on {}", self.region(2));
        }
        let [from, to] = [(); 2].map(|()| format!("(sides & {})", self.direction()));
        let is_single = |ends: &str| !ends.contains("sides)") && !ends.contains('^');
        match is_single(&from) && is_single(&to) {
            true => format!("turn {moved} about {} from {from} to {to}", self.subject()),
            false => format!("clear {moved}"),
        }
    }

    fn local(&self, wanted: Type) -> Option<String> {
        let locals = self.locals.borrow();
        let fitting: Vec<&str> =
            locals.iter().filter(|of| of.0 == wanted).map(|of| &*of.1).collect();
        (!fitting.is_empty()).then(|| self.dice.pick(&fitting).to_owned())
    }

    /// `NAME in PARTS`, whose binding is left in scope.
    fn binder(&self, of_regions_only: bool) -> String {
        let (sort, parts) = match self.dice.below(if of_regions_only { 3 } else { 5 }) {
            part @ 0..=2 => {
                let parts = ["cells", "groups", "kinds"][part];
                (Type::Region, format!("{parts}({})", self.region(self.dice.below(2))))
            }
            3 => (
                Type::Direction,
                if self.dice.one_in(2) { "sides".to_owned() } else { self.direction() },
            ),
            _ => (Type::Number, "0..2".to_owned()),
        };
        let name = self.name();
        self.locals.borrow_mut().push((sort, name.clone()));
        format!("{name} in {parts}")
    }

    fn quantified(&self, of_regions_only: bool, body: impl Fn() -> String) -> String {
        let text = format!("{}: {}", self.binder(of_regions_only), body());
        self.locals.borrow_mut().pop();
        text
    }

    /// Most often a binding, since those are read in ways of their own.
    fn subject(&self) -> String {
        match self.dice.below(3) {
            0 if let Some(name) = self.local(Type::Region) => name,
            0 | 1 if !self.cells.is_empty() => {
                self.cells[self.dice.below(self.cells.len())].clone()
            }
            _ => self.region(0),
        }
    }

    /// A number that cannot fault.
    fn index(&self) -> String {
        match self.dice.below(6) {
            0 | 1 if let Some(name) = self.local(Type::Number) => name,
            0 => "n".to_owned(),
            1 => format!("count({})", self.region(0)),
            2 => format!("value({}, pad)", self.subject()),
            3 => format!("value({}) + 1", self.subject()),
            _ => format!("value({})", self.subject()),
        }
    }

    pub(super) fn computed_direction(&self) -> String {
        let turns = ["opposite", "clockwise", "anticlockwise"];
        match self.dice.below(6) {
            0..=2 if let Some(name) = self.local(Type::Direction) => name,
            0 | 1 if !self.is_symmetric => {
                format!("facing({})", self.dice.pick(&["dart", &self.subject()]))
            }
            2 => format!("(sides {} {})", self.dice.pick(&["-", "&", "^"]), self.direction()),
            _ => format!(
                "{}({})",
                self.dice.pick(&turns[..if self.is_symmetric { 1 } else { 3 }]),
                self.direction()
            ),
        }
    }

    pub(super) fn named_region(&self) -> String {
        let named = || {
            self.dice
                .pick(&["hot", "dart", "pad", "pad[2]", "tile[1]", "wire", "nothing"])
                .to_owned()
        };
        self.local(Type::Region).filter(|_| !self.dice.one_in(4)).unwrap_or_else(named)
    }

    pub(super) fn computed_region(&self, depth: usize) -> String {
        let part = || self.region(depth);
        match self.dice.below(8) {
            0 if !self.is_symmetric => format!("first({})", part()),
            1 if !self.is_symmetric => {
                format!("{}[{}]", self.dice.pick(&["dart", "wire"]), self.computed_direction())
            }
            0..=2 => format!("{}[{}]", self.dice.pick(&["tile", "pad"]), self.index()),
            3 | 4 => format!("near({}, {}, {})", part(), self.along(), self.index()),
            5 => {
                let last = self.dice.pick(&["", " _ a", " !empty", " !board"]);
                format!("(matches [({}) ({}){last}] along {})", part(), part(), self.along())
            }
            6 => format!("(union {})", self.quantified(false, || self.region(1))),
            _ => format!("{{{}}}", self.quantified(true, || format!("{} > 0", self.index()))),
        }
    }

    pub(super) fn computed_number(&self, depth: usize) -> String {
        let part = || self.number(depth - 1);
        match self.dice.below(if depth == 0 { 3 } else { 7 }) {
            0 | 1 => format!("({})", self.index()),
            2 => format!("held[{}]", self.index()),
            3 => {
                let word = self.dice.pick(&["sum", "sum", "product"]);
                format!("({word} {})", self.quantified(false, || self.index()))
            }
            4 => format!("{}({}, {})", self.dice.pick(&["min", "max"]), part(), part()),
            _ => {
                let divisor = if self.dice.one_in(4) {
                    part()
                } else {
                    self.dice.pick(&["2", "-2", "3"]).to_owned()
                };
                format!("({} {} {divisor})", part(), self.dice.pick(&["/", "%"]))
            }
        }
    }

    pub(super) fn computed_condition(&self, depth: usize) -> String {
        match self.dice.pick(&["all", "some", "==", "!="]) {
            sign @ ("==" | "!=") => format!("{} {sign} {}", self.direction(), self.direction()),
            quantifier => {
                format!("({quantifier} {})", self.quantified(false, || self.condition(depth)))
            }
        }
    }

    /// A member of a family to write, given the bindings that can be read.
    pub(super) fn member(&self, bound: &[String]) -> String {
        match self.dice.below(4) {
            0 if !self.is_symmetric => {
                format!("dart[{}]", self.dice.pick(&["left", &self.computed_direction()]))
            }
            0..=2 if !bound.is_empty() => {
                let name = &bound[self.dice.below(bound.len())];
                match self.dice.below(3) {
                    0 => format!("tile[value({name}) + 1]"),
                    1 => format!("{name}:tile[value({name}) + 1]"),
                    _ => format!("{name}:b"),
                }
            }
            _ => format!("tile[{}]", self.index()),
        }
    }

    pub(super) fn guard(&mut self, bound: &[String]) -> String {
        let known = self.cells.len();
        self.cells.extend_from_slice(bound);
        let condition = match bound {
            [x, y, ..] if self.dice.one_in(2) => format!("value({x}) <= value({y})"),
            _ => self.condition(1),
        };
        self.cells.truncate(known);
        format!(" where {condition}")
    }

    pub(super) fn picked_number(&self, name: String) -> String {
        self.locals.borrow_mut().push((Type::Number, name.clone()));
        format!("pick {name} in 0..2")
    }

    pub(super) fn computed_effect(&mut self, indent: &str, depth: usize) -> String {
        let (inner, sign) = (format!("{indent}  "), self.dice.pick(&["=", "|=", "^=", "-=", "&="]));
        let step = match self.dice.below(if indent.len() < 6 { 12 } else { 8 }) {
            _ if self.is_flat() && self.dice.one_in(6) => self.carrying(),
            0 => format!("hot {sign} {}", self.region(depth)),
            1 if !self.is_symmetric => {
                format!("wire[{}] {sign} {}", self.computed_direction(), self.region(1))
            }
            1 | 2 => format!("pad[{}] {sign} {}", self.index(), self.region(1)),
            3 => format!("held[{}] {} 1", self.index(), self.dice.pick(&["=", "+=", "-="])),
            4 => format!("put({}, {})", self.region(1), self.dice.pick(&["a", "empty", "tile[2]"])),
            5 if !self.is_symmetric => format!("each {} front first", self.pattern(depth).0),
            5 | 6 => format!("pad {} {}", self.dice.pick(&["-=", "&="]), self.region(1)),
            7 => format!("fill {} with {}", self.region(1), self.member(&self.cells)),
            8 => format!("repeat or fail:\n{}", self.effect(&inner, depth)),
            9 if !self.is_symmetric => {
                let step = format!("for {}:\n{}", self.binder(false), self.effect(&inner, depth));
                self.locals.borrow_mut().pop();
                step
            }
            _ => {
                let (sort, value) = match self.dice.below(4) {
                    0 => (Type::Number, format!("min(max({}, 0), 9)", self.number(1))),
                    1 => (Type::Direction, self.direction()),
                    _ => (Type::Region, self.region(depth)),
                };
                let name = self.name();
                self.locals.borrow_mut().push((sort, name.clone()));
                let uses = [(); 2].map(|()| self.effect(&inner, depth)).join("\n");
                self.locals.borrow_mut().pop();
                format!("repeat 1:\n{inner}let {name} = {value}\n{uses}")
            }
        };
        format!("{indent}{step}")
    }

    pub(super) fn with_shape_or_loss(&self, goal: String) -> String {
        match self.dice.below(6) {
            0 if !self.is_symmetric => {
                self.dice.pick(&["formed", "formed", &format!("formed and ({goal})")]).to_owned()
            }
            1 => format!("{goal}\nlose {}", self.condition(1)),
            _ => goal,
        }
    }
}
