// The playground: which rules are open, and the ways to open, keep and share them.

import { html, refill } from "../../src/render/html/assets/dom.js";
import { Engine } from "./engine.js";
import { MOST_BYTES, gameFile, linkTo, readLink } from "./sharing.js";
import { fingerprint, recall, remember } from "./storage.js";
import { button, download, statusLine } from "./widgets.js";
import { workbench } from "./workbench.js";
import { begunAt, discard, isOwn, ownWorks, save, titleOf } from "./works.js";

const FIRST_PUZZLE = "puzzle:sokoban";

/** @typedef {import("./works.js").Work} Work */

const [engine, notice] = [new Engine(), statusLine("notice")];
/** @type {(Work & { title: string, pencil: boolean })[]} */
let catalogue = [];
/** @type {Work} */
let work;
/** The links that have been opened since the page was. @type {Map<string, Work>} */
const links = new Map();

const bench = workbench({
  onedit(text) {
    const old = work;
    keep(old, text);
    if (work.id !== old.id) remember(`place:${work.id}`, recall(`place:${old.id}`));
  },
  onplace: (place) => remember(`place:${work.id}`, place),
});
const menu = html("select", { id: "puzzle", "aria-label": "Puzzle", onchange: () => open(find(menu.value)) });
const remove = button("Delete", deleteWork, { id: "delete", hidden: "" });
const chooser = html("input", { id: "file", type: "file", hidden: "", onchange: () => openFile().catch(notice.fail) });
const address = html("input", { id: "link", readonly: "", hidden: "", "aria-label": "The link" });

/** @type {(id: string | undefined) => Work} */
const find = (id) => [work, ...links.values(), ...ownWorks(), ...catalogue].find((it) => it && it.id === id) ?? find(FIRST_PUZZLE);
const fileName = () => titleOf(work).toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "puzzle";

function fillMenu() {
  /** @type {<W extends Work>(label: string, works: W[], name: (work: W) => string) => HTMLElement | false} */
  const group = (label, works, name) =>
    works.length > 0 && html("optgroup", { label }, works.map((it) => html("option", { value: it.id }, name(it))));
  const own = ownWorks().filter(({ id }) => id !== work.id).concat(isOwn(work) ? work : []).sort((a, b) => b.id.localeCompare(a.id));
  const when = (/** @type {Work} */ it) => begunAt(it).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  refill(
    menu,
    group("From a link", [...links.values()], titleOf),
    group("Your work", own, (it) => `${titleOf(it)} (${when(it)})`),
    group("Puzzles with moves", catalogue.filter(({ pencil }) => !pencil), ({ title }) => title),
    group("Pencil puzzles", catalogue.filter(({ pencil }) => pencil), ({ title }) => title),
  );
  menu.value = work.id;
  remove.hidden = !isOwn(work);
}

/** @param {Work} chosen */
function adopt(chosen) {
  work = chosen;
  address.hidden = true;
  // A link stays in the address, so that a reload shows it again and a later visit does not.
  if (work.id.startsWith("link:")) links.set(work.id, work);
  else {
    remember("last", work.id);
    if (location.hash) history.replaceState(null, "", location.href.split("#")[0]);
  }
  fillMenu();
}

/** @type {(old: Work | undefined, text: string) => void} */
function keep(old, text) {
  const saved = save(old, text);
  adopt(saved.work);
  notice.say(saved.isKept ? "" : "This browser is not keeping your work. Download it before you leave.", "unsolvable");
}

/** @type {(chosen: Work, level?: number) => Promise<void>} */
function open(chosen, level) {
  notice.say("");
  adopt(chosen);
  const place = { level: 0, games: {}, ...recall(`place:${work.id}`) };
  return bench.load(work.text, { ...place, level: level ?? place.level });
}

async function followAddress() {
  const link = await readLink(location.hash).catch((/** @type {Error} */ error) => error);
  if (link && !(link instanceof Error)) await open({ id: `link:${fingerprint(link.text)}`, text: link.text }, link.level);
  else if (!work) await open(find(recall("last")));
  if (link instanceof Error) notice.fail(link);
}

async function openFile() {
  const file = chooser.files?.[0];
  if (!file) return;
  const bytes = file.size <= MOST_BYTES && [...new Uint8Array(await file.arrayBuffer())];
  chooser.value = "";
  if (!bytes) throw new Error(`\`${file.name}\` is larger than 1 MB`);
  if (bytes.length === 0) throw new Error(`\`${file.name}\` is empty`);
  const text = await engine.ask("import", { text: bench.text(), name: file.name, bytes });
  keep(undefined, text);
  if (text.includes("\ufffd")) notice.say(`\`${file.name}\` is not UTF-8, so some of its letters are lost.`, "stopped");
  await bench.load(text, { level: 0, games: {} });
}

function deleteWork() {
  if (!confirm(`Delete "${titleOf(work)}" from this browser?`)) return;
  discard(work);
  open(ownWorks()[0] ?? find(FIRST_PUZZLE));
}

async function share() {
  address.value = await linkTo({ text: bench.text(), level: bench.level() });
  address.hidden = false;
  address.select();
  const isCopied = await navigator.clipboard?.writeText(address.value).then(() => true, () => false);
  const reach = location.protocol === "file:" ? " It leads to this file on your disk; to others, send a saved game." : "";
  notice.say((isCopied ? "The link is on the clipboard." : "Copy the link below.") + reach);
}

async function saveGame() {
  notice.say("Checking the levels…", "quiet");
  const [title, name] = [titleOf(work), `${fileName()}.html`];
  const { text, left_out: leftOut } = await engine.ask("playable", { text: bench.text(), seconds: 5 });
  download(name, "text/html", gameFile(title, text));
  notice.say(`Saved \`${name}\`.${leftOut.length > 0 ? ` Levels left out as faulty or unsolvable: ${leftOut.join(", ")}.` : ""}`);
}

const actions = html(
  "div",
  { class: "row controls" },
  button("Open…", () => chooser.click(), { title: "A rules file, or levels for these rules" }),
  button("Download", () => download(`${fileName()}.rules`, "application/octet-stream", bench.text()), { id: "download" }),
  button("Copy link", () => share().catch(notice.fail), { id: "share" }),
  button("Save as a game", () => saveGame().catch(notice.fail), { id: "save-game" }),
  remove,
  chooser,
);
document.body.append(notice.node);
notice.say("Starting…", "quiet");
engine.ask("catalogue", {}).then(async (puzzles) => {
  catalogue = puzzles.map((it) => ({ ...it, id: `puzzle:${it.name}` })).sort((a, b) => a.title.localeCompare(b.title));
  const header = html("header", {}, html("div", { class: "row brand" }, html("h1", {}, "gridrule"), menu), actions);
  document.body.append(header, notice.node, address, bench.node);
  addEventListener("hashchange", followAddress);
  await followAddress();
  bench.focus();
}).catch(notice.fail);
