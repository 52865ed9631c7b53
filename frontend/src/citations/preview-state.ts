import { create } from "zustand";
import type { SourceQuote } from "../sources/references";
import type { TurnPassage } from "./record";

/** Long enough for the pointer to cross from a citation to its preview. */
const LINGER_MS = 150;

export type Subject = { passage: TurnPassage; remark: string | undefined } | SourceQuote;

export interface Preview {
  anchor: HTMLElement;
  subject: Subject;
}

export const usePreview = create<{ preview?: Preview }>(() => ({}));
let closing: number | undefined;

export function showPreview(preview: Preview): void {
  clearTimeout(closing);
  usePreview.setState({ preview });
}

export function hidePreview({ linger = false } = {}): void {
  clearTimeout(closing);
  if (linger) closing = window.setTimeout(hidePreview, LINGER_MS);
  else usePreview.setState({ preview: undefined });
}
