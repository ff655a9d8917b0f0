// One post as a list item. Users' text only ever becomes a text node.

const WHOLE_CHARACTERS = 600;
const WHOLE_LINES = 12;
// Of a longer post, so many characters show on each side of a mark, or at the start if it has none.
const CONTEXT = 80;
const OPENING = 300;
const DETAIL_CHARACTERS = 100;

const byId = (id) => document.getElementById(id);
const formatCount = (count) => count.toLocaleString("en");
const formatReason = (reason) => reason.replaceAll("_", " ");

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

const isLong = ({ text }) => text.length > WHOLE_CHARACTERS || text.split("\n").length > WHOLE_LINES;

// Keeps about `head` characters of the start and `tail` of the end, in whole words.
function shorten(text, head, tail) {
  const line = text.replace(/\s+/g, " ");
  if (line.length <= head + tail + CONTEXT) return [line];
  const start = line.slice(0, head).replace(/ \S*$/, "");
  const end = line.slice(line.length - tail).replace(/^\S* /, "");
  return [start.toWellFormed(), element("span", " […] ", { className: "gap" }), end.toWellFormed()];
}

function drawText(post, isWhole) {
  const parts = post.parts ?? [[post.text]];
  return parts.flatMap(([text, type, score], index) => {
    if (type) {
      const mark = element("mark", "", { title: `${formatReason(type)} ${score}` });
      mark.append(...(isWhole ? [text] : shorten(text, OPENING, CONTEXT)));
      mark.dataset.type = type;
      return [mark];
    }
    if (isWhole) return [text];
    if (parts.length === 1) return shorten(text, OPENING, 0);
    return shorten(text, index ? CONTEXT : 0, index < parts.length - 1 ? CONTEXT : 0);
  });
}

function describeVerdict(post) {
  if (post.unjudged) return ["not judged"];
  if (!post.reasons) return ["not in this scan's queues"];
  const reasons = post.reasons.map(([name, score]) => `${formatReason(name)} ${score ?? ""}`.trim());
  const isByWord = post.post_score !== post.score;
  return [reasons.join(", ") || "not flagged", isByWord && `word ${post.score}, whole post ${post.post_score}`];
}

function drawDetails(post) {
  // Any other scheme could run a script.
  const isLink = /^https?:\/\//i.test(post.link);
  const cut = (text) => (text.length > DETAIL_CHARACTERS ? `${text.slice(0, DETAIL_CHARACTERS)}…` : text);
  const own = [post.author, post.time, post.id && `id ${post.id}`].map(cut);
  const texts = [...describeVerdict(post), ...own, post.place, !isLink && cut(post.link)];
  const details = texts.filter(Boolean).map((text) => element("bdi", text));
  const anchor = { href: post.link, title: post.link, target: "_blank", rel: "noreferrer" };
  return isLink ? [...details, element("a", "open", anchor)] : details;
}

function drawPost(post, label, isOpen) {
  const item = byId("post").content.firstElementChild.cloneNode(true);
  const find = (selector) => item.querySelector(selector);
  const isWhole = isOpen || !isLong(post);
  find(".score").textContent = post.unjudged ? "?" : post.score;
  find(".text").append(...drawText(post, isWhole));
  find(".details").append(...drawDetails(post));
  Object.assign(find(".cause"), { textContent: post.unjudged, hidden: !post.unjudged });
  Object.assign(find(".whole"), {
    textContent: isOpen ? "Show less" : `Show the whole post (${formatCount(post.text.length)} characters)`,
    ariaExpanded: isOpen,
    hidden: !isLong(post),
  });
  for (const name of ["toxic", "fine"]) find(`[value=${name}]`).ariaPressed = name === label;
  find(".clear").hidden = !label;
  return item;
}
