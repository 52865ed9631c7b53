import type { Omission } from "../api/types";
import { CitationButton } from "../citations/citation-button";
import { useRecord } from "../citations/record";
import { Markdown } from "../markdown/markdown";
import { Disclosure } from "../ui/disclosure";

/** A long debate leaves dozens of challenges uncited, which would bury the brief. */
const SHOWN_AT_ONCE = 3;

interface Props {
  omissions: Omission[];
  /** Whether the challenges that the debate settled have been taken out. */
  open: boolean;
}

/** The dissent that no claim cites. The server finds it, so the organizer cannot hide it. */
export function Omitted({ omissions, open }: Props) {
  const seats = omissions.filter(({ passage_id }) => !passage_id);
  const challenges = omissions.filter(({ passage_id }) => passage_id);
  const rest = challenges.slice(SHOWN_AT_ONCE);
  return (
    <div className="brief-section" data-section="omitted" data-place="omitted">
      <h4 className="eyebrow">Left out of the brief</h4>
      <div className="omissions">
        <p className="hint">
          No claim cites this dissent{open && ", and the record does not show it settled"}. The
          server lists it, not the organizer.
        </p>
        <OmissionList omissions={[...seats, ...challenges.slice(0, SHOWN_AT_ONCE)]} />
        {rest.length > 0 && (
          <Disclosure summary={`${rest.length} more`}>
            <OmissionList omissions={rest} />
          </Disclosure>
        )}
      </div>
    </div>
  );
}

function OmissionList({ omissions }: { omissions: Omission[] }) {
  return (
    <ul className="omissions">
      {omissions.map((omission) => (
        <OmissionItem key={omission.passage_id ?? omission.seat} {...omission} />
      ))}
    </ul>
  );
}

function OmissionItem({ seat, passage_id, target, quote }: Omission) {
  const { seats, finishedTurns } = useRecord();
  const model = seats.find(({ label }) => label === seat)?.name;
  // A model that sits twice may well be cited from its other seat.
  const sitsOnce = seats.filter((each) => each.name === model).length === 1;
  const name = sitsOnce ? model : `Seat ${seat}`;

  if (!passage_id) {
    const opening = finishedTurns.find((turn) => turn.seat === seat && turn.passages.length > 0);
    const passage = opening?.passages[0];
    return (
      <li className="hint">
        {name} is never cited.{" "}
        {passage && (
          <>
            Its {opening.round === 0 ? "answer" : "reply"} begins at{" "}
            <CitationButton passageId={passage.id} from="brief" />
          </>
        )}
      </li>
    );
  }
  return (
    <li className="omission">
      <p className="hint">
        {name} challenged {target ? <CitationButton passageId={target} from="brief" /> : "a seat"}
      </p>
      <div className="claim">
        <Markdown text={quote ?? ""} />{" "}
        <span className="claim-citations">
          <CitationButton passageId={passage_id} from="brief" />
        </span>
      </div>
    </li>
  );
}
