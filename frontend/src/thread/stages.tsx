import {
  Check,
  Circle,
  CircleAlert,
  CircleDashed,
  CirclePause,
  CircleStop,
  LoaderCircle,
  TriangleAlert,
} from "lucide-react";
import type { Run, Stage } from "../api/types";
import { isDirect } from "../runs/leading";

const STAGE_LOOKS: Record<Stage["state"], { Icon: typeof Check; words: string }> = {
  done: { Icon: Check, words: "done" },
  active: { Icon: LoaderCircle, words: "in progress" },
  waiting: { Icon: CirclePause, words: "waits for you" },
  pending: { Icon: Circle, words: "to come" },
  skipped: { Icon: CircleDashed, words: "skipped" },
  stopped: { Icon: CircleStop, words: "stopped" },
  incomplete: { Icon: TriangleAlert, words: "incomplete" },
  failed: { Icon: CircleAlert, words: "failed" },
};

export function Stages({ run, wait }: { run: Run; wait: string | undefined }) {
  const { stages } = run;
  const present = stages.findLast(({ state }) => state !== "pending" && state !== "skipped");
  return (
    <>
      {!isDirect(run) && (
        <ol className="stages" aria-label="Stages">
          {stages.map(({ key, name, state }) => {
            const { Icon, words } = STAGE_LOOKS[state];
            return (
              <li
                key={key}
                data-state={state}
                title={`${name}: ${words}`}
                aria-current={(state === "active" || state === "waiting") && "step"}
              >
                <Icon className={state === "active" ? "spin" : undefined} />
                {name}
                <span className="sr-only">: {words}</span>
              </li>
            );
          })}
        </ol>
      )}
      {/* Screen readers hear the stages go by, never the stream of tokens. */}
      <p className="sr-only" aria-live="polite">
        {wait ?? (present && `${present.name} ${STAGE_LOOKS[present.state].words}`)}
      </p>
      {wait && run.status !== "waiting" && (
        <p className="hint run-wait" aria-hidden>
          {wait}
        </p>
      )}
    </>
  );
}
