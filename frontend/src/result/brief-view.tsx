import { memo } from "react";
import type { Brief, RejectedItem } from "../api/types";
import { count } from "../lib/format";
import { Disclosure } from "../ui/disclosure";
import { Claim } from "./claim";
import { Omitted } from "./omitted";
import { sectionsOf } from "./sections";
import { isUnchecked } from "./standing";
import "./brief-view.css";

/** Headings for the server's `detail`, which names the citation or figure at fault. */
const REASONS: Record<RejectedItem["reason"], string> = {
  MALFORMED: "Unreadable",
  NO_CITATION: "No source",
  UNKNOWN_TURN: "Unknown source",
  UNKNOWN_PASSAGE: "Unknown source",
  TURN_NOT_CITABLE: "Unusable source",
  SINGLE_VOICE: "Only one voice",
  FIGURE_NOT_IN_SOURCE: "Unsourced figure",
  UNSUPPORTED: "Unsupported, says the checker",
};

export const BriefView = memo(function BriefView({ brief }: { brief: Brief }) {
  const sections = sectionsOf(brief);
  const noneChecked = isUnchecked(brief.items);
  return (
    <div className="brief">
      {sections[0]?.section !== "answer" && (
        <p className="hint">The organizer gave no direct answer that passed the checks.</p>
      )}
      {sections.map(({ section, title, items }) => (
        <div key={section} className="brief-section" data-section={section}>
          <h4 className="eyebrow">{title}</h4>
          <ul>
            {items.map((item) => (
              <Claim
                key={item.text}
                item={item}
                number={brief.items.indexOf(item)}
                noneChecked={noneChecked}
              />
            ))}
          </ul>
        </div>
      ))}
      {brief.omitted.length > 0 && <Omitted omissions={brief.omitted} />}
    </div>
  );
});

export function RejectedItems({ items }: { items: RejectedItem[] }) {
  return (
    <div className="rejected">
      <Disclosure summary={`${count(items.length, "item")} rejected by the checks`}>
        <p className="hint">The organizer wrote these too. They are not part of the brief.</p>
        <ul>
          {items.map(({ text, reason, detail }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes
            <li key={index}>
              <p className="rejected-text verbatim" dir="auto">
                {text}
              </p>
              <p className="hint">
                <strong>{REASONS[reason]}.</strong> <bdi>{detail}</bdi>
              </p>
            </li>
          ))}
        </ul>
      </Disclosure>
    </div>
  );
}
