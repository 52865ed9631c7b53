import { ChevronRight, CircleDashed, Waypoints } from "lucide-react";
import { use, useState } from "react";
import type { BriefItem } from "../api/types";
import { CitationButton, CitationsJump } from "../citations/citation-button";
import { useSources } from "../citations/sources";
import { depart } from "../citations/spotlight";
import { ShowOnMap } from "../map/map-section";
import { Markdown } from "../markdown/markdown";
import { SeatName } from "../seats/seat-badge";
import { Callout } from "../ui/callout";
import { type Count, countsOf, LOW_OVERLAP } from "./standing";
import "./claim.css";

/** A longer answer is set at reading size. */
const HEADLINE_CHARS = 320;

interface Props {
  item: BriefItem;
  /** Its place among the brief's items. */
  number: number;
  /** The brief then says so as a whole, and not under every claim. */
  noneChecked: boolean;
}

export function Claim({ item, number, noneChecked }: Props) {
  const counts = countsOf(item, useSources().seats.length);
  const showOnMap = use(ShowOnMap);
  const jumps = use(CitationsJump);
  const [open, setOpen] = useState(false);
  const unchecked = item.support === "unchecked";

  return (
    <li
      className="claim"
      data-place={`claim ${number}`}
      data-long={item.text.length > HEADLINE_CHARS || undefined}
    >
      <Markdown text={item.text} />{" "}
      <span className="claim-citations">
        {item.citations.map(({ passage_id, reanchored, cited_as }) => (
          <CitationButton
            key={`${passage_id} ${cited_as}`}
            passageId={passage_id}
            from="claim"
            remark={
              reanchored
                ? `The organizer cited ${cited_as}, which did not match the claim. This passage of the same turn does.`
                : undefined
            }
          />
        ))}
      </span>
      {item.support === "partial" && (
        <Callout tone="warning" title="Partly supported.">
          <bdi>{item.support_reason}</bdi>
        </Callout>
      )}
      {unchecked && item.low_overlap && (
        <Callout tone="warning" title="Unchecked.">
          {LOW_OVERLAP}
        </Callout>
      )}
      <div className="claim-standing">
        {unchecked && !item.low_overlap && !noneChecked && (
          <span className="caution">
            <CircleDashed /> Unchecked
          </span>
        )}
        {counts.length > 0 && (
          <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
            <ChevronRight className="chevron" /> {counts.map(({ words }) => words).join(" · ")}
          </button>
        )}
        {jumps && (
          <button
            type="button"
            data-place="show on the map"
            aria-label="Show on the map"
            onClick={({ currentTarget }) => {
              depart(currentTarget, "claim");
              showOnMap({ claim: item });
            }}
          >
            <Waypoints /> Map
          </button>
        )}
      </div>
      {open && <ClaimRecord item={item} counts={counts} />}
    </li>
  );
}

/** The passages behind each count. */
function ClaimRecord({ item, counts }: { item: BriefItem; counts: Count[] }) {
  const { seats } = useSources();
  return (
    <div className="claim-record">
      <dl>
        {counts
          .filter(({ voices }) => voices.length > 0)
          .map(({ words, voices }) => (
            <div key={words}>
              <dt className="hint">{words}</dt>
              {voices.map(({ seat: label, passage_ids }) => {
                const seat = seats.find((each) => each.label === label);
                return (
                  <dd key={label} className="claim-voice">
                    {seat && <SeatName seat={seat} />}{" "}
                    {passage_ids.map((id) => (
                      <CitationButton key={id} passageId={id} from="claim" />
                    ))}
                  </dd>
                );
              })}
            </div>
          ))}
        {item.support === "supported" && (
          <div>
            <dt className="hint">The checker found it supported by what it cites</dt>
            <dd dir="auto">{item.support_reason || "It gave no reason."}</dd>
          </div>
        )}
      </dl>
      <p className="hint">
        The server counts these from the cited passages and the replies to them. A seat that said
        the same in a passage that is not cited is not counted.
      </p>
    </div>
  );
}
