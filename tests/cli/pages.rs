//! `--svg` and `--html`: the files, and what a real browser makes of them.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{CORNER, Folder, STUCK, levels};

const ODD_TITLE: &str =
    "</script><script>document.body.id='run'</script>]]><!-- =1+1 \x1b[2J\u{ffff}";

fn odd_rules() -> String {
    format!(
        "puzzle \"{ODD_TITLE}\"\nlayout words\npiece tile \"<script>\" \"&lt;\" \"=1+1\"\nempty \".\"\n\
         move slide: [t:tile empty] -> [empty t]\ngoal any(empty & edge(left))\n---\n\
         ;; level {ODD_TITLE}\n<script> &lt; =1+1 .\n"
    )
}

fn read(folder: &Folder, name: &str) -> String {
    std::fs::read_to_string(folder.path(name)).unwrap()
}

/// The animation of the one level of some rules, as given on the command line.
fn svg(folder: &Folder, arguments: &str) -> String {
    folder.run(&format!("solve {arguments} --svg out.svg")).exits(0);
    read(folder, "out.svg")
}

/// For each sprite that slides, the cells that it stops on, as rows and columns of a square grid.
fn journeys(svg: &str) -> Vec<Vec<(i32, i32)>> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let slides = document.descendants().filter(|node| node.has_tag_name("animateTransform"));
    let journey = |slide: roxmltree::Node<'_, '_>| {
        let cell = |units: &str| units.parse::<i32>().unwrap() / 40 + 1;
        let points = slide.attribute("values").unwrap().split(';');
        let points = points.map(|point| point.split_once(' ').unwrap());
        let mut stops: Vec<_> = points.map(|(x, y)| (cell(y), cell(x))).collect();
        stops.dedup();
        stops
    };
    let mut journeys: Vec<_> = slides.map(journey).collect();
    journeys.sort();
    journeys
}

fn journeys_in(rules: &str, level: &str) -> Vec<Vec<(i32, i32)>> {
    journeys(&svg(&Folder::new().with("level.txt", level), &format!("{rules} level.txt")))
}

#[test]
fn pieces_are_followed_through_their_moves() {
    let links = [[(1, 1), (1, 2), (1, 3), (1, 4)]];
    assert_eq!(journeys_in("rush-hour", "AAooo\nooooo"), links, "a chain");
    assert_eq!(journeys_in("peg-solitaire", "oo."), [[(1, 1), (1, 3)]], "the peg that jumps");
    assert_eq!(journeys_in("tilt", "oOx"), [[(1, 1), (1, 2)], [(1, 2), (1, 3)]], "a train");
    assert_eq!(journeys_in("samegame", "B\nR\nR\nR"), [[(1, 1), (4, 1)]], "a fall");
}

#[test]
fn looks_follow_from_the_rules_and_not_from_names() {
    let rules = |[wall, man, crate_]: [&str; 3], style: &str| {
        format!(
            "puzzle \"P\"\npiece {wall} \"#\"\npiece {man} \"@\"\npiece {crate_} \"$\"\nmark spot \".\"\n\
             move push: [{man} {crate_} empty] -> [empty {man} {crate_}]\n{style}\n\
             goal none({crate_} - spot)\n---\n#@$.#\n"
        )
    };
    let drawn = |names, style| svg(&Folder::new().with("p.rules", rules(names, style)), "p.rules");
    let plain = drawn(["wall", "man", "box"], "");
    assert_eq!(plain, drawn(["box", "wall", "man"], ""));
    assert_eq!(plain.matches("<use").count(), 3, "walls are scenery, the rest are sprites");
    assert!(!plain.contains("#123456"));
    assert!(drawn(["wall", "man", "box"], "style box \"#123456\" \"star\"").contains("#123456"));
}

#[test]
fn an_animation_is_self_contained_and_grows_slowly() {
    let corridor = format!("@{}$.\n", "-".repeat(120));
    let svg = svg(&Folder::new().with("long.xsb", corridor), "sokoban long.xsb");
    assert!(svg.contains("121 moves") && svg.len() < 20_000, "{} bytes", svg.len());
    for node in roxmltree::Document::parse(&svg).unwrap().descendants() {
        assert!(!node.has_tag_name("script"));
        assert!(node.attribute("href").is_none_or(|target| target.starts_with('#')));
        let count = |list| node.attribute(list).map(|items| items.split(';').count());
        assert_eq!(count("keyTimes"), count("values"));
        let times = node.attribute("keyTimes").into_iter().flat_map(|times| times.split(';'));
        assert!(times.map(|time| time.parse::<f64>().unwrap()).is_sorted_by(|a, b| a < b));
    }
}

#[test]
fn odd_text_leaves_an_animation_well_formed() {
    let svg = svg(&Folder::new().with("odd.rules", odd_rules()), "odd.rules");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<_> = document.descendants().filter_map(|node| node.text()).collect();
    assert!(["<script>", "&lt;", "=1+1"].iter().all(|glyph| texts.contains(glyph)), "{texts:?}");
    assert!(texts.iter().any(|text| text.ends_with("]]><!-- =1+1 ␛[2J\u{fffd}")), "{texts:?}");
}

#[test]
fn what_cannot_be_written_is_refused_before_any_work() {
    let folder = Folder::new().with("bad.xsb", "@@$.\n").with("old.html", "kept");
    for (arguments, cause) in [
        ("solve gameball --svg out.svg", "--level N"),
        ("solve tilt --level 1 --svg out --html out", "already uses"),
        ("solve tilt --html nowhere/out.html", "no folder"),
        ("solve tilt --html -", "standard output"),
        ("compare tilt --csv out --html out", "already uses"),
        ("solve sokoban bad.xsb --html old.html", "count(man) == 1"),
    ] {
        assert_eq!(folder.run(arguments).exits(2).tells(cause).stdout, "");
    }
    assert_eq!(read(&folder, "old.html"), "kept");
}

/// Keeps what goes wrong in a page, and offers the drivers below a few short words.
const PRELUDE: &str = r#"<script>
const complaints = [];
addEventListener("error", (event) => complaints.push(event.message));
addEventListener("securitypolicyviolation", (event) => complaints.push(event.blockedURI));
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent);
const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
const fire = (node, type) => node.dispatchEvent(new Event(type));
const shownSprites = (within) => all(`${within} .sprite`).filter((it) => it.style.opacity === "1");
</script>"#;

/// Opens a page in Chromium, runs the body of a function in it, and gives what that returns.
fn browse(folder: &Folder, page: &str, driver: &str) -> Value {
    let (open, close) = (r#"<script type="application/json" id="answer">"#, "</script>");
    let driver = format!(
        r#"{open}{close}<script>addEventListener("load", () => setTimeout(() => {{
        let answer;
        try {{ answer = (() => {{ {driver} }})(); }} catch (error) {{ complaints.push(error.stack); }}
        all('[id=answer]')[0].text = JSON.stringify({{ answer, complaints }}).replaceAll("<", "\\u003c");
        }})){close}</body>"#
    );
    let page =
        page.replacen("</head>", &format!("{PRELUDE}</head>"), 1).replace("</body>", &driver);
    std::fs::write(folder.path("driven.html"), page).unwrap();
    let profile = tempfile::tempdir().unwrap();
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    let output = Command::new("chromium")
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"])
        .args(["--disable-background-networking", "--disable-component-update", "--dump-dom"])
        // The page's own clock, which waits for the page however busy the machine is.
        .arg("--virtual-time-budget=1000")
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .arg(format!("file://{}", folder.path("driven.html").display()))
        .output()
        .expect("chromium is installed");
    let (dom, log) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let answer = dom.split_once(open).and_then(|(_, rest)| rest.split_once(close)).expect(&log).0;
    let mut answer: Value = serde_json::from_str(answer).expect(&log);
    assert_eq!(answer["complaints"], json!([]));
    answer["answer"].take()
}

fn browse_output(folder: &Folder, arguments: &str, driver: &str) -> Value {
    folder.run(&format!("{arguments} --html out.html"));
    browse(folder, &read(folder, "out.html"), driver)
}

#[test]
#[ignore = "needs chromium"]
fn the_board_steps_by_keys_buttons_slider_and_list() {
    let driver = r#"
        const seen = [];
        const note = () => seen.push([texts("output")[0], shownSprites(".split:first-of-type").length]);
        note();
        press("End"); note();
        press("ArrowRight"); note();
        press("ArrowLeft"); note();
        all("button.first")[0].click(); note();
        all("button.forward")[0].click(); note();
        all("input")[0].value = 3; fire(all("input")[0], "input"); note();
        all(".moves li")[0].click(); note();
        press(" ");
        return [seen, texts("button.play"), texts(".verdict")];"#;
    let folder = Folder::new().with("pegs.txt", "*\n*\n.\n*\n.\n*\n.\n");
    let seen = [(0, 4), (3, 1), (3, 1), (2, 2), (0, 4), (1, 3), (3, 1), (0, 4)];
    let seen = seen.map(|(moves, balls)| json!([format!("{moves} / 3"), balls]));
    assert_eq!(
        browse_output(&folder, "solve gameball pegs.txt --strategy bfs", driver),
        json!([seen, ["Pause"], ["Solved: cost 3, proven optimal"]])
    );
}

#[test]
#[ignore = "needs chromium"]
fn levels_without_a_solution_have_their_board_and_verdict() {
    let driver = r#"
        const look = () => [texts("h2")[0], texts(".verdict")[0], all(".board").length > 0];
        const first = look();
        press("n");
        return [first, look(), performance.getEntriesByType("resource").length];"#;
    let folder =
        Folder::new().with("two.txt", ";; level big\n.***\n****\n****\n\n;; level full\n**\n");
    assert_eq!(
        browse_output(&folder, "solve gameball two.txt --strategy bfs --max-nodes 5", driver),
        json!([
            ["Level 1: big", "Stopped with no solution yet", true],
            ["Level 2: full", "Unsolvable", true],
            0
        ])
    );
}

#[test]
#[ignore = "needs chromium"]
fn small_levels_have_their_chart_and_graph() {
    let driver = r#"
        const count = (selector) => all(`.graph ${selector}`).length;
        const preview = () => [texts(".stack.aside p").at(-1), shownSprites(".stack.aside").length];
        const [goal] = all(".graph .node.goal");
        const start = preview();
        fire(goal, "mouseenter");
        const pointed = preview();
        fire(goal, "mouseleave");
        const left = preview();
        fire(all(".graph .node.dead")[0], "click");
        fire(goal, "mouseleave");
        const counts = [".node", ".node.dead", ".node.goal", ".edge.shortest"].map(count);
        return [texts(".bar title"), counts, start, pointed, left, preview()];"#;
    // Either end peg may jump, and the goal needs the left one to stay.
    let folder = Folder::new().with("pegs.txt", "oo.oo");
    let rules = "piece peg \"o\"\nempty \".\"\nmove jump: [peg peg empty] -> [empty empty peg]\n\
                 goal count(peg) == 2 and any(peg & edge(left))\n";
    let folder = folder.with("pegs.rules", rules);
    let start = json!(["The start: on a shortest solution", 4]);
    let expected = json!([
        ["1 state after 0 moves", "2 states after 1 move", "2 states after 2 moves"],
        [5, 2, 1, 2],
        start,
        ["After 2 moves: goal", 2],
        start,
        ["After 1 move: dead end", 3],
    ]);
    for command in ["solve", "analyze"] {
        let arguments = format!("{command} pegs.rules pegs.txt");
        assert_eq!(browse_output(&folder, &arguments, driver), expected, "{command}");
    }
}

#[test]
#[ignore = "needs chromium"]
fn an_analysis_shows_its_figures_and_says_when_they_are_partial() {
    let driver = r#"
        const figure = (name) => texts("dd")[texts("dt").indexOf(name)];
        return [figure("States").startsWith("at least"), figure("Cheapest solutions"), texts("h3")];"#;
    let headings =
        ["Moves", "Nearest dead end", "Hardest start: cost 15", "States by depth", "State graph"];
    let whole = browse_output(&Folder::new(), "analyze toads-and-frogs --level 1", driver);
    assert_eq!(whole, json!([false, "2", headings]));
    let partial =
        browse_output(&Folder::new(), "analyze toads-and-frogs --level 1 --max-nodes 10", driver);
    assert_eq!(partial, json!([true, "unknown", ["States by depth"]]));
}

#[test]
#[ignore = "needs chromium"]
fn odd_text_stays_text_on_every_page() {
    let driver = r#"return [document.body.id, texts("h1")[0], texts(".board text").slice(0, 3)];"#;
    let folder = Folder::new().with("odd.rules", odd_rules());
    let title = ODD_TITLE.replace('\x1b', "␛");
    let glyphs = ["<script>", "&lt;", "=1+1"];
    for arguments in ["solve odd.rules", "analyze odd.rules"] {
        assert_eq!(browse_output(&folder, arguments, driver), json!(["", title, glyphs]));
    }
    let compared = browse_output(&folder, "compare odd.rules --strategies bfs,dfs", driver);
    assert_eq!(compared, json!(["", format!("{title}: strategies compared"), []]));
}

#[test]
#[ignore = "needs chromium"]
fn a_comparison_has_its_tables_and_a_pair_to_choose() {
    let driver = r#"
        const before = all(".scatter .point").length;
        const [up] = all(".pair select");
        up.selectedIndex = 2; fire(up, "change");
        return [
            texts(".summary td:nth-child(-n+2)"), all(".trials tbody tr").length,
            all(".chart .curve").length, before, all(".scatter .point").length,
            texts(".scatter text").includes("nodes of safety"),
            texts(".trials td").some((text) => text.startsWith("does not apply")),
        ];"#;
    let folder = Folder::new().with("two.txt", levels(&[CORNER, STUCK]));
    assert_eq!(
        browse_output(&folder, "compare gameball two.txt --strategies bfs,dijkstra,safety", driver),
        json!([["bfs", "1", "dijkstra", "1", "safety", "0"], 6, 3, 2, 0, true, true])
    );
}

#[test]
#[ignore = "needs chromium"]
fn an_animation_plays_and_loops() {
    let folder = Folder::new().with("level.txt", "oo.");
    let page = format!("<head></head><body>{}</body>", svg(&folder, "peg-solitaire level.txt"));
    let driver = r#"
        const [picture] = all("svg");
        const loop = all("animateTransform")[0].getSimpleDuration();
        picture.pauseAnimations();
        return [0.1, loop - 0.1, loop + 0.1].map((seconds) => {
            picture.setCurrentTime(seconds);
            const shown = all("use").filter((peg) => getComputedStyle(peg).opacity === "1");
            return shown.map((peg) => peg.transform.animVal[0].matrix.e).sort();
        });"#;
    assert_eq!(browse(&folder, &page, driver), json!([[0, 40], [80], [0, 40]]));
}
