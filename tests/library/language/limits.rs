//! Rules at each limit are read, and rules past it are refused.

use super::{accepted, framed, refusal};

/// Runs on a small stack, to show that the limits bound the recursion.
fn assert_limit(rules: impl Fn(usize) -> String + Send, limit: usize, far: usize, says: &str) {
    let test = move || {
        accepted(&framed(&rules(limit)));
        for size in [limit + 1, far] {
            let error = refusal(&framed(&rules(size)));
            assert!(error.cause().contains(says), "{size}: {:.300}", error.cause());
        }
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(2 << 20).spawn_scoped(scope, test).unwrap();
    });
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(line).collect()
}

#[test]
fn nesting_is_limited() {
    let around = |open: &str, n| format!("{}a{}", open.repeat(n), ")".repeat(n));
    assert_limit(|n| format!("move x: n = count({})", around("(", n)), 64, 400_000, "limit of 64");
    assert_limit(|n| format!("move x: clear {}", around("near(", n)), 64, 100_000, "limit of 64");
    let blocks = |n| {
        let headers = numbered(n, |depth| format!("{}if any(a):\n", " ".repeat(depth)));
        format!(
            "move x:\n{headers}{}clear {}",
            " ".repeat(n + 1),
            around("near((a | ", 64) + &")".repeat(64)
        )
    };
    assert_limit(blocks, 64, 1000, "limit of 64");
}

#[test]
fn depth_is_limited_with_lets_written_out() {
    let deeper = "deeper than the limit of 400";
    assert_limit(|n| format!("maximize n{}", " + n".repeat(n - 1)), 400, 200_000, deeper);
    assert_limit(
        |n| format!("move x: require {}any(a)", "not ".repeat(n - 2)),
        400,
        200_000,
        deeper,
    );
    let aliases = |n| numbered(n, |i| format!("let r{i} = near(r{})\n", i - 1));
    assert_limit(|n| format!("let r0 = a\n{}move x: clear r{n}", aliases(n)), 399, 20_000, deeper);
    let calls = |n| numbered(n, |i| format!("let f{i}(r) = f{}(r)\n", i - 1));
    let in_blocks = numbered(64, |depth| format!("{}if any(a):\n", " ".repeat(depth)));
    assert_limit(
        |n| format!("let f0(r) = r\n{}move x:\n{in_blocks}{:65}clear f{n}(a)", calls(n), ""),
        398,
        20_000,
        deeper,
    );
}

#[test]
fn lets_that_double_are_refused_before_they_explode() {
    let aliases = numbered(60, |i| format!("let r{i} = r{0} ^ r{0}\n", i - 1));
    let calls = numbered(60, |i| format!("let f{i}(r) = f{0}(f{0}(r))\n", i - 1));
    for lines in [format!("let r0 = m\n{aliases}"), format!("let f0(r) = r | r\n{calls}")] {
        assert!(refusal(&framed(&lines)).cause().contains("limit"));
    }
    let idle = numbered(60, |i| format!("let f{i}(r) = f{0}(f{0}(r))\n", i - 1));
    assert!(refusal(&framed(&format!("let f0(r) = r\n{idle}"))).cause().contains("too large"));
}

#[test]
fn the_vocabulary_is_limited() {
    assert_limit(|n| format!("mark {}", "k".repeat(n)), 1000, 500_000, "limit of 1000");
    assert_limit(|n| format!("layout words\npiece c 3..{n}"), 255, usize::MAX, "limit of 255");
    assert_limit(|n| numbered(n - 2, |i| format!("piece p{i}\n")), 255, 9999, "limit of 255");
    assert_limit(|n| numbered(n - 1, |i| format!("mark m{i}\n")), 32, 9999, "limit of 32");
    assert_limit(|n| format!("layout words\nbody c 5..{n}"), 65_536, 999_999_999, "65536 glyphs");
    assert_limit(
        |n| format!("move x cost {n}: clear a"),
        u32::MAX as usize,
        usize::MAX,
        "too large",
    );
}

#[test]
fn a_mebibyte_of_rules_is_read_and_levels_do_not_count() {
    let frame = framed("").len();
    assert_limit(|n| "#".repeat(n - frame), 1 << 20, 1 << 24, "limit of 1 MiB");
    let moves = numbered(25_000, |i| format!("move x{i}: [a empty] -> [empty a]\n"));
    let text = format!("{}---\n{}", framed(&moves), "a.\n\n".repeat(1 << 19));
    assert_eq!(accepted(&text).move_names().len(), 25_000);
    let ladder = numbered(30_000, |i| format!("  else if n == {i}: clear a\n"));
    accepted(&framed(&format!("move x:\n  if n == 0: clear b\n{ladder}")));
    accepted(&framed(&format!("move x: clear a{}", " | b".repeat(100_000))));
}
