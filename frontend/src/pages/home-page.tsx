import { ArrowUpLeft, Lock } from "lucide-react";
import { useRef } from "react";
import { navigate } from "wouter/use-browser-location";
import { useModels } from "../api/queries";
import type { Mode } from "../api/types";
import { openSignIn, useSignedIn } from "../auth/session";
import { GuestChats } from "../chats/guest-chats";
import { useDraft, useMode } from "../composer/choices";
import { Composer } from "../composer/composer";
import { MODE_NAMES } from "../runs/progress";
import { Tabs } from "../ui/tabs";
import { ServerErrorPage } from "./error-pages";
import "./home-page.css";

const MODES: Mode[] = ["regular", "auditable"];

const PITCHES = {
  regular: {
    promise: "Watch models debate.",
    how: "Each model answers alone, then critiques the others. You get a conclusion that names the disagreements left.",
    examples: [
      "Should a team of five start with a monolith or with microservices?",
      "Is it better to rent or to buy a home if I may move in four years?",
      "What is the strongest case against a four-day working week?",
    ],
  },
  auditable: {
    promise: "Inspect every claim.",
    how: "Models critique each other blind. You get a brief in which every claim links to the passage it came from.",
    examples: [
      "Should we move our job queue from Redis to PostgreSQL?",
      "What could go wrong if we replace passwords with passkeys?",
      "Should a small software firm charge per seat or by usage?",
    ],
  },
};

export function HomePage() {
  const [mode, setMode] = useMode();
  const signedIn = useSignedIn();
  const { data, error, refetch } = useModels();
  if (error && !data) return <ServerErrorPage error={error} onRetry={refetch} />;

  return (
    <div className="home">
      <title>AI RoundTable</title>
      <div className="column home-content">
        <Tabs
          label="Mode"
          className="mode-tabs"
          panel={{ className: "home-panel", tabIndex: -1 }}
          value={mode}
          onChange={setMode}
          tabs={MODES.map((each) => ({
            value: each,
            content: (
              <>
                {MODE_NAMES[each]}
                {each === "auditable" && !signedIn && (
                  <Lock role="img" aria-label="needs sign-in" />
                )}
              </>
            ),
          }))}
        >
          <h1>
            Ask once. <em>{PITCHES[mode].promise}</em>
          </h1>
          <p className="home-how">{PITCHES[mode].how}</p>
          {mode === "auditable" && !signedIn ? <Locked /> : <FirstQuestion mode={mode} />}
        </Tabs>
      </div>
    </div>
  );
}

function FirstQuestion({ mode }: { mode: Mode }) {
  const [draft, setDraft] = useDraft(undefined);
  // An example replaces the draft, which Undo would not bring back.
  const written =
    draft.trim() !== "" && !MODES.some((each) => PITCHES[each].examples.includes(draft));
  const field = useRef<HTMLTextAreaElement>(null);

  return (
    <>
      <Composer mode={mode} fieldRef={field} onSent={(run) => navigate(`/chat/${run.chat_id}`)} />
      <GuestChats focusAfterDelete={field} />
      <ul className="examples" aria-label="Example questions" inert={written}>
        {PITCHES[mode].examples.map((example) => (
          <li key={example}>
            <button
              type="button"
              onClick={() => {
                setDraft(example);
                field.current?.focus();
              }}
            >
              {example} <ArrowUpLeft />
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}

function Locked() {
  return (
    <div className="locked">
      <Lock />
      <h2>Auditable needs an account</h2>
      <p>
        A brief is kept with its whole transcript, so that its citations still work later. A guest's
        chat is not saved.
      </p>
      <button type="button" className="button primary" onClick={openSignIn}>
        Sign in to unlock
      </button>
    </div>
  );
}
