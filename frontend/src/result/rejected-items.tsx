import { lazy } from "react";
import type { Brief } from "../api/types";
import { count } from "../lib/format";
import { Disclosure } from "../ui/disclosure";
import { OnDemand } from "../ui/on-demand";

const RejectedList = lazy(() => import("./rejected-list"));

export function RejectedItems({ brief }: { brief: Brief }) {
  return (
    <div className="rejected" data-place="rejected">
      <Disclosure summary={`${count(brief.rejected.length, "item")} rejected by the checks`}>
        <p className="hint">The organizer wrote these too. They are not part of the brief.</p>
        <OnDemand>
          <RejectedList brief={brief} />
        </OnDemand>
      </Disclosure>
    </div>
  );
}
