// Which posts the form asks for.

// Exports count in rows, lines or records, and people say "row" for any of them.
const PLACE_QUERY = /^(?:row|line|record) ?#?(\d[\d,]*)$/;

function kindsOf(post) {
  const { parts = [], reasons = [] } = post;
  return [...reasons.map(([name]) => name), ...parts.map(([, type]) => type).filter(Boolean)];
}

const searchable = (text) => text.toLowerCase().replace(/\s+/g, " ");

function makeSearch(query) {
  const words = searchable(query.trim());
  const number = words.match(PLACE_QUERY)?.[1].replaceAll(",", "");
  const place = new RegExp(`\\b(?:row|line|record) ${number}\\b`);
  return (post) => {
    post.searched ??= [post.text, post.author, post.id && `id ${post.id}`].map(searchable).join("\n");
    const isAtPlace = number ? place.test(post.place) : post.place.toLowerCase().includes(words);
    return isAtPlace || post.searched.includes(words);
  };
}

function makeFilter({ show, reason, low, high }, author, decisions) {
  const [shows, kind] = [show.disabled ? "all" : show.value, reason.value];
  const [lowest, highest] = [low.value, high.value];
  return (post) =>
    (shows === "all" || Boolean(decisions.labelOf(post)) === (shows === "decided")) &&
    (!kind || kindsOf(post).includes(kind)) &&
    (!author || post.author === author) &&
    (!lowest || parseFloat(post.score) >= Number(lowest)) &&
    (!highest || parseFloat(post.score) <= Number(highest));
}
