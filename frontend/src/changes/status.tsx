import {
  Check,
  Circle,
  CircleMinus,
  CircleStop,
  Hourglass,
  LoaderCircle,
  OctagonX,
  TriangleAlert,
  Undo2,
  X,
} from "lucide-react";
import type { ReactNode } from "react";

const LOOKS = {
  pending: { Icon: Circle, tone: "plain" },
  waiting: { Icon: Hourglass, tone: "caution" },
  busy: { Icon: LoaderCircle, tone: "busy" },
  good: { Icon: Check, tone: "good" },
  warning: { Icon: TriangleAlert, tone: "caution" },
  returned: { Icon: Undo2, tone: "caution" },
  failed: { Icon: X, tone: "danger" },
  grave: { Icon: OctagonX, tone: "danger" },
  stopped: { Icon: CircleStop, tone: "plain" },
  absent: { Icon: CircleMinus, tone: "plain" },
};

export type Look = keyof typeof LOOKS;

/** A state in a word or two. Its colour and icon only repeat them. */
export function Status({ look, children }: { look: Look; children: ReactNode }) {
  const { Icon, tone } = LOOKS[look];
  return (
    <span className="change-status" data-tone={tone}>
      <Icon className={look === "busy" ? "spin" : undefined} /> {children}
    </span>
  );
}
