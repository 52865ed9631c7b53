// Jumps within a thread. Each is an entry in the browser's history, so Back and Forward follow them.
import { create } from "zustand";
import { controlAt, nearestTo, type Place, placeOf } from "./places";
import { hidePreview } from "./preview-state";
import { turnIdOf } from "./record";

/** A place that the reader has left, and can go back to. */
export interface Departure {
  from:
    | "claim"
    | "brief"
    | "map"
    | "critique"
    | "text"
    | "turn"
    | "conclusion"
    | "source"
    | "judgement"
    | "objection"
    | "review"
    | "question";
  place: Place;
  /** The turn that holds the place, if one does. */
  turnId: string | undefined;
  runId: string | undefined;
  /** What was highlighted around the place. It is highlighted again on the way back. */
  highlighted: string | undefined;
}

/** One arrival in a turn or a source. A second click on the same citation is a new jump. */
export interface Jump {
  /** A bare turn ID leads to the whole turn. For a source, see `sources/references.ts`. */
  passageId: string;
  /** Set once the view has gone there, so that reopening the round does not go there again. */
  landed?: boolean;
}

interface Spotlight {
  /** The jump whose passage is highlighted. */
  current: Jump | undefined;
  /** The ways back, oldest first: a claim may lead to the map, and that to a passage. */
  trail: Departure[];
}

/** What a history entry holds. It is plain data, so it outlasts a reload. */
interface Entry {
  /** How many jumps lead up to this entry. */
  depth: number;
  /** The jump that made this entry. Its own departure ends its trail. */
  arrival?: { trail: Departure[]; passageId: string | undefined };
  /** The trail of the jump that left this entry. */
  leftBy?: Departure[];
}

export const useSpotlight = create<Spotlight>(() => ({ current: undefined, trail: [] }));

/** Leaving a run's result, or a judgement, starts a new trail. */
const STARTS: Departure["from"][] = ["claim", "brief", "conclusion", "judgement", "objection"];

/** The depth of the entry on show. `popstate` does not say which way the reader went. */
let shownDepth = 0;
let repeatingClick = false;

/** The current jump if it lands in one of these turns, so that no other turn renders again. */
export function useJumpInto(turnIds: readonly string[]): Jump | undefined {
  return useSpotlight(({ current }) =>
    current && turnIds.includes(turnIdOf(current.passageId)) ? current : undefined,
  );
}

/** The current jump if it lands in this run's sources. Other runs may cite the same ones. */
export function useJumpIntoSources(runId: string): Jump | undefined {
  return useSpotlight(({ current, trail }) =>
    current?.passageId.startsWith("S") && trail.at(-1)?.runId === runId ? current : undefined,
  );
}

/**
 * Leaves a way back to `origin`, which needs a `data-place`, and goes to the passage. Without a
 * passage, the caller moves the view.
 */
export function depart(origin: HTMLElement, from: Departure["from"], passageId?: string): void {
  if (repeatingClick) return;
  const turnId = origin.closest<HTMLElement>("[data-turn]")?.dataset.turn;
  const runId = origin.closest<HTMLElement>("[data-run]")?.dataset.run;
  const shown = useSpotlight.getState().current?.passageId;
  const highlighted = shown && turnIdOf(shown) === turnId ? shown : undefined;
  const departure = { from, place: placeOf(origin), turnId, runId, highlighted };
  const here = presentEntry();
  const last = here.arrival?.trail.at(-1);
  if (here.arrival && last && controlAt(last.place) === origin) {
    // The same jump again needs no second entry.
    show(here.arrival.trail, passageId);
    return;
  }
  const earlier = STARTS.includes(from) ? [] : useSpotlight.getState().trail;
  const trail = [...earlier, departure];
  shownDepth = here.depth + 1;
  history.replaceState({ ...here, leftBy: trail } satisfies Entry, "");
  history.pushState({ depth: shownDepth, arrival: { trail, passageId } } satisfies Entry, "");
  show(trail, passageId);
}

export function jumpBack(): void {
  const { trail } = useSpotlight.getState();
  // At once, so that a second press cannot go back past the start of the trail.
  show(trail.slice(0, -1));
  // A link to the page itself may have added an entry since the jump.
  if (presentEntry().arrival) history.back();
  else goBack(trail);
}

/** Follows the browser's Back and Forward within this page, until the result is called. */
export function followHistory(beforeMove: () => void): () => void {
  const page = location.pathname;
  shownDepth = presentEntry().depth;

  function onPopState() {
    if (location.pathname !== page) return;
    const { depth, arrival, leftBy } = presentEntry();
    const backwards = depth < shownDepth;
    shownDepth = depth;
    if (arrival || leftBy) beforeMove();
    if (backwards && leftBy) goBack(leftBy);
    else if (arrival) goForward(arrival.trail, arrival.passageId);
    else clearSpotlight();
  }
  addEventListener("popstate", onPopState);
  return () => removeEventListener("popstate", onPopState);
}

/** The runs that Back and Forward return to from here. A reload may have left them out. */
export function runsInHistory(): string[] {
  const { arrival, leftBy = [] } = presentEntry();
  return [...(arrival?.trail ?? []), ...leftBy].flatMap(({ runId }) => runId ?? []);
}

export function clearSpotlight(): void {
  useSpotlight.setState(useSpotlight.getInitialState());
}

export function bringIntoView(element: HTMLElement): void {
  const tall = element.getBoundingClientRect().height > innerHeight / 2;
  element.scrollIntoView({ block: tall ? "start" : "center", inline: "nearest" });
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

function goBack(trail: Departure[]): void {
  const departure = trail.at(-1);
  if (!departure) return;
  // The reader may have closed the round that the jump started from. A jump to the turn opens it.
  const { place, turnId, highlighted } = departure;
  if (turnId && !controlAt(place)) {
    show(trail.slice(0, -1), highlighted ?? turnId);
    return;
  }
  const current = highlighted ? { passageId: highlighted, landed: true } : undefined;
  useSpotlight.setState({ trail: trail.slice(0, -1), current });
  const origin = nearestTo(place);
  if (origin) bringIntoView(origin);
  // The focus has opened a preview of what the reader just left, which would take the next Esc.
  hidePreview();
}

function goForward(trail: Departure[], passageId: string | undefined): void {
  show(trail, passageId);
  const departure = trail.at(-1);
  if (passageId || !departure) return;
  // Only the control knows where it leads.
  repeatingClick = true;
  controlAt(departure.place)?.click();
  repeatingClick = false;
}

function show(trail: Departure[], passageId?: string): void {
  useSpotlight.setState({ trail, current: passageId ? { passageId } : undefined });
}

function presentEntry(): Entry {
  return { depth: 0, ...history.state };
}
