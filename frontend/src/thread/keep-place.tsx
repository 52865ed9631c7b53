import { Component, type ReactNode, type RefObject } from "react";
import type { LiveEdge } from "./live-edge";

interface Props {
  firstRunId: string | undefined;
  content: RefObject<HTMLElement | null>;
  edge: RefObject<LiveEdge | null>;
  /** The control that loads earlier runs, for as long as there are any. */
  children: ReactNode;
}

interface Place {
  run: Element;
  top: number;
  focused: Element | null;
}

/**
 * Keeps the view and the focus where they are when runs are put above the first. It is a class,
 * because no hook can measure the page just before React changes it.
 */
export class KeepPlace extends Component<Props> {
  override getSnapshotBeforeUpdate(before: Props): Place | null {
    if (before.firstRunId === this.props.firstRunId) return null;
    const runs = [...(this.props.content.current?.children ?? [])];
    const run = runs.find((each) => each.getBoundingClientRect().top >= 0) ?? runs.at(-1);
    if (!run) return null;
    return { run, top: run.getBoundingClientRect().top, focused: document.activeElement };
  }

  override componentDidUpdate(_props: Props, _state: unknown, place: Place | null) {
    if (!place) return;
    this.props.edge.current?.hold(place.run, place.top);
    // The control goes with the last page. The chat's first run then takes its focus.
    const first = this.props.content.current?.firstElementChild;
    if (place.focused?.isConnected === false && first instanceof HTMLElement) {
      first.tabIndex = -1;
      first.focus({ preventScroll: true });
    }
  }

  override render() {
    return this.props.children;
  }
}
