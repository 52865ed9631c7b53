import { create } from "zustand";
import { turnIdOf } from "./sources";

/** One click on a citation. A second click on the same one is a new jump. */
export interface Jump {
  passageId: string;
  origin: HTMLElement;
  from: "claim" | "critique";
  /** Set once the view has gone there, so that reopening the round does not go there again. */
  landed?: boolean;
}

interface Spotlight {
  /** The jump whose passage is highlighted. */
  current: Jump | undefined;
  /** The ways back, oldest first: a claim may lead to a critique, and that to an answer. */
  trail: Jump[];
}

export const useSpotlight = create<Spotlight>(() => ({ current: undefined, trail: [] }));

/** The current jump if it lands in one of these turns, so that no other turn renders again. */
export function useJumpInto(turnIds: readonly string[]): Jump | undefined {
  return useSpotlight(({ current }) =>
    current && turnIds.includes(turnIdOf(current.passageId)) ? current : undefined,
  );
}

export function jumpTo(jump: Jump): void {
  useSpotlight.setState(({ trail }) => ({
    current: jump,
    trail: jump.from === "claim" ? [jump] : [...trail.filter(isNotFrom(jump.origin)), jump],
  }));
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

function isNotFrom(origin: HTMLElement) {
  return (jump: Jump) => jump.origin !== origin;
}
