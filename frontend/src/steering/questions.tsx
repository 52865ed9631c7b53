import { MessageCircleQuestion } from "lucide-react";
import { useRef } from "react";
import type { Run, Steering } from "../api/types";
import { CallButton } from "../audit/owner-tools";
import { asParagraphs } from "../lib/format";
import { Asker, QuestionForm } from "./question-form";
import { Unsent } from "./unsent";
import { useUnsentAnswers } from "./unsent-answers";
import "./pause.css";
import "./questions.css";

/** The seats' questions: a form while the run waits, and afterwards what the person said. */
export default function Questions({ run, owned }: { run: Run; owned: boolean }) {
  const place = useRef<HTMLDivElement>(null);
  // The focused button is about to be removed, so its container takes the focus.
  const keepPlace = () => place.current?.focus({ preventScroll: true });
  const [drafts, setDrafts] = useUnsentAnswers(run);
  const answered = run.steering.find(({ answers }) => answers.length > 0);
  const unsent = [...drafts].map(([question, text]) => text.trim() && `${question}\n${text}`);

  return (
    <div ref={place} className="column pause questions" tabIndex={-1}>
      {answered && <Answers run={run} steering={answered} />}
      {owned &&
        (run.gate?.kind === "question" ? (
          <QuestionForm run={run} gate={run.gate} onDone={keepPlace} />
        ) : (
          <Unsent
            title="These answers were not sent."
            copyLabel="Copy the answers"
            text={asParagraphs(...unsent)}
            onDiscard={() => {
              keepPlace();
              setDrafts(new Map());
            }}
          />
        ))}
    </div>
  );
}

function Answers({ run, steering }: { run: Run; steering: Steering }) {
  const asked = run.inquiries.flatMap(({ questions }) => questions);
  return (
    <figure className="steering-note answers">
      <figcaption className="hint">
        <MessageCircleQuestion /> <span>Questions for {steering.author}</span>
      </figcaption>
      <dl>
        {steering.answers.map(({ question, text }) => (
          <div key={question}>
            <dt>
              <Asker label={asked.find((each) => each.text === question)?.seat} />{" "}
              <bdi className="verbatim">{question}</bdi>
            </dt>
            <dd className={text ? "own-words verbatim" : "hint"} dir="auto">
              {text === null ? "The owner left this answer out." : text || "Skipped."}
            </dd>
          </div>
        ))}
      </dl>
      <p className="aside-footer">
        <CallButton find={({ task }) => task === "questions"}>What the seats saw</CallButton>
      </p>
    </figure>
  );
}
