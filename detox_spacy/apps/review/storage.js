// What the browser keeps. All review pages of one origin share the decisions, and each report has
// its own history for Undo.

const STORAGE_VERSION = 2;
const DECISIONS_ITEM = "detox-spans decisions";
const HISTORY_STEPS = 200;
// The browser allows about five million characters, and decisions need them more.
const HISTORY_CHARACTERS = 300_000;

// If a page opens localStorage before Chromium's main process has taken the page in, it gets an
// empty one that silently keeps nothing. Making a blob's URL waits for that process.
URL.revokeObjectURL(URL.createObjectURL(new Blob()));

function readItem(name) {
  const item = JSON.parse(localStorage.getItem(name)) ?? { version: STORAGE_VERSION };
  if (item.version !== STORAGE_VERSION) throw new Error("a later release of detox-spans stored them");
  return item;
}

function writeItem(name, fields) {
  localStorage.setItem(name, JSON.stringify({ version: STORAGE_VERSION, ...fields }));
}

// An edit is a post's key, and its decision or null.
function applyEdits(decisions, edits) {
  for (const [key, decision] of edits) {
    if (decision) decisions.set(key, decision);
    else decisions.delete(key);
  }
}

class DecisionStore {
  decisions = new Map();
  // The keys of the format 1 reports whose decisions have been taken over.
  migrated = new Set();
  // Why the browser is not keeping the decisions, if it is not.
  problem = "";
  unkept = new Map();

  // Reads before it writes, since another tab may have decided other posts. It writes only a change:
  // what it reads may lack the last writes of another tab, or of this one before a reload, and
  // writing that back would erase them. They arrive later, with a storage event.
  sync(edits = []) {
    for (const [key, decision] of edits) this.unkept.set(key, decision);
    applyEdits(this.decisions, edits);
    try {
      const { decisions = [], migrated = [] } = readItem(DECISIONS_ITEM);
      this.decisions = new Map(decisions.map((decision) => [keyOf(decision), decision]));
      this.migrated = new Set([...migrated, ...this.migrated]);
      applyEdits(this.decisions, this.unkept);
      if (this.unkept.size || this.migrated.size > migrated.length) {
        writeItem(DECISIONS_ITEM, { decisions: [...this.decisions.values()], migrated: [...this.migrated] });
      }
      this.unkept.clear();
      this.problem = "";
    } catch (error) {
      const causes = { QuotaExceededError: "its storage is full", SecurityError: "its storage is off" };
      this.problem = causes[error.name] ?? error.message;
    }
  }
}

// A step is the edits that undo one action. Without storage, the steps last until a reload.
class UndoHistory {
  steps = [];

  constructor(reportKey) {
    this.item = `detox-spans history ${reportKey}`;
    this.read();
  }

  read() {
    try {
      this.steps = readItem(this.item).steps ?? [];
    } catch {}
  }

  write(steps) {
    this.steps = steps.slice(-HISTORY_STEPS);
    let size = 0;
    const tooOld = this.steps.findLastIndex((step) => (size += JSON.stringify(step).length) > HISTORY_CHARACTERS);
    try {
      writeItem(this.item, { steps: this.steps.slice(tooOld + 1) });
    } catch {}
  }
}

// Format 1 had an item for each report, from a post's number on that page to its label.
function readFormat1(reportKey) {
  try {
    return Object.entries(JSON.parse(localStorage.getItem(`detox-spans review ${reportKey}`)) ?? {});
  } catch {
    return [];
  }
}
