import { CirclePause, MessageCircleQuestion, Repeat2 } from "lucide-react";
import { lazy } from "react";
import { OnDemand } from "../ui/on-demand";
import { Panel } from "../ui/panel";
import type { ProtocolProps } from "./protocol-panel";
import { describeProcedure, describeRounds, protocolOf } from "./protocols";

const ProtocolPanel = lazy(() => import("./protocol-panel"));

/** The protocol and its rounds, as one button that opens them and their options. */
export function ProtocolControl(props: ProtocolProps) {
  const { procedure } = props;
  const rounds = describeRounds(procedure);
  // The icon warns of a run that will wait for the person.
  const Waits = procedure.pause ? CirclePause : procedure.may_ask && MessageCircleQuestion;
  return (
    <Panel
      title="How the council works"
      className="protocol-panel"
      trigger={
        <button
          type="button"
          className="button quiet"
          aria-label={describeProcedure(procedure).join(", ")}
        >
          {Waits ? <Waits className="in-force" /> : <Repeat2 />}
          {protocolOf(procedure.protocol).name}
          {rounds && <span className="composer-rounds"> {rounds}</span>}
        </button>
      }
    >
      <OnDemand>
        <ProtocolPanel {...props} />
      </OnDemand>
    </Panel>
  );
}
