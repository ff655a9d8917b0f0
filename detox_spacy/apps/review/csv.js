// decisions.csv, out and in.

const CSV_DETAILS = ["id", "author", "time", "link", "place", "score", "unjudged"];
// A spreadsheet would run a cell that starts like this, so it is written after a '.
const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;

const guard = (cell) => (FORMULA.test(cell) ? `'${cell}` : cell);
const unguard = (cell) => (cell[0] === "'" && FORMULA.test(cell.slice(1)) ? cell.slice(1) : cell);

function writeCsv(decisions) {
  const columns = ["text", "label", ...CSV_DETAILS];
  const rows = [columns, ...decisions.map((decision) => columns.map((name) => decision[name]))];
  const quote = (value) => `"${guard(String(value ?? "")).replaceAll('"', '""')}"`;
  // Without a byte order mark, Excel reads the file in the system's old code page.
  return new Blob(["\ufeff", ...rows.map((row) => `${row.map(quote)}\r\n`)], { type: "text/csv" });
}

function splitRows(text) {
  // A spreadsheet saves with the separator of its country.
  const separator = text.match(/[,;\t]/)?.[0] ?? ",";
  const unquoted = `(?!")[^${separator}\\r\\n]*`;
  const cell = new RegExp(`(?:"([^"]*(?:""[^"]*)*)"|(${unquoted}))(${separator}|\\r\\n?|\\n|$)`, "y");
  const rows = [[]];
  while (cell.lastIndex < text.length) {
    const [, quoted, bare, end] = cell.exec(text) ?? [];
    if (end === undefined) throw new Error(`Row ${rows.length} has a quote that is not closed.`);
    rows.at(-1).push(unguard(bare ?? quoted.replaceAll('""', '"')));
    if (end !== separator) rows.push([]);
  }
  return rows;
}

function decodeUtf8(bytes) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("It is not UTF-8 text. Save it as CSV UTF-8.");
  }
}

// `labels` gives "toxic" or "fine" for each way of writing them. A row without one is undecided.
function readCsv(bytes, labels) {
  const [heading, ...rows] = splitRows(decodeUtf8(bytes));
  const columns = heading.map((name) => name.trim().toLowerCase());
  if (!columns.includes("text") || !columns.includes("label")) {
    throw new Error("It needs the columns text and label.");
  }
  return rows.flatMap((row, index) => {
    const read = (name) => row[columns.indexOf(name)] ?? "";
    const written = read("label").trim().toLowerCase();
    if (!written) return [];
    if (!Object.hasOwn(labels, written)) {
      throw new Error(`Row ${index + 2} has the label "${written.slice(0, 40)}", not toxic or fine.`);
    }
    const details = Object.fromEntries(CSV_DETAILS.map((name) => [name, read(name)]));
    return [{ ...details, text: read("text"), label: labels[written] }];
  });
}
