import { memo } from "react";
import type { Brief, BriefItem, RejectedItem } from "../api/types";
import { CitationButton } from "../citations/citation-button";
import { count } from "../lib/format";
import { Markdown } from "../markdown/markdown";
import { Disclosure } from "../ui/disclosure";
import { sectionsOf } from "./sections";
import "./brief-view.css";

/** A longer answer is set at reading size. */
const HEADLINE_CHARS = 320;

/** Headings for the server's `detail`, which names the citation or figure at fault. */
const REASONS: Record<RejectedItem["reason"], string> = {
  MALFORMED: "Unreadable",
  NO_CITATION: "No source",
  UNKNOWN_TURN: "Unknown source",
  UNKNOWN_PASSAGE: "Unknown source",
  TURN_NOT_CITABLE: "Unusable source",
  SINGLE_VOICE: "Only one voice",
  FIGURE_NOT_IN_SOURCE: "Unsourced figure",
  UNSUPPORTED: "Unsupported",
};

export const BriefView = memo(function BriefView({ brief }: { brief: Brief }) {
  const sections = sectionsOf(brief);
  return (
    <div className="brief">
      {sections[0]?.section !== "answer" && (
        <p className="hint">The organizer gave no direct answer that passed the citation check.</p>
      )}
      {sections.map(({ section, title, items }) => (
        <div key={section} className="brief-section" data-section={section}>
          <h4 className="eyebrow">{title}</h4>
          <ul>
            {items.map((item) => (
              <Claim key={item.text} item={item} />
            ))}
          </ul>
        </div>
      ))}
    </div>
  );
});

function Claim({ item }: { item: BriefItem }) {
  return (
    <li className="claim" data-long={item.text.length > HEADLINE_CHARS || undefined}>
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
    </li>
  );
}

export function RejectedItems({ items }: { items: RejectedItem[] }) {
  return (
    <div className="rejected">
      <Disclosure summary={`${count(items.length, "item")} rejected by the citation check`}>
        <p className="hint">The organizer wrote these too. They are not part of the brief.</p>
        <ul>
          {items.map(({ text, reason, detail }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes
            <li key={index}>
              <p className="rejected-text verbatim" dir="auto">
                {text}
              </p>
              <p className="hint">
                <strong>{REASONS[reason]}.</strong> {detail}
              </p>
            </li>
          ))}
        </ul>
      </Disclosure>
    </div>
  );
}
