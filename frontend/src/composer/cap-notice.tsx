import type { Estimate, Model } from "../api/types";
import { formatUsd } from "../lib/format";
import { Callout } from "../ui/callout";
import { type CapProblem, chooseCap } from "./cap";
import { describeProblem, leastCap } from "./cap-words";

const TITLES: Record<CapProblem, string> = {
  unreadable: "The cost cap is not an amount.",
  unpriced: "The cost cap cannot be kept.",
  "too-low": "The cost cap is too low.",
};

interface Props {
  problem: CapProblem;
  estimate: Estimate | undefined;
  models: Model[];
  onChange(): void;
}

/** Says why the cap holds the question back, and offers the nearest way on. */
export default function CapNotice({ problem, estimate, models, onChange }: Props) {
  const raised = problem === "too-low" && estimate ? leastCap(estimate) : null;
  const mend = (
    <button
      type="button"
      className="button"
      onClick={() => {
        chooseCap(raised);
        onChange();
      }}
    >
      {raised ? `Raise it to ${formatUsd(raised)}` : "Remove the cap"}
    </button>
  );
  return (
    <Callout tone="warning" role="alert" title={TITLES[problem]} action={mend}>
      <span>{describeProblem(problem, estimate, models)}</span>
    </Callout>
  );
}
