import { memo } from "react";
import type { Brief, Quote } from "../api/types";
import { useRecord } from "../citations/record";
import { whoSawWhat } from "../runs/leading";
import { Claim } from "./claim";
import { describeNoFindings, findingsOf } from "./findings";
import { Misreports } from "./misreports";
import { Omitted } from "./omitted";
import { OpenObjections, omittedBeside } from "./open-objections";
import { MarksLegend } from "./seat-marks";
import { opensBrief, type Section, sectionsOf } from "./sections";
import { claimsOf, hasStanding, isUnchecked } from "./standing";
import { TallyView } from "./tally-view";
import "./brief-view.css";

interface Props {
  brief: Brief;
  /** Those still open. They qualify the answer, so they come before the other claims. */
  objections: Quote[];
}

export const BriefView = memo(function BriefView({ brief, objections }: Props) {
  const { led, finishedTurns, project } = useRecord();
  const seen = whoSawWhat(led, finishedTurns);
  const omitted = omittedBeside(brief, objections);
  const sections = sectionsOf(brief);
  const answered = brief.items.some(({ section }) => section === "answer");
  return (
    <div className="brief">
      {brief.misreports.length > 0 && <Misreports misreports={brief.misreports} />}
      {sections.filter(opensBrief).map((each) => (
        <Claims key={each.section} brief={brief} {...each} />
      ))}
      {!answered && (
        <p className="hint">The organizer gave no direct answer that passed the checks.</p>
      )}
      {project && findingsOf(brief).length === 0 && (
        <p className="hint">{describeNoFindings(brief)}</p>
      )}
      {brief.tally && <TallyView tally={brief.tally} />}
      {seen && <p className="hint">{seen}</p>}
      <MarksLegend brief={brief} />
      <OpenObjections objections={objections} />
      {sections
        .filter((each) => !opensBrief(each))
        .map((each) => (
          <Claims key={each.section} brief={brief} {...each} />
        ))}
      {omitted.length > 0 && <Omitted omissions={omitted} open={hasStanding(brief)} />}
    </div>
  );
});

function Claims({ brief, section, title, items }: Section & { brief: Brief }) {
  const claims = claimsOf(brief);
  const noneChecked = isUnchecked(claims);
  return (
    <div className="brief-section" data-section={section}>
      <h4 className="eyebrow">{title}</h4>
      <ul>
        {items.map((item) => (
          <Claim
            key={item.text}
            item={item}
            number={claims.indexOf(item)}
            noneChecked={noneChecked}
          />
        ))}
      </ul>
    </div>
  );
}
