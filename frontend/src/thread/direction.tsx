import { lazy } from "react";
import type { Run } from "../api/types";
import { useRecord } from "../citations/record";
import { TurnLink } from "../citations/turn-link";
import { isChange, isDirect, leadOf } from "../runs/leading";
import { MODE_NAMES } from "../runs/progress";
import { Disclosure } from "../ui/disclosure";
import { OnDemand } from "../ui/on-demand";

const ShownPriorArt = lazy(() => import("../decisions/shown-prior-art"));
const RunCards = lazy(() => import("./run-cards"));

const ORIGINS = {
  web: "",
  cli: "From the command line",
  mcp: "Through MCP",
  api: "Through the API",
};

/** The line above the question: what kind of run this is, and who leads it. */
export function RunKind({ run }: { run: Run }) {
  const { mode, protocol, about_turn, template, web_search, origin } = run;
  const lead = useRecord().seats.find(({ label }) => label === leadOf(run));
  const facts = [
    isDirect(run) ? "Direct answer" : `${MODE_NAMES[mode]} council`,
    lead && `${protocol.replace(/^./, (first) => first.toUpperCase())}, led by ${lead.name}`,
    isChange(run) && "Change",
    template?.name,
    web_search && "Internet access",
    origin && ORIGINS[origin],
  ];
  return (
    <p className="eyebrow">
      {facts.filter(Boolean).join(" · ")}
      {about_turn && (
        <>
          {" · About"}
          <TurnLink id={about_turn} from="question" />
        </>
      )}
    </p>
  );
}

/** What the council was told beside the question. */
export function Direction({ run }: { run: Run }) {
  const { template, prior_art } = run;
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
          <OnDemand>
            <RunCards run={run} cast={cast} />
          </OnDemand>
        </Disclosure>
      )}
    </>
  );
}
