
// The page of `solve` and `analyze`: one level at a time.

function verdict(report) {
  if (report.status === "unsolvable") return "Unsolvable";
  if (report.status === "stopped") return "Stopped with no solution yet";
  const score = report.value === null ? `cost ${report.cost}` : `value ${report.value}`;
  return `Solved: ${score}, ${report.optimal ? "" : "not "}proven optimal`;
}

function reportFacts(report) {
  return [
    ["Moves", report.status === "solved" && report.moves.length],
    ["Lower bound", !report.optimal && report.lower_bound > 0 && report.lower_bound],
    ["Strategy", report.strategy],
    ["Heuristic", report.heuristic !== "none" && report.heuristic],
    ["Nodes expanded", report.expanded],
    ["Time", duration(report.seconds)],
    ["Memory", report.peak_bytes > 0 && bytes(report.peak_bytes)],
  ];
}

function summary({ report }) {
  return html(
    "section",
    { class: "card stack" },
    html(
      "div",
      { class: "row" },
      html("h2", {}, levelName(report)),
      html("strong", { class: `verdict ${report.status}` }, verdict(report)),
    ),
    report.reason && quiet(`Reason: ${report.reason}`),
    facts(reportFacts(report)),
  );
}

function showLevels({ title, levels }) {
  const main = html("main", {});
  const names = levels.map(({ report }) => `${levelName(report)} (${report.status})`);
  const select = picker("Level", names, 0, show);
  const turn = (by) => () => show(select.selectedIndex + by);
  const previous = html("button", { onclick: turn(-1), title: "Key: p" }, "Previous");
  const next = html("button", { onclick: turn(1), title: "Key: n" }, "Next");
  let steps = { keys: {}, stop() {} };

  function show(index) {
    const level = levels[index];
    if (!level) return;
    steps.stop();
    steps = stepper(level);
    select.selectedIndex = index;
    [previous.disabled, next.disabled] = [index === 0, index === levels.length - 1];
    const states = [level.analysis && depthChart(level.analysis), level.graph && graphView(level.stage, level.graph)];
    main.replaceChildren(summary(level), steps.node, ...states.filter(Boolean));
  }

  document.addEventListener("keydown", (event) => {
    const action = { ...steps.keys, n: turn(1), p: turn(-1) }[event.key];
    const worksControl = event.key === " " && event.target.matches?.("button, select");
    if (!action || worksControl || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  });

  const nav = levels.length > 1 && html("nav", { class: "row controls" }, previous, select, next);
  document.body.append(html("header", {}, html("h1", {}, title), nav), main);
  show(0);
}

showLevels(data);
