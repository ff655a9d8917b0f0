// Joins the parts: what each control and key does.

// Longer than the gap between the two halves of a double click or tap.
const SETTLING_MS = 400;

const report = JSON.parse(byId("report").textContent);
for (const post of Object.values(report.posts)) {
  post.text = post.parts.map(([text]) => text).join("");
  post.key = keyOf(post);
}
const posts = Object.values(report.posts);
const decisions = new Decisions(report.key, posts);
const list = new PostList(decisions);
const filters = byId("filters").elements;
let author = "";
let isSaved = true;

function say(message) {
  Object.assign(byId("message"), { textContent: message, hidden: !message });
}

function draw() {
  const [decided, name, query] = [decisions.list(), filters.queue.value, filters.search.value.trim()];
  const queue = name === "decided" ? decided : report.queues[name].map((number) => report.posts[number]);
  const found = query ? [...posts, ...decisions.offPage()].filter(makeSearch(query)) : queue;
  filters.show.disabled = Boolean(query) || name === "decided";
  list.draw(found.filter(makeFilter(filters, author, decisions)));

  const counts = [list.posts, found, queue.filter((post) => !decisions.labelOf(post)), decided];
  const [nShown, nFound, nLeft, nDecided] = counts.map((counted) => formatCount(counted.length));
  const scope = query ? ` of ${nFound} found in all queues` : `, ${nLeft} left in this queue`;
  byId("status").textContent = `${nShown} shown${scope}, ${nDecided} decided in all`;
  byId("reach").hidden = !query;
  byId("problem").textContent = decisions.store.problem;
  byId("unkept").hidden = !decisions.store.problem;
  byId("undo").disabled = !decisions.history.steps.length;
  byId("save").disabled = byId("forget").disabled = !decided.length;
}

function drawChange(message = "") {
  isSaved = false;
  say(message);
  draw();
}

function filterAgain() {
  list.rewind();
  draw();
}

function decide(label) {
  const { current, position } = list;
  decisions.decide(current, label);
  drawChange();
  const hasStayed = list.posts[position]?.key === current.key;
  list.moveTo(hasStayed && label ? position + 1 : position);
}

// A key decides only what can be read. Otherwise it brings the post into view.
const decideByKey = (label) => () => (list.isOnScreen() ? decide(label) : list.moveTo(list.position));

function undo() {
  const keys = decisions.undo();
  if (!keys.length) return;
  drawChange();
  const position = list.posts.findIndex((post) => post.key === keys[0]);
  if (keys.length > 1) say(`Undid ${formatCount(keys.length)} decisions.`);
  else if (position < 0) say("Undid a decision about a post that is not in this list.");
  else list.moveTo(position);
}

function save() {
  const decided = decisions.list();
  if (!decided.length) return;
  element("a", "", { href: URL.createObjectURL(writeCsv(decided)), download: "decisions.csv" }).click();
  isSaved = true;
}

async function load({ target }) {
  const [file] = target.files;
  try {
    const records = readCsv(await file.arrayBuffer(), report.labels);
    const overruled = decisions.load(records);
    const changed = overruled ? ` ${formatCount(overruled)} replaced a different one; Undo restores them.` : "";
    drawChange(`Loaded ${formatCount(records.length)} decisions from ${file.name}.${changed}`);
  } catch (error) {
    say(`Nothing was loaded from ${file.name}. ${error.message}`);
  }
  // So that the same file can be chosen again.
  target.value = "";
}

function forget() {
  if (!confirm("Remove this report's decisions from the browser? This cannot be undone.")) return;
  decisions.forget();
  drawChange();
}

const KEYS = {
  t: decideByKey("toxic"),
  f: decideByKey("fine"),
  c: decideByKey(undefined),
  j: () => list.moveTo(list.position + 1),
  k: () => list.moveTo(list.position - 1),
  o: () => list.toggleWhole(),
  u: undo,
  s: save,
  "/": () => filters.search.focus(),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const isLeaving = event.target.matches("#filters input") && ["Enter", "Escape"].includes(event.key);
  // Only the search box takes letters. A menu would jump to the entry that starts with one.
  const shortcut = event.target !== filters.search && KEYS[event.key.toLowerCase()];
  const action = isLeaving ? () => list.moveTo(list.position) : shortcut;
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not decide posts that nobody has read.
  if (!event.repeat || "jk".includes(event.key)) action();
});

byId("posts").addEventListener("click", ({ target, detail: nClicks }) => {
  if (!target.matches("button") || nClicks > 1) return;
  list.select(list.positionOf(target));
  if (target.matches(".whole")) return list.toggleWhole();
  decide(target.value || undefined);
  // The next post's button is now under the pointer, and a phone does not count taps.
  byId("posts").classList.add("settling");
  setTimeout(() => byId("posts").classList.remove("settling"), SETTLING_MS);
});
byId("posts").addEventListener("focusin", ({ target }) => list.select(list.positionOf(target)));
byId("authors")?.addEventListener("click", ({ target }) => {
  const chosen = target.closest("button");
  if (!chosen) return;
  author = chosen.value === author ? "" : chosen.value;
  for (const button of byId("authors").querySelectorAll("button")) {
    button.ariaPressed = button.value === author;
  }
  filterAgain();
});
filters.queue.addEventListener("input", () => (filters.search.value = ""));
byId("filters").addEventListener("input", filterAgain);
byId("undo").addEventListener("click", undo);
byId("save").addEventListener("click", save);
byId("load").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", load);
byId("forget").addEventListener("click", forget);
byId("more").addEventListener("click", () => list.showMore());
addEventListener("scroll", () => list.followScroll());
// Another tab has decided something.
addEventListener("storage", ({ key }) => {
  if (key === decisions.history.item) decisions.history.read();
  else decisions.store.sync();
  draw();
});
addEventListener("beforeunload", (event) => {
  if (decisions.store.problem && !isSaved) event.preventDefault();
});
// The bar covers the top of the window, and grows with its notices.
new ResizeObserver(() => {
  document.documentElement.style.scrollPaddingTop = `${byId("bar").offsetHeight}px`;
}).observe(byId("bar"));

const kinds = [...new Set(posts.flatMap(kindsOf))].sort();
filters.reason.append(...kinds.map((kind) => new Option(formatReason(kind), kind)));
const nLeftBehind = report.earlier ? decisions.migrate(report.earlier) : 0;
if (nLeftBehind) say(`Decisions left behind on the page that this one replaced, as their posts are not in this scan: ${formatCount(nLeftBehind)}.`);
decisions.claim();
draw();
