import { ChevronRight, CircleDashed, Waypoints } from "lucide-react";
import { lazy, use, useState } from "react";
import type { BriefItem } from "../api/types";
import { CitationButton, CitationsJump } from "../citations/citation-button";
import { useRecord } from "../citations/record";
import { depart } from "../citations/spotlight";
import { ShowOnMap } from "../map/map-section";
import { Markdown } from "../markdown/markdown";
import { useCiting } from "../sources/citing";
import { quotesOf } from "../sources/references";
import { SourceButton } from "../sources/source-button";
import { Callout } from "../ui/callout";
import { OnDemand } from "../ui/on-demand";
import { FindingHeading, Locations } from "./finding";
import { remarkOn } from "./findings";
import { SeatMarks } from "./seat-marks";
import { countsOf, hasStanding, LOW_OVERLAP, OWN_KNOWLEDGE, seatsThatAnswered } from "./standing";
import "./claim.css";

const ClaimRecord = lazy(() => import("./claim-record"));

/** A longer answer is set at reading size. */
const HEADLINE_CHARS = 320;

interface Props {
  item: BriefItem;
  /** Its place among the brief's claims. */
  number: number;
  /** The brief then says so as a whole, and not under every claim. */
  noneChecked: boolean;
}

export function Claim({ item, number, noneChecked }: Props) {
  const { brief, finishedTurns } = useRecord();
  const marked = brief !== null && hasStanding(brief);
  const counts = marked ? [] : countsOf(item, seatsThatAnswered(finishedTurns));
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
      {item.severity && brief && (
        <FindingHeading item={item} severity={item.severity} remark={remarkOn(item, brief)} />
      )}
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
      <div className="claim-standing" data-marked={marked || undefined}>
        {item.standing.length > 0 && (
          <button
            type="button"
            className="claim-marks"
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          >
            <span className="sr-only">Who stands where: </span>
            <SeatMarks item={item} /> <ChevronRight className="chevron" />
          </button>
        )}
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
        {marked && <Evidence item={item} />}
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
      {open && (
        <OnDemand>
          <ClaimRecord item={item} counts={counts} />
        </OnDemand>
      )}
    </li>
  );
}

/** The sources that a claim's quotes cite. A finding has its code in its heading. */
function Evidence({ item }: { item: BriefItem }) {
  const located = item.locations.map(({ source_id }) => source_id);
  const quotes = quotesOf(useCiting().sources, item.evidence).filter(
    ({ source }) => !located.includes(source.id),
  );
  return (
    <span className="claim-evidence">
      {item.evidence.length === 0
        ? OWN_KNOWLEDGE
        : (!item.severity || quotes.length > 0) && "Rests on "}
      {!item.severity && <Locations item={item} />}
      {quotes.map((quote) => (
        <SourceButton key={quote.source.id} quote={quote} from="claim" />
      ))}
    </span>
  );
}
