import type { Decision } from "../api/types";
import { count, formatMoment } from "../lib/format";
import { Disclosure } from "../ui/disclosure";
import { CarryOut } from "./carry-out";
import { Outcome } from "./outcome";
import "./decision-record.css";

const SHORT_HASH_CHARS = 12;

/** One run's decisions, oldest first. The last stands. */
export default function DecisionRecord({
  decisions,
  noun,
}: {
  decisions: Decision[];
  noun: string;
}) {
  const [standing, ...superseded] = decisions.toReversed();
  if (!standing) return null;
  return (
    <article className="decision-record" aria-label="Your decision">
      <header>
        <h3>Your decision</h3> <Outcome outcome={standing.outcome} />
      </header>
      <Entry decision={standing} noun={noun} />
      <CarryOut decision={standing} />
      {superseded.length > 0 && (
        <Disclosure summary={count(superseded.length, "superseded decision")}>
          <ul>
            {superseded.map((decision) => (
              <li key={decision.id}>
                <Outcome outcome={decision.outcome} />
                <Entry decision={decision} noun={noun} />
              </li>
            ))}
          </ul>
        </Disclosure>
      )}
    </article>
  );
}

function Entry({ decision, noun }: { decision: Decision; noun: string }) {
  const { text, created_at, result_sha256 } = decision;
  return (
    <>
      <p className="own-words verbatim" dir="auto">
        {text}
      </p>
      <p className="hint">
        <time dateTime={created_at}>{formatMoment(created_at)}</time> · on {noun}{" "}
        <code title={`SHA-256 ${result_sha256}`}>{result_sha256.slice(0, SHORT_HASH_CHARS)}</code>
      </p>
    </>
  );
}
