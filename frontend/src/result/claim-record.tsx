// What opens under a claim: the passages behind its marks, or behind an older brief's counts.
import type { BriefItem } from "../api/types";
import { CitationButton } from "../citations/citation-button";
import { useRecord } from "../citations/record";
import { SeatName } from "../seats/seat-badge";
import { describeStanding } from "./marks";
import type { Count } from "./standing";

export default function ClaimRecord({ item, counts }: { item: BriefItem; counts: Count[] }) {
  return counts.length > 0 ? (
    <CountsRecord item={item} counts={counts} />
  ) : (
    <StandingRecord item={item} />
  );
}

function StandingRecord({ item }: { item: BriefItem }) {
  const { proposer } = useRecord();
  return (
    <div className="claim-record">
      <dl>
        {item.standing.map((standing) => (
          <div key={standing.seat} className="claim-stance">
            <dt>
              <Seat label={standing.seat} />
            </dt>
            <dd>
              {describeStanding(standing, item.section, proposer)}{" "}
              <Passages ids={standing.passage_ids} />
            </dd>
          </div>
        ))}
        <Support item={item} />
      </dl>
    </div>
  );
}

function CountsRecord({ item, counts }: { item: BriefItem; counts: Count[] }) {
  return (
    <div className="claim-record">
      <dl>
        {counts
          .filter(({ voices }) => voices.length > 0)
          .map(({ words, voices }) => (
            <div key={words}>
              <dt className="hint">{words}</dt>
              {voices.map(({ seat, passage_ids }) => (
                <dd key={seat} className="claim-voice">
                  <Seat label={seat} /> <Passages ids={passage_ids} />
                </dd>
              ))}
            </div>
          ))}
        <Support item={item} />
      </dl>
      <p className="hint">
        The server counts these from the cited passages and the replies to them. A seat that said
        the same in a passage that is not cited is not counted.
      </p>
    </div>
  );
}

function Seat({ label }: { label: string }) {
  const seat = useRecord().seats.find((each) => each.label === label);
  return seat && <SeatName seat={seat} />;
}

function Passages({ ids }: { ids: string[] }) {
  return ids.map((id) => <CitationButton key={id} passageId={id} from="claim" />);
}

function Support({ item }: { item: BriefItem }) {
  if (item.support !== "supported") return null;
  return (
    <div>
      <dt className="hint">The checker found it supported by what it cites</dt>
      <dd dir="auto">{item.support_reason || "It gave no reason."}</dd>
    </div>
  );
}
