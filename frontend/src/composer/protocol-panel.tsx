import { useState } from "react";
import { describeSeat } from "../seats/seat-badge";
import { Segmented } from "../ui/segmented";
import { Select } from "../ui/select";
import { chooseSeating } from "./choices";
import { MAX_ROUNDS, MIN_ROUNDS } from "./limits";
import { chooseProcedure, useProcedure } from "./procedure";
import { CONSULT, DEBATE, DIRECT, PROTOCOLS, protocolOf, RESOLVE } from "./protocols";
import type { Seating } from "./seating";
import { ToolSwitch } from "./tool-switch";
import "./protocol-panel.css";

const LINES = new Map([
  [DEBATE, "All answer alone, then critique the rest."],
  [CONSULT, "One proposes, hears critics, and decides."],
  [RESOLVE, "One revises its plan until no one objects."],
  [DIRECT, "One seat answers, and no one critiques."],
]);

const PROTOCOL_OPTIONS = PROTOCOLS.map((protocol) => ({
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

export default function ProtocolPanel({ seating }: { seating: Seating }) {
  const procedure = useProcedure();
  const protocol = protocolOf(procedure.protocol);
  const roundsLabel = protocol === RESOLVE ? "Most reviews" : "Critique rounds";
  return (
    <>
      <div className="protocols">
        <Segmented
          label="Protocol"
          options={PROTOCOL_OPTIONS}
          value={protocol.id}
          onChange={(id) => chooseProcedure({ protocol: id })}
        />
      </div>
      {protocol.led && seating.council.length > 0 && (
        <Lead label={protocol.solo ? "Who answers" : "Who leads"} seating={seating} />
      )}
      {protocol.unit && (
        <div className="protocol-choice">
          <span aria-hidden>{roundsLabel}</span>
          <Segmented
            label={roundsLabel}
            options={ROUND_OPTIONS}
            value={procedure.rounds}
            onChange={(rounds) => chooseProcedure({ rounds })}
          />
        </div>
      )}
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
