"use strict";

const PAGE_SIZE = 50;
const DETAILS = ["id", "author", "time", "link", "place", "score"];
const byId = (id) => document.getElementById(id);
const { key, posts, queues } = JSON.parse(byId("report").textContent);
const storageKey = `detox-spans review ${key}`;
const filters = byId("filters").elements;
const list = byId("posts");

// From a post's number to "toxic" or "fine".
let decisions = {};
const undoable = [];
let matching = [];
let current = 0;
let shown = PAGE_SIZE;
let author = "";

for (const post of Object.values(posts)) {
  post.text = post.parts.map(([text]) => text).join("");
  post.searched = [post.text, post.author, post.id].join("\n").toLowerCase();
}

function withStorage(work) {
  try {
    work();
  } catch {
    byId("unsaved").hidden = false;
  }
}

function load() {
  withStorage(() => (decisions = JSON.parse(localStorage.getItem(storageKey)) ?? {}));
}

function store(number, decision) {
  if (decision) decisions[number] = decision;
  else delete decisions[number];
  withStorage(() => localStorage.setItem(storageKey, JSON.stringify(decisions)));
}

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function drawDetails(post) {
  const reasons = post.reasons.join(", ").replaceAll("_", " ") || "not flagged";
  const texts = [reasons, post.author, post.time, post.id && `id ${post.id}`, post.place];
  const details = texts.filter(Boolean).map((text) => element("bdi", text));
  // Any other scheme could run a script.
  if (/^https?:\/\//i.test(post.link)) {
    const properties = { href: post.link, title: post.link, target: "_blank", rel: "noreferrer" };
    details.push(element("a", "open", properties));
  } else if (post.link) {
    details.push(element("bdi", post.link));
  }
  return details;
}

function drawPost(number) {
  const post = posts[number];
  const item = byId("post").content.firstElementChild.cloneNode(true);
  item.querySelector(".score").textContent = post.score;
  for (const [text, type] of post.parts) {
    const part = type ? element("mark", text) : text;
    if (type) part.dataset.type = type;
    item.querySelector(".text").append(part);
  }
  item.querySelector(".details").append(...drawDetails(post));
  for (const button of item.querySelectorAll("button")) {
    button.ariaPressed = button.value === decisions[number];
  }
  return item;
}

function makeFilter() {
  const { show, reason, low, high, search } = filters;
  const [lowest, highest] = [Number(low.value || 0), Number(high.value || 1)];
  const [wanted, shows, words] = [reason.value, show.value, search.value.trim().toLowerCase()];
  return (number) => {
    const post = posts[number];
    return (
      (shows === "all" || number in decisions === (shows === "decided")) &&
      (!wanted || post.reasons.includes(wanted)) &&
      (!author || post.author === author) &&
      lowest <= post.score &&
      post.score <= highest &&
      post.searched.includes(words)
    );
  };
}

function draw() {
  const queue = queues[filters.queue.value];
  matching = queue.filter(makeFilter());
  current = Math.max(0, Math.min(current, matching.length - 1));
  // Only a page's worth is drawn, so that filtering stays quick however many posts there are.
  shown = Math.max(shown, current + 1);
  list.replaceChildren(...matching.slice(0, shown).map(drawPost));
  list.children[current]?.setAttribute("aria-current", "true");

  const counts = [matching.length, queue.filter((number) => !(number in decisions)).length];
  const [found, left] = counts.map((count) => count.toLocaleString("en"));
  const decided = Object.keys(decisions).length;
  byId("status").textContent = `${found} shown, ${left} left in this queue, ${decided} decided in all`;
  byId("empty").hidden = matching.length > 0;
  byId("more").hidden = matching.length <= shown;
  byId("undo").disabled = !undoable.length;
  byId("save").disabled = !decided;
}

function moveTo(position) {
  current = position;
  draw();
  list.children[current]?.focus();
}

function decide(position, decision) {
  if (position >= matching.length) return;
  const number = matching[position];
  undoable.push([number, decisions[number]]);
  store(number, decision);
  moveTo(makeFilter()(number) ? position + 1 : position);
}

function undo() {
  if (!undoable.length) return;
  const [number, earlier] = undoable.pop();
  store(number, earlier);
  draw();
  moveTo(matching.includes(number) ? matching.indexOf(number) : current);
}

function quote(value) {
  // A spreadsheet would run a cell that starts like this.
  const text = String(value).replace(/^(?=[\t\r]|\s*[=+\-@＝＋－＠])/, "'");
  return `"${text.replaceAll('"', '""')}"`;
}

function save() {
  const rows = Object.entries(decisions).map(([number, decision]) => {
    const post = posts[number];
    return [post.text, decision, ...DETAILS.map((name) => post[name])];
  });
  if (!rows.length) return;
  const lines = [["text", "label", ...DETAILS], ...rows].map((row) => `${row.map(quote)}\r\n`);
  // Without a byte order mark, Excel reads the file in the system's old code page.
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  element("a", "", { href, download: "decisions.csv" }).click();
}

function filterAgain() {
  [current, shown] = [0, PAGE_SIZE];
  draw();
}

const KEYS = {
  t: () => decide(current, "toxic"),
  f: () => decide(current, "fine"),
  j: () => moveTo(current + 1),
  k: () => moveTo(current - 1),
  u: undo,
  s: save,
  "/": () => filters.search.focus(),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const isTyping = event.target.matches("input, select");
  const isLeaving = isTyping && ["Enter", "Escape"].includes(event.key) && event.target.matches("input");
  const action = isLeaving ? () => moveTo(current) : !isTyping && KEYS[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not decide posts that nobody has read.
  if (!event.repeat || "jk".includes(event.key)) action();
});

const positionOf = (event) => [...list.children].indexOf(event.target.closest("li"));

list.addEventListener("click", (event) => {
  if (event.target.matches("button")) decide(positionOf(event), event.target.value);
});
list.addEventListener("focusin", (event) => {
  list.children[current]?.removeAttribute("aria-current");
  current = positionOf(event);
  list.children[current].setAttribute("aria-current", "true");
});
byId("authors")?.addEventListener("click", (event) => {
  const chosen = event.target.closest("button");
  if (!chosen) return;
  author = chosen.value === author ? "" : chosen.value;
  for (const button of byId("authors").querySelectorAll("button")) {
    button.ariaPressed = button.value === author;
  }
  filterAgain();
});
byId("filters").addEventListener("input", filterAgain);
byId("undo").addEventListener("click", undo);
byId("save").addEventListener("click", save);
byId("more").addEventListener("click", () => {
  shown += PAGE_SIZE;
  draw();
});
// The same report may be open in another tab.
window.addEventListener("storage", () => {
  load();
  draw();
});

const reasons = new Set(Object.values(posts).flatMap((post) => post.reasons));
filters.reason.append(...[...reasons].sort().map((name) => new Option(name.replaceAll("_", " "), name)));
load();
draw();
