import { type ComponentProps, lazy } from "react";
import type { Run } from "../api/types";
import { useStored, writeStored } from "../lib/storage";
import { OnDemand } from "../ui/on-demand";

const UsageFigures = lazy(() => import("./usage-figures"));

export function useShowUsage(): [boolean, (shown: boolean) => void] {
  return [useStored("usage") !== null, (shown) => writeStored("usage", shown ? "shown" : null)];
}

/** A shared run has no record of its calls. */
export function hasUsage(run: Run): boolean {
  return run.calls.length > 0;
}

/** The tokens, time and cost of a turn or a run, for a reader who has turned them on. */
export function Usage(of: ComponentProps<typeof UsageFigures>) {
  const [shown] = useShowUsage();
  return (
    shown && (
      <OnDemand>
        <UsageFigures {...of} />
      </OnDemand>
    )
  );
}
