import { lazy } from "react";
import { OnDemand } from "../ui/on-demand";
import { Panel } from "../ui/panel";
import type { BreakdownProps } from "./breakdown";
import { LEVEL_WORDS } from "./reading";
import "./ring.css";

const Breakdown = lazy(() => import("./breakdown"));

/** It is faint while it is not `current`: the reading is then for earlier choices or words. */
export function Ring({ current, ...props }: BreakdownProps & { current: boolean }) {
  const { context, percent, level } = props.reading;
  const { compacting } = props.meter;
  const name = `Context window: ${percent}% used. ${compacting ? "Compacting." : LEVEL_WORDS[level]}`;
  return (
    <Panel
      title="Context window"
      align="end"
      className="context-panel"
      trigger={
        <button
          type="button"
          className="button quiet ring-button"
          aria-label={name}
          aria-busy={!current}
          title={name}
        >
          <span>{percent > 100 ? "Full" : `${percent}%`}</span>
          <svg
            className="ring"
            viewBox="-12 -12 24 24"
            data-level={level}
            data-compacting={compacting || undefined}
            aria-hidden="true"
          >
            <circle r="8" />
            <circle
              className="ring-used"
              r="8"
              pathLength="100"
              strokeDasharray={`${Math.max(percent, 2)} 100`}
            />
            {[context.compact_at, context.reject_at].map((mark) => (
              <path
                key={mark}
                d="M6 0h4.6"
                transform={`rotate(${(360 * mark) / context.limit_tokens})`}
              />
            ))}
          </svg>
        </button>
      }
    >
      <OnDemand>
        <Breakdown {...props} />
      </OnDemand>
    </Panel>
  );
}
