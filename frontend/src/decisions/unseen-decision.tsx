import type { Decision } from "../api/types";
import { Callout } from "../ui/callout";
import { Outcome } from "./outcome";

/** A decision that arrived from elsewhere while the form was open. */
export function UnseenDecision({ decision, onRead }: { decision: Decision; onRead(): void }) {
  return (
    <Callout
      tone="warning"
      role="alert"
      title="Another decision was recorded while you were writing. Yours would supersede it."
      action={
        // It appears about where Record was, so the second half of a double click may land on it.
        <button type="button" className="button" onClick={({ detail }) => detail < 2 && onRead()}>
          I have read it
        </button>
      }
    >
      <Outcome outcome={decision.outcome} /> <bdi className="verbatim">{decision.text}</bdi>
    </Callout>
  );
}
