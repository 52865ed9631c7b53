import { create } from "zustand";
import { turnIdOf } from "./sources";

/** A place that the reader has left, and can go back to. */
export interface Departure {
  origin: HTMLElement;
  from: "claim" | "brief" | "map" | "critique";
}

/** One click on a citation. A second click on the same one is a new jump. */
export interface Jump extends Departure {
  /** A bare turn ID leads to the whole turn. */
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

export const useSpotlight = create<Spotlight>(() => ({ current: undefined, trail: [] }));

/** The current jump if it lands in one of these turns, so that no other turn renders again. */
export function useJumpInto(turnIds: readonly string[]): Jump | undefined {
  return useSpotlight(({ current }) =>
    current && turnIds.includes(turnIdOf(current.passageId)) ? current : undefined,
  );
}

export function jumpTo(jump: Jump): void {
  depart(jump, jump);
}

/** Leaves a way back. Every trail starts in the brief, so leaving that starts a new one. */
export function depart(departure: Departure, current?: Jump): void {
  const { origin, from } = departure;
  const earlier = from === "claim" || from === "brief" ? [] : useSpotlight.getState().trail;
  const trail = [...earlier.filter((each) => each.origin !== origin), departure];
  useSpotlight.setState({ current, trail });
}

export function jumpBack(): void {
  // The reader may have closed the round that a jump started from.
  const trail = useSpotlight.getState().trail.filter(({ origin }) => origin.isConnected);
  const origin = trail.pop()?.origin;
  useSpotlight.setState({ current: undefined, trail });
  if (origin) bringIntoView(origin);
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
