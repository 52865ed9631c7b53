import { Scale } from "lucide-react";
import type { Judgement } from "../api/types";
import { CallButton } from "../audit/owner-tools";
import { useRecord } from "../citations/record";
import SeatQuotes from "../citations/seat-quotes";
import { count } from "../lib/format";
import { Disclosure } from "../ui/disclosure";
import "./judgement-view.css";

const VERDICTS: Record<Judgement["verdict"], string> = {
  differ: "The positions still differ",
  settled: "The positions no longer differ in substance",
  nothing_new: "This round brought nothing new",
  unknown: "The judge gave no verdict",
};

interface Props {
  judgement: Judgement;
  /** Whether the run went from here to its result. A steering note can overrule the judge. */
  last: boolean;
}

export default function JudgementView({ judgement, last }: Props) {
  const { step, model, verdict, reason, quotes } = judgement;
  const { nameOf } = useRecord();
  const ends = verdict === "settled" || verdict === "nothing_new";
  const quoted = <SeatQuotes quotes={quotes} from="judgement" />;
  return (
    <figure className="column judgement" data-place={step} data-ends={ends || undefined}>
      <figcaption>
        <Scale /> {VERDICTS[verdict]}
        {ends && last && ", so the debate stopped here"}.
      </figcaption>
      {reason && (
        <p className="verbatim" dir="auto">
          {reason}
        </p>
      )}
      {quotes.length > 0 &&
        (ends ? quoted : <Disclosure summary={count(quotes.length, "quote")}>{quoted}</Disclosure>)}
      <p className="aside-footer">
        <span>Judge: {nameOf(model)}, which was not told who is who</span>
        <CallButton find={(call) => call.step === step}>What the judge saw</CallButton>
      </p>
    </figure>
  );
}
