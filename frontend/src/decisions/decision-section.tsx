import { Gavel } from "lucide-react";
import { lazy, useRef, useState } from "react";
import type { Decision, Run } from "../api/types";
import { openSignInBecause, useSignedIn } from "../auth/session";
import { useStored } from "../lib/storage";
import { runDraftKey } from "../runs/drafts";
import { isDirect } from "../runs/leading";
import { isActive, resultNoun } from "../runs/progress";
import { OnDemand } from "../ui/on-demand";
import "./decision-section.css";

const DecisionForm = lazy(() => import("./decision-form"));
const DecisionRecord = lazy(() => import("./decision-record"));

/** Under a finished result: what its owner decided, and the way to decide. */
export function DecisionSection({ run, decisions }: { run: Run; decisions: Decision[] }) {
  const signedIn = useSignedIn();
  const place = useRef<HTMLDivElement>(null);
  const draftKey = runDraftKey(run, "decision");
  const drafted = useStored(draftKey) !== null;
  const [opened, setOpened] = useState(false);
  if (isActive(run) || !run.result_sha256) return null;
  const own = decisions.filter(({ run_id }) => run_id === run.id);
  const writing = signedIn && (opened || drafted);

  const words = own.length > 0 ? "Record a new decision" : "Record your decision";
  const button = (
    <button
      type="button"
      className={signedIn && own.length === 0 && !isDirect(run) ? "button" : "button quiet"}
      aria-expanded={signedIn ? false : undefined}
      onClick={() =>
        signedIn ? setOpened(true) : openSignInBecause("A decision is kept with your account.")
      }
    >
      <Gavel /> {signedIn ? words : "Sign in to record your decision"}
    </button>
  );

  return (
    <div ref={place} className="decision-section" tabIndex={-1}>
      <OnDemand>
        {own.length > 0 && <DecisionRecord decisions={own} noun={resultNoun(run)} />}
      </OnDemand>
      <OnDemand standIn={button}>
        {writing ? (
          <DecisionForm
            run={run}
            resultHash={run.result_sha256}
            draftKey={draftKey}
            standing={own.at(-1)}
            takesFocus={opened}
            onClose={() => {
              setOpened(false);
              place.current?.focus({ preventScroll: true });
            }}
          />
        ) : (
          button
        )}
      </OnDemand>
    </div>
  );
}
