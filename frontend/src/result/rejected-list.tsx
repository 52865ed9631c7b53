import type { Brief, RejectedItem } from "../api/types";
import { CitationButton } from "../citations/citation-button";
import { Conflict } from "./conflict";
import { hasStanding } from "./standing";

/** Headings for the server's `detail`, which names the citation or figure at fault. */
const REASONS: Record<RejectedItem["reason"], string> = {
  MALFORMED: "Unreadable",
  NO_CITATION: "No citation",
  UNKNOWN_TURN: "Cites nothing that was said",
  UNKNOWN_PASSAGE: "Cites nothing that was said",
  TURN_NOT_CITABLE: "Unusable citation",
  SINGLE_VOICE: "Only one voice",
  FIGURE_NOT_IN_SOURCE: "Unsourced figure",
  UNSUPPORTED: "Unsupported, says the checker",
};

/** Before seats could cite files and pages, a claim's source was a turn. */
const OLD_REASONS: typeof REASONS = {
  ...REASONS,
  NO_CITATION: "No source",
  UNKNOWN_TURN: "Unknown source",
  UNKNOWN_PASSAGE: "Unknown source",
  TURN_NOT_CITABLE: "Unusable source",
};

export default function RejectedList({ brief }: { brief: Brief }) {
  const reasons = hasStanding(brief) ? REASONS : OLD_REASONS;
  return (
    <ul>
      {brief.rejected.map((item, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes
        <li key={index}>
          <Conflict passageIds={item.conflicts_with}>
            <Rejected item={item} reason={reasons[item.reason]} />
          </Conflict>
        </li>
      ))}
    </ul>
  );
}

function Rejected({ item, reason }: { item: RejectedItem; reason: string }) {
  return (
    <div>
      <p className="rejected-text verbatim" dir="auto">
        {item.text}{" "}
        <span className="claim-citations">
          {item.citations.map(({ passage_id, cited_as }) => (
            <CitationButton key={`${passage_id} ${cited_as}`} passageId={passage_id} from="brief" />
          ))}
        </span>
      </p>
      <p className="hint">
        <strong>{item.conflicts_with.length > 0 ? "Its source says otherwise" : reason}.</strong>{" "}
        <bdi>{item.detail}</bdi>
      </p>
    </div>
  );
}
