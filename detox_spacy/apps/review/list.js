// The list of posts, and which of them the keys act on.

const PAGE_SIZE = 50;
// A post counts as on the screen if so many pixels of its text are, or all of them.
const READABLE_HEIGHT = 72;

class PostList {
  posts = [];
  position = 0;
  shown = PAGE_SIZE;
  opened = new Set();

  constructor(decisions) {
    this.decisions = decisions;
    this.items = byId("posts").children;
  }

  get current() {
    return this.posts[this.position];
  }

  positionOf(target) {
    return [...this.items].indexOf(target.closest("li"));
  }

  rewind() {
    [this.position, this.shown] = [0, PAGE_SIZE];
  }

  // Only a page's worth is drawn, so that filtering stays quick however many posts there are.
  draw(posts = this.posts) {
    this.posts = posts;
    this.position = Math.max(0, Math.min(this.position, posts.length - 1));
    this.shown = Math.max(this.shown, this.position + 1);
    const drawOne = (post) => drawPost(post, this.decisions.labelOf(post), this.opened.has(post.key));
    byId("posts").replaceChildren(...posts.slice(0, this.shown).map(drawOne));
    this.select(this.position);
    byId("empty").hidden = posts.length > 0;
    byId("more").hidden = posts.length <= this.shown;
  }

  select(position) {
    this.items[this.position]?.removeAttribute("aria-current");
    this.position = position;
    this.items[position]?.setAttribute("aria-current", "true");
  }

  moveTo(position) {
    this.position = position;
    this.draw();
    const item = this.items[this.position];
    item?.focus({ preventScroll: true });
    item?.scrollIntoView({ block: "nearest" });
  }

  showMore() {
    this.shown += PAGE_SIZE;
    this.draw();
  }

  toggleWhole() {
    if (this.current && !this.opened.delete(this.current.key)) this.opened.add(this.current.key);
    this.moveTo(this.position);
  }

  isOnScreen(item = this.items[this.position]) {
    if (!item) return false;
    const { top, bottom, height } = item.querySelector(".text").getBoundingClientRect();
    const visible = Math.min(bottom, innerHeight) - Math.max(top, byId("bar").getBoundingClientRect().bottom);
    return visible + 1 >= Math.min(height, READABLE_HEIGHT);
  }

  followScroll() {
    if (this.isOnScreen()) return;
    const position = [...this.items].findIndex((item) => this.isOnScreen(item));
    if (position >= 0) this.select(position);
  }
}
