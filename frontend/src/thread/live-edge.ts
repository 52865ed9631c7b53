const NEAR_PX = 70;
const UPWARD_KEYS = ["ArrowUp", "PageUp", "Home"];

/**
 * Keeps a scroller at the end of its growing content, until the reader moves away.
 *
 * The browser also scrolls up by itself, when something above shrinks or the view grows. Libraries
 * tell the two apart by timers, and lose the edge when frames are slow. Here a move counts as the
 * reader's only if they made a gesture, or if no size has changed with it.
 */
export class LiveEdge {
  readonly #scroller: HTMLElement;
  readonly #content: HTMLElement;
  readonly #report: (atEdge: boolean) => void;
  readonly #resizes = new ResizeObserver(() => this.#keepUp());
  readonly #listening = new AbortController();
  #following = false;
  #seen = { top: 0, sizes: "" };
  #held: { element: Element; top: number; scrollTop: number } | undefined;

  constructor(scroller: HTMLElement, content: HTMLElement, report: (atEdge: boolean) => void) {
    this.#scroller = scroller;
    this.#content = content;
    this.#report = report;
    this.#resizes.observe(scroller);
    this.#resizes.observe(content);
    const options = { passive: true, signal: this.#listening.signal };
    const leave = () => scroller.scrollTop > 0 && this.letGo();
    scroller.addEventListener("scroll", () => this.#onScroll(), options);
    scroller.addEventListener("touchmove", leave, options);
    scroller.addEventListener("wheel", ({ deltaY }) => deltaY < 0 && leave(), options);
    scroller.addEventListener(
      "keydown",
      ({ key }) => UPWARD_KEYS.includes(key) && leave(),
      options,
    );
  }

  follow() {
    this.#held = undefined;
    this.#notice();
    this.#following = true;
    this.#keepUp();
  }

  letGo() {
    this.#following = false;
    this.#held = undefined;
  }

  /**
   * Keeps `element` at `top` in the window until the next scroll, while what was put above it finds
   * its size. A browser's own anchoring is off at a scroller's very top, and not every one has it.
   */
  hold(element: Element, top: number) {
    if (!this.#following) this.#held = { element, top, scrollTop: 0 };
    this.#keepUp();
  }

  close() {
    this.#resizes.disconnect();
    this.#listening.abort();
  }

  #onScroll() {
    if (this.#scroller.scrollTop !== this.#held?.scrollTop) this.#held = undefined;
    this.#notice();
  }

  #keepUp() {
    if (this.#held) {
      this.#scroller.scrollTop += this.#held.element.getBoundingClientRect().top - this.#held.top;
      this.#held.scrollTop = this.#scroller.scrollTop;
    }
    this.#notice();
    // Text that moves cannot be selected.
    if (this.#scroller.matches(":active") && getSelection()?.isCollapsed === false) this.letGo();
    if (this.#following) this.#scroller.scrollTop += Math.max(0, this.#distance());
    this.#notice();
  }

  #notice() {
    const { scrollTop: top, scrollHeight, clientHeight } = this.#scroller;
    const sizes = `${scrollHeight} ${clientHeight}`;
    const distance = this.#distance();
    const byReader = sizes === this.#seen.sizes ? top - this.#seen.top : 0;
    if (byReader < 0 && distance > 1) this.#following = false;
    if (byReader > 0 && distance < NEAR_PX) this.#following = true;
    this.#seen = { top, sizes };
    this.#report(this.#following || distance < NEAR_PX);
  }

  /** To the end, but never past the start of something finished. */
  #distance(): number {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    const toEnd = scrollHeight - clientHeight - scrollTop;
    const run = this.#content.lastElementChild;
    const rest = run?.matches("[data-rest]") ? run : run?.querySelector("[data-rest]");
    if (!rest) return toEnd;
    const toRest = rest.getBoundingClientRect().top - this.#scroller.getBoundingClientRect().top;
    return Math.min(toEnd, toRest);
  }
}
