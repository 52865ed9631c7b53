import { lazy } from "react";
import type { Run } from "../api/types";
import { useRecord } from "../citations/record";
import { MODE_NAMES } from "../runs/progress";
import { SeatName } from "../seats/seat-badge";
import { Disclosure } from "../ui/disclosure";
import { OnDemand } from "../ui/on-demand";

const ShownPriorArt = lazy(() => import("../decisions/shown-prior-art"));

const ORIGINS = {
  web: "",
  cli: "From the command line",
  mcp: "Through MCP",
  api: "Through the API",
};

export function kindOf({ mode, template, web_search, origin }: Run): string {
  const facts = [template?.name, web_search && "Internet access", origin && ORIGINS[origin]];
  return [`${MODE_NAMES[mode]} council`, ...facts].filter(Boolean).join(" · ");
}

/** What the council was told beside the question. */
export function Direction({ run: { template, prior_art } }: { run: Run }) {
  const cast = useRecord().seats.filter(({ role }) => role);
  const summary = cast.length === 0 ? "Focus" : template ? "Roles and focus" : "Roles";
  return (
    <>
      {prior_art.length > 0 && (
        <OnDemand>
          <ShownPriorArt decisions={prior_art} />
        </OnDemand>
      )}
      {(cast.length > 0 || template) && (
        <Disclosure summary={summary}>
          <dl className="run-cards">
            {cast.map((seat) => (
              <div key={seat.label}>
                <dt>
                  <SeatName seat={seat} />
                </dt>
                <dd className="hint verbatim">{seat.role?.card}</dd>
              </div>
            ))}
            {template && (
              <div>
                <dt>Organizer's focus</dt>
                <dd className="hint verbatim">{template.focus}</dd>
              </div>
            )}
          </dl>
        </Disclosure>
      )}
    </>
  );
}
