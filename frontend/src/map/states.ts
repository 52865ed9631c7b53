import { CircleAlert, CircleStop, LoaderCircle, type LucideIcon, VolumeOff } from "lucide-react";
import type { Turn } from "../api/types";
import { verdictOf } from "../runs/leading";
import type { MapNode } from "./graph";

/** A turn that has no position, because it was not completed. */
export const STATES: Partial<Record<Turn["status"], { Icon: LucideIcon; words: string }>> = {
  streaming: { Icon: LoaderCircle, words: "Writing" },
  refrained: { Icon: VolumeOff, words: "Refrained" },
  failed: { Icon: CircleAlert, words: "Failed" },
  stopped: { Icon: CircleStop, words: "Stopped" },
};

export function wordsFor({ turn, gist }: MapNode): string {
  const verdict = verdictOf(turn);
  if (verdict) return `${verdict}. ${gist}`.trim();
  return STATES[turn.status]?.words ?? (gist || "It stated no position.");
}
