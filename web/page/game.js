// A saved game: its levels one after another, with no editor and no solver.

import { html } from "../../src/render/html/assets/dom.js";
import { Engine } from "./engine.js";
import { levelMenu } from "./levels.js";
import { playPanel } from "./play.js";
import { fingerprint, recall, remember } from "./storage.js";
import { forwardKeys, statusLine } from "./widgets.js";

/** @type {{ text: string }} */
const { text } = JSON.parse(document.getElementById("game")?.textContent ?? "");
const key = `game:${fingerprint(text)}`;
/** @type {{ level: number, games: Games, won: number[] }} */
const progress = { level: 0, games: {}, won: [], ...recall(key) };
/** @type {NonNullable<Outline["levels"]>} */
let levels = [];

const [menu, status] = [levelMenu(turnTo), statusLine("notice")];
const panel = playPanel({
  onmove({ moves, won }) {
    progress.games[progress.level] = moves;
    if (won && !progress.won.includes(progress.level)) progress.won.push(progress.level);
    update();
  },
  next: () => (progress.level + 1 < levels.length ? () => (turnTo(progress.level + 1), panel.focus()) : undefined),
});

function update() {
  remember(key, progress);
  menu.show(levels, progress.level, progress.won);
  status.say(progress.won.length === levels.length ? "You have solved every level." : "", "solved");
}

/** @param {number} level */
function turnTo(level) {
  progress.level = level;
  update();
  panel.show({ text, level, moves: progress.games[level] });
}

const main = html("main", { class: "card" }, panel.node);
document.body.classList.add("saved");
document.body.append(html("header", {}, html("h1", {}, document.title), menu.node), status.node, main);
forwardKeys(document.body, () => panel);
new Engine().ask("check", { text }).then((outline) => {
  levels = outline.levels ?? [];
  turnTo(progress.level);
  panel.focus();
}, status.fail);
