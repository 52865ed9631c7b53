import { useState } from "react";
import { describeSeat } from "../seats/seat-badge";
import { Segmented } from "../ui/segmented";
import { Select } from "../ui/select";
import { type ChangeChoice, draftChange, dropChangeDraft } from "./change-draft";
import { ChangeOptions } from "./change-options";
import { chooseSeating } from "./choices";
import { MAX_ROUNDS, MIN_ROUNDS } from "./limits";
import { chooseProcedure, type Procedure } from "./procedure";
import { CHANGE, CONSULT, DEBATE, DIRECT, PROTOCOLS, protocolOf, RESOLVE } from "./protocols";
import type { Seating } from "./seating";
import { ToolSwitch } from "./tool-switch";
import "./protocol-panel.css";

const LINES = new Map([
  [DEBATE, "All answer alone, then critique the rest."],
  [CONSULT, "One proposes, hears critics, and decides."],
  [RESOLVE, "One revises its plan until no one objects."],
  [DIRECT, "One seat answers, and no one critiques."],
  [CHANGE, "Seats edit the project, and you approve."],
]);

const PROTOCOL_OPTIONS = [...PROTOCOLS, CHANGE].map((protocol) => ({
  value: protocol.id,
  content: (
    <>
      <strong>{protocol.name}</strong> <span>{LINES.get(protocol)}</span>
    </>
  ),
}));

const ROUND_OPTIONS = Array.from({ length: MAX_ROUNDS - MIN_ROUNDS + 1 }, (_, index) => ({
  value: MIN_ROUNDS + index,
  content: MIN_ROUNDS + index,
}));

const ROUNDS_LABELS = {
  round: "Critique rounds",
  review: "Most reviews",
  revision: "Most revisions",
};

export interface ProtocolProps {
  procedure: Procedure;
  seating: Seating;
  change: ChangeChoice;
}

export default function ProtocolPanel({ procedure, seating, change }: ProtocolProps) {
  const { chatId, offered, draft } = change;
  const protocol = protocolOf(procedure.protocol);
  // Nobody plans or revises a patch that is brought in.
  const roundsLabel = !draft?.patch && protocol.unit && ROUNDS_LABELS[protocol.unit];
  const led = draft ? !draft.patch : protocol.led;

  function choose(id: string) {
    if (id === CHANGE.id) return draftChange(chatId);
    dropChangeDraft(chatId);
    chooseProcedure({ protocol: id });
  }

  return (
    <>
      <div className="protocols">
        <Segmented
          label="Protocol"
          options={PROTOCOL_OPTIONS.filter(({ value }) => offered || value !== CHANGE.id)}
          value={protocol.id}
          onChange={choose}
        />
      </div>
      {led && seating.council.length > 0 && (
        <Lead label={protocol.solo ? "Who answers" : "Who leads"} seating={seating} />
      )}
      {roundsLabel && (
        <div className="protocol-choice">
          <span aria-hidden>{roundsLabel}</span>
          <Segmented
            label={roundsLabel}
            options={ROUND_OPTIONS}
            value={procedure.rounds}
            onChange={(rounds) =>
              draft ? draftChange(chatId, { rounds }) : chooseProcedure({ rounds })
            }
          />
        </div>
      )}
      {draft ? (
        <ChangeOptions chatId={chatId} draft={draft} seats={seating.council.length} />
      ) : (
        <Switches procedure={procedure} />
      )}
    </>
  );
}

function Switches({ procedure }: { procedure: Procedure }) {
  const protocol = protocolOf(procedure.protocol);
  return (
    <>
      {protocol === DEBATE && (
        <ToolSwitch
          name="Stop once it is settled"
          hint="A judge may end it early, for a hit a round."
          on={procedure.until_settled}
          onChange={(until_settled) => chooseProcedure({ until_settled })}
        />
      )}
      {!protocol.solo && (
        <ToolSwitch
          name="Pause between rounds"
          hint="Read each, then continue, steer or finish."
          on={procedure.pause}
          onChange={(pause) => chooseProcedure({ pause })}
        />
      )}
      <ToolSwitch
        name="Let seats ask me first"
        hint="Up to three questions, which you may skip."
        on={procedure.may_ask}
        onChange={(may_ask) => chooseProcedure({ may_ask })}
      />
    </>
  );
}

/** The first seat leads, so choosing one moves it to the front. */
function Lead({ label, seating: { council, template } }: { label: string; seating: Seating }) {
  // The options keep the order that they opened with, or the arrow keys would go in circles.
  const [options] = useState(() =>
    council.map((seat, place) => ({ id: String(place), name: describeSeat(seat), seat })),
  );
  const [lead, setLead] = useState(options[0]);
  return (
    <div className="protocol-choice">
      <span aria-hidden>{label}</span>
      <Select
        label={label}
        options={options}
        value={lead?.id}
        onChange={(chosen) => {
          if (!chosen) return;
          const order = [chosen, ...options.filter((each) => each !== chosen)];
          chooseSeating({ council: order.map(({ seat }) => seat), template });
          setLead(chosen);
        }}
      />
    </div>
  );
}
