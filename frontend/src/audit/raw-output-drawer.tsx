import type { Run } from "../api/types";
import { useRecord } from "../citations/record";
import { Loading } from "../ui/message-page";
import { Modal } from "../ui/modal";
import { TraceError } from "./trace-error";
import { useTrace } from "./use-trace";
import { Verbatim } from "./verbatim";
import "./raw-output-drawer.css";

interface Props {
  run: Run;
  index: number;
  onClose(): void;
}

export default function RawOutputDrawer({ run, index, onClose }: Props) {
  const { nameOf } = useRecord();
  const { data: trace, error } = useTrace(run.id, index);
  const call = run.calls[index];
  if (!call) return null;
  return (
    <Modal title="Raw output" variant="drawer end" onClose={onClose}>
      <div className="raw-output">
        <p className="hint">
          What {nameOf(call.model)} wrote in turn {call.turn_id}. It is in no share.
        </p>
        {error && <TraceError error={error} />}
        {!trace && !error && <Loading label="Loading the output" />}
        {trace?.raw_output && <Verbatim title="Output" heading="h3" text={trace.raw_output} />}
        {trace?.raw_output === "" && <p>The program wrote nothing.</p>}
      </div>
    </Modal>
  );
}
