// One report's decisions. Each holds a copy of its post, and so outlives the scan that listed it.

class Decisions {
  store = new DecisionStore();

  constructor(reportKey, posts) {
    this.reportKey = reportKey;
    this.posts = posts;
    this.keys = new Set(posts.map((post) => post.key));
    this.withSameText = indexByText(posts);
    this.history = new UndoHistory(reportKey);
    this.store.sync();
  }

  labelOf(post) {
    return this.store.decisions.get(post.key)?.label;
  }

  // The page's decided posts, then those that were decided on an earlier scan to this report.
  list() {
    const onPage = this.posts.filter((post) => this.labelOf(post));
    return [...onPage, ...this.offPage()].map((post) => ({ ...post, label: this.labelOf(post) }));
  }

  offPage() {
    return [...this.store.decisions]
      .filter(([key, { reports }]) => !this.keys.has(key) && reports.includes(this.reportKey))
      .map(([key, decision]) => ({ ...decision, key }));
  }

  editFor(post, label) {
    const key = keyOf(post);
    const reports = new Set(this.store.decisions.get(key)?.reports).add(this.reportKey);
    const details = Object.fromEntries(CSV_DETAILS.map((name) => [name, post[name] ?? ""]));
    return [key, label ? { text: post.text, label, ...details, reports: [...reports] } : null];
  }

  // The page's posts that a decision from another scan or from a file speaks of.
  findPosts(record) {
    const [key, alike] = [keyOf(record), this.withSameText(record)];
    if (this.keys.has(key)) return [alike.find((post) => post.key === key)];
    return alike.filter((post) => detailsAgree(post, record));
  }

  // For a record from a file or from format 1, whose details may have been written otherwise. A
  // spreadsheet rounds long ids and rewrites times, but leaves the place alone.
  editsToImport(record) {
    const inPlace = this.withSameText(record).filter((post) => post.place === record.place);
    const posts = [this.findPosts(record), inPlace, [record]].find((found) => found.length);
    return posts.map((post) => this.editFor(post, record.label));
  }

  // Takes over what was decided about these posts on other pages, or under other details.
  claim() {
    const fresh = this.posts
      .filter((post) => this.labelOf(post))
      .map((post) => this.editFor(post, this.labelOf(post)));
    // A reload must have nothing to write. Of a post's copies, any one may be the stored one.
    const isStored = ([key, decision]) => JSON.stringify(decision) === JSON.stringify(this.store.decisions.get(key));
    const stored = new Map(fresh.filter(isStored));
    const edits = fresh.filter(([key]) => !stored.has(key));
    for (const record of this.offPage()) {
      const posts = this.findPosts(record).filter((post) => !this.labelOf(post));
      if (posts.length) edits.push([record.key, null]);
      for (const post of posts) edits.push(this.editFor(post, record.label));
    }
    this.store.sync(edits);
  }

  // `posts` are those of a format 1 page that this one replaced. Returns how many were not found.
  migrate({ key, posts }) {
    if (this.store.migrated.has(key)) return 0;
    const labels = readFormat1(key);
    const found = labels.filter(([number]) => number in posts);
    const edits = found.flatMap(([number, label]) => this.editsToImport({ ...posts[number], label }));
    if (labels.length) this.store.migrated.add(key);
    this.store.sync(edits.filter(([postKey]) => !this.store.decisions.has(postKey)));
    return labels.length - found.length;
  }

  change(edits) {
    const step = edits.map(([key]) => [key, this.store.decisions.get(key) ?? null]);
    this.store.sync(edits);
    this.history.write([...this.history.steps, step]);
  }

  // No label clears the decision.
  decide(post, label) {
    if (this.labelOf(post) !== label) this.change([this.editFor(post, label)]);
  }

  // Returns how many of the page's decisions the file overruled.
  load(records) {
    const edits = records.flatMap((record) => this.editsToImport(record));
    const overruled = edits.filter(([key, { label }]) => (this.labelOf({ key }) ?? label) !== label);
    if (edits.length) this.change(edits);
    return overruled.length;
  }

  // Returns the keys of the posts that changed.
  undo() {
    const step = this.history.steps.at(-1) ?? [];
    this.store.sync(step);
    this.history.write(this.history.steps.slice(0, -1));
    return step.map(([key]) => key);
  }

  forget() {
    this.store.sync(this.list().map((post) => [post.key, null]));
    this.history.write([]);
  }
}
