// When two records are the same post. Its row and its scores change from scan to scan, so they do
// not count.

const IDENTIFYING = ["id", "author", "time", "link"];

// What is left of a text after a trip through a CSV file and a spreadsheet.
const plainText = (text) => unguard(text).replaceAll("\r\n", "\n").toWellFormed();

const keyOf = (post) => JSON.stringify([plainText(post.text), ...IDENTIFYING.map((name) => post[name])]);

// For two records of one text, which scans with other column options may describe differently.
function detailsAgree(one, other) {
  const shared = IDENTIFYING.filter((name) => one[name] && other[name]);
  return shared.includes("id") ? one.id === other.id : shared.every((name) => one[name] === other[name]);
}

// Returns a function from a record to those of `posts` that have its text.
function indexByText(posts) {
  const groups = Map.groupBy(posts, (post) => plainText(post.text));
  return (record) => groups.get(plainText(record.text)) ?? [];
}
