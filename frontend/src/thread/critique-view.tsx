import { Check, GitBranchPlus, Swords } from "lucide-react";
import { useMemo } from "react";
import type { Turn } from "../api/types";
import { CitationButton } from "../citations/citation-button";
import { useRecord } from "../citations/record";
import { count } from "../lib/format";
import { Markdown } from "../markdown/markdown";
import { hasStanding } from "../result/standing";
import { brokeOff } from "../runs/progress";
import { Disclosure } from "../ui/disclosure";
import { type ShownCritique, STANCE_WORDS } from "./critique-draft";
import "./critique-view.css";

const STANCE_ICONS = { agree: Check, challenge: Swords, extend: GitBranchPlus };

interface Props {
  critique: ShownCritique;
  turn: Turn;
  citedId: string | undefined;
}

export function CritiqueView({ critique, turn, citedId }: Props) {
  const { points, position, moved_by, dropped } = critique;
  const positionCited = citedId !== undefined && citedId === turn.passages.at(-1)?.id;
  const { brief } = useRecord();
  // Seats say this of any point that they accept. The brief tells who really changed sides.
  const lead = brief && !hasStanding(brief) ? "Changed its mind after" : "Says it was moved by";

  return (
    <div className="critique">
      {points.length > 0 && (
        <ul>
          {points.map((point) => {
            const Icon = STANCE_ICONS[point.stance];
            return (
              <li key={point.passage_id}>
                <p className="critique-lead">
                  <Icon /> {STANCE_WORDS[point.stance]}{" "}
                  <CitationButton passageId={point.target} from="critique" />
                </p>
                <Passage
                  text={point.text}
                  cited={point.passage_id === citedId}
                  ends={!position && point === points.at(-1) ? turn : undefined}
                />
              </li>
            );
          })}
        </ul>
      )}
      {position && (
        <div className="critique-position">
          <p className="eyebrow">Position</p>
          <Passage text={position} cited={positionCited} ends={turn} />
        </div>
      )}
      {moved_by.length > 0 && (
        <p className="critique-lead">
          {lead}{" "}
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
  cited: boolean;
  /** The turn, if its text ends with this passage. */
  ends: Turn | undefined;
}

function Passage({ text, cited, ends }: PassageProps) {
  const whole = useMemo(() => ({ start: 0, end: text.length }), [text]);
  return (
    <Markdown
      text={text}
      streaming={ends?.status === "streaming"}
      unfinished={ends && brokeOff(ends)}
      cited={cited ? whole : undefined}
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
