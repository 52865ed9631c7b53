import type { Finding, Review, Revision, Turn } from "../api/types";
import { Severity } from "../result/finding";
import { useCiting } from "../sources/citing";
import { quotesOf, resolve } from "../sources/references";
import { SourceButton } from "../sources/source-button";
import { about, type ChangeRun, turnsOn } from "./record";
import { Status } from "./status";
import { Seat, Turns } from "./turns";

/** What each reviewer said of a revision. */
export function Reviews({ run, revision }: { run: ChangeRun; revision: Revision }) {
  const reviews = about(revision, run.change.reviews);
  const turns = turnsOn(run, revision);
  return (
    <ul className="change-list" aria-label="Reviews">
      {run.change.reviewers.map((label) => {
        const review = reviews.find(({ seat }) => seat === label);
        const own = turns.filter(({ seat }) => seat === label);
        return (
          <li key={label}>
            <p className="change-line">
              {review ? <Verdict review={review} /> : <NoReview turns={own} />}{" "}
              <Seat label={label} />
            </p>
            {review && review.unread.length > 0 && (
              <p className="change-line">
                <Status look="warning">Not read whole</Status> It had no room for the whole diff of{" "}
                {review.unread.join(", ")}.
              </p>
            )}
            {review?.findings.map((finding, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a review never changes
              <FindingView key={index} finding={finding} />
            ))}
            <Turns noun="Review" turns={own} />
          </li>
        );
      })}
    </ul>
  );
}

function Verdict({ review: { verdict, findings } }: { review: Review }) {
  if (verdict === null) return <Status look="warning">No approval: the review failed</Status>;
  if (verdict === "veto") return <Status look="grave">Vetoes</Status>;
  if (verdict === "request_changes") return <Status look="returned">Asks for changes</Status>;
  return findings.some(({ severity }) => severity === "blocking") ? (
    <Status look="returned">No approval: a blocking finding</Status>
  ) : (
    <Status look="good">Approves</Status>
  );
}

function NoReview({ turns }: { turns: Turn[] }) {
  return turns.some(({ status }) => status === "streaming") ? (
    <Status look="busy">Reviewing</Status>
  ) : (
    <Status look="absent">No review</Status>
  );
}

function FindingView({ finding: { severity, cites, text } }: { finding: Finding }) {
  const { sources } = useCiting();
  const lines = cites.flatMap((cite) => resolve(sources, cite)?.passages ?? []);
  return (
    <div className="change-finding">
      <p className="finding-heading">
        <Severity severity={severity} />{" "}
        {quotesOf(
          sources,
          lines.map(({ id }) => id),
        ).map((quote) => (
          <SourceButton key={quote.source.id} quote={quote} from="review" />
        ))}
      </p>
      <p className="verbatim" dir="auto">
        {text}
      </p>
    </div>
  );
}
