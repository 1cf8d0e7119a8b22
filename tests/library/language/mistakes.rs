//! Mistakes with families, quantifiers, tags, named steps, `turn` and `place`.

use super::{assert_refused, refusal};

#[test]
fn in_declarations() {
    assert_refused(&[
        ("piece c \"^\" \">\" facing", "facing", "clockwise from `up`"),
        ("marks pad", "pad", "a glyph for each member"),
        ("mark w[1..3] \"x\" \"y\"", "\"x\" \"y\"", "family of 3, but has 2 glyphs"),
        ("mark w[1..40]", "w", "limit of 32 marks"),
        ("mark w[3..1]", "3..1", "runs backwards"),
        ("tag t \"t\"", "\"t\"", "`legend`"),
        ("tag t\nlegend \"T\" = t", "\"T\"", "no piece to carry it"),
        ("counter c[1..3] = 1, 2", "1, 2", "one for each"),
        ("counter c[a]", "a", "a range such as `1..4`"),
        ("piece c 1..3\nlegend \"x\" \"y\" = c & m", "c", "such as `c[1]`"),
        ("marks p 1..2\nlegend \"x\" = p[1] & p[2]", "p[2]", "at most one"),
        ("piece c 1..2\nlet v = value(a)\npiece d 3..4", "d", "declare it above line 7"),
        ("piece c 1..2\nstyle c[n] \"red\"", "n", "whole family"),
        ("levels stacked", "stacked", "`layout words`"),
    ]);
}

#[test]
fn in_expressions() {
    assert_refused(&[
        ("move x: clear a[1]", "a", "only a family takes an index"),
        ("piece c 1..3\nmove x: clear c[4]", "4", "from `c[1]` to `c[3]`"),
        ("piece c 1..3\nmove x: clear c(1)", "c", "`c[N]`"),
        ("piece c 1..3\nmove x: clear c[up]", "up", "expected a number"),
        ("piece c 1..3\nmove x: clear c[3 / n]", "3 / n", "`n / max(m, 1)`"),
        ("counter c[1..2]\nmove x: n = c", "c", "needs an index"),
        ("move x: n = value(a)", "value(a)", "`value(R, FAMILY)`"),
        ("piece c 1..3\nmove x: shift a along facing(a, c)", "c", "`facing`"),
        ("marks p 1..2\nmove x: n = value(a, p & m)", "p & m", "expected a family"),
        ("move x: clear {d in sides: any(a)}", "d", "braces make a region"),
        ("move x: clear matches [c:a b]", "c:a", "cannot hold a binding"),
        ("move x: pick k in 1..n", "n", "written in digits"),
        ("move x: pick k in n..9", "n", "written in digits"),
        ("move x: require all k in n..9: k > 1", "n", "written in digits"),
        ("move x: clear matches[a]", "matches", "with a space"),
        ("move x: require up < down", "<", "`==` and `!=`"),
        ("move x: m = none", "none", "`nothing`"),
        ("move x: clear (a |", "", "inside brackets"),
    ]);
}

#[test]
fn in_steps() {
    assert_refused(&[
        ("piece c 1..3\nmove x: fill a with c", "c", "`c[1]`"),
        ("marks p 1..2\nmove x: p |= a", "p", "needs an index"),
        ("counter c[1..2]\nmove x: c [1] = 1", "[", "no space before an index"),
        ("move x: [a] -> [b] front first", "front first", "orders the matches of an `each`"),
        ("move x: [a] -> [b] where n > 0 along up", "along", "the order is"),
        ("move x: let r = a\n  r = b", "r", "a `let` keeps its value"),
        ("move x: [c:!empty] -> [b]", "c:!", "`c:(board - R)`"),
        ("move x: let f(r) = r", "(", "left margin"),
        ("move x:\n  for d in sides: [a] -> [b]", "[a] -> [b]", "`each`"),
        ("move x:\n  for d in sides: clear a\n  shift a along d", "d", "unknown name"),
        ("step drop: clear a\nmove x: dorp", "dorp", "`drop`?"),
        ("step drop: drop", "drop", "cannot use itself"),
        ("step drop(r): clear r\nmove x: drop", "drop", "`drop(r)`"),
        ("step drop(r): clear r\nmove x: drop(1)", "drop(1)", "expected a region"),
        ("step fill: clear a", "fill", "already starts a step"),
        ("move x: turn a about b", "", "from DIRECTION to DIRECTION"),
        ("move x: turn a about b from up to sides", "sides", "one direction"),
        ("move x: place a in b", "in", "place REGION on REGION"),
        ("move x: pick p in placements(a)", "placements", "`placements(SHAPE, ROOM)`"),
        ("move x: pick p in placments(a, b)", "placments", "`placements`?"),
        ("move x:\n  for p in rotations(a, b): clear p", "a", "`start(SHAPE)`"),
        ("grid torus\nmove x: place a on b", "place a on b", "on a torus"),
    ]);
}

#[test]
fn steps_that_double_each_other_meet_the_limit() {
    let doubled = (1..60).map(|n| format!("step s{n}: s{0}\n  s{0}\n", n - 1));
    let text = format!("piece a\nstep s0: clear a\n{}goal any(a)", doubled.collect::<String>());
    assert!(refusal(&text).to_string().contains("too large"));
}

#[test]
fn a_level_that_is_too_large_for_its_quantifiers_is_refused() {
    let goal = "goal all x in cells(a): all y in cells(a): some z in cells(a): x != y | z";
    let rules = super::accepted(&format!("piece a \"a\"\n{goal}"));
    let level = rules.level(&format!("{}\n", "a".repeat(40)).repeat(40)).unwrap();
    assert!(gridrule::Puzzle::new(level).unwrap_err().to_string().contains("too large"));
}

#[test]
fn a_level_check_that_could_never_finish_is_refused() {
    let nested: String =
        ["i", "j", "k", "l"].map(|name| format!("all {name} in 1..1000: ")).concat();
    let rules = super::accepted(&format!(
        "piece a \"a\"\nlevels require {nested}i + j + k + l > 0\ngoal any(a)"
    ));
    assert!(
        gridrule::Puzzle::new(rules.level("a").unwrap())
            .unwrap_err()
            .to_string()
            .contains("too large")
    );
}
