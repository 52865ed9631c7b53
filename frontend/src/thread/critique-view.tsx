import { Check, GitBranchPlus, Swords } from "lucide-react";
import { useMemo } from "react";
import type { Turn } from "../api/types";
import { CitationButton } from "../citations/citation-button";
import { useRecord } from "../citations/record";
import type { Span } from "../lib/code-points";
import { count } from "../lib/format";
import { Markdown } from "../markdown/markdown";
import { hasStanding } from "../result/standing";
import { isLeadTurn } from "../runs/leading";
import { brokeOff, stageOf } from "../runs/progress";
import { Disclosure } from "../ui/disclosure";
import { LEAD_WORDS, type ShownCritique, STANCE_WORDS, spanInPosition } from "./critique-draft";
import "./critique-view.css";

const STANCE_ICONS = { agree: Check, challenge: Swords, extend: GitBranchPlus };

interface Props {
  critique: ShownCritique;
  turn: Turn;
  citedId: string | undefined;
}

export function CritiqueView({ critique, turn, citedId }: Props) {
  const { points, position, moved_by, dropped } = critique;
  const inPosition = useMemo(() => spanInPosition(turn, citedId), [turn, citedId]);
  const { brief, led, stages } = useRecord();
  const leads = isLeadTurn(led, turn);
  const stances = leads ? LEAD_WORDS : STANCE_WORDS;
  // Seats say this of any point that they accept. The brief tells who really changed sides.
  const moved = brief && !hasStanding(brief) ? "Changed its mind after" : "Says it was moved by";

  return (
    <div className="critique">
      {points.length > 0 && (
        <ul>
          {points.map((point) => {
            const Icon = STANCE_ICONS[point.stance];
            const whole = { start: 0, end: point.text.length };
            return (
              <li key={point.passage_id}>
                <p className="critique-lead">
                  <Icon /> {stances[point.stance]}{" "}
                  <CitationButton passageId={point.target} from="critique" />
                </p>
                <Passage
                  text={point.text}
                  cited={point.passage_id === citedId ? whole : undefined}
                  ends={!position && point === points.at(-1) ? turn : undefined}
                />
              </li>
            );
          })}
        </ul>
      )}
      {position && (
        <div className="critique-position">
          <p className="eyebrow">{leads ? stageOf(stages, turn)?.name : "Position"}</p>
          <Passage text={position} cited={inPosition} ends={turn} />
        </div>
      )}
      {moved_by.length > 0 && (
        <p className="critique-lead">
          {moved}{" "}
          {moved_by.map((id) => (
            <CitationButton key={id} passageId={id} from="critique" />
          ))}
        </p>
      )}
      {dropped.length > 0 && <DroppedPoints dropped={dropped} />}
    </div>
  );
}

interface PassageProps {
  text: string;
  cited: Span | undefined;
  /** The turn, if its text ends with this passage. */
  ends: Turn | undefined;
}

function Passage({ text, cited, ends }: PassageProps) {
  return (
    <Markdown
      text={text}
      streaming={ends?.status === "streaming"}
      unfinished={ends && brokeOff(ends)}
      cited={cited}
    />
  );
}

function DroppedPoints({ dropped }: Pick<ShownCritique, "dropped">) {
  return (
    <Disclosure summary={<span className="caution">{count(dropped.length, "point")} dropped</span>}>
      <ul className="hint">
        {dropped.map(({ text, target, reason }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes
          <li key={index} className="verbatim">
            {/* What a malformed point holds may be raw JSON. */}
            {reason === "MALFORMED"
              ? "A point that was not in the form asked for."
              : `“${text}” It answers ${target}, which is not a passage this seat was shown, so no other model read it.`}
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}
