import type { CallRecord, Run, Trace, Turn } from "../api/types";
import { useRecord } from "../citations/record";
import { stageOf } from "../runs/progress";
import { SeatName } from "../seats/seat-badge";
import { Adjustments } from "../thread/adjustments";
import { describeCalls } from "../thread/usage-figures";
import { Callout } from "../ui/callout";
import { CopyButton } from "../ui/copy-button";
import { Loading } from "../ui/message-page";
import { Modal } from "../ui/modal";
import { Segmented } from "../ui/segmented";
import { callsBeside, subjectOf } from "./calls";
import { TraceError } from "./trace-error";
import { useTrace } from "./use-trace";
import { Verbatim } from "./verbatim";
import "./trace-dialog.css";

interface Props {
  run: Run;
  index: number;
  onChoose(index: number): void;
  onClose(): void;
}

export default function TraceDialog({ run, index, onChoose, onClose }: Props) {
  const { seats, stages, nameOf } = useRecord();
  const { data: trace, error } = useTrace(run.id, index);
  const call = run.calls[index];
  if (!call) return null;
  const turn = run.turns.find(({ id }) => id === call.turn_id);
  const seat = seats.find(({ label }) => label === turn?.seat);
  const beside = callsBeside(run, index);

  return (
    <Modal title="What did it see?" variant="dialog wide" onClose={onClose}>
      <div className="trace">
        <p className="trace-subject">
          {seat ? <SeatName seat={seat} /> : <strong>{nameOf(call.model)}</strong>}{" "}
          <span className="hint">
            {turn && [turn.id, stageOf(stages, turn)?.title].filter(Boolean).join(" · ")}
            {!turn && subjectOf(call)}
          </span>
        </p>
        {beside.length > 1 && (
          <Segmented
            label="Call"
            options={beside.map(({ index: value, name }) => ({ value, content: name }))}
            value={index}
            onChange={onChoose}
          />
        )}
        <Facts call={call} turn={turn} trace={trace} />
        {(seat?.agent || trace?.raw_output) && (
          <Callout title="A coding agent took this call.">
            Its program adds instructions of its own and reads files itself. Neither is in this
            trace.
          </Callout>
        )}
        <Adjustments adjustments={call.adjustments} />
        {call.error && (
          <Callout
            tone={call.error.code === "STOPPED" ? "neutral" : "danger"}
            title={call.error.message}
          >
            {call.error.remedy}
          </Callout>
        )}
        {error && <TraceError error={error} />}
        {!trace && !error && <Loading label="Loading the call" />}
        {trace && <Exchange trace={trace} />}
      </div>
    </Modal>
  );
}

function Facts({ call, turn, trace }: { call: CallRecord; turn?: Turn; trace?: Trace }) {
  const { seats } = useRecord();
  const peers = turn?.peer_order.flatMap((label) => seats.filter((seat) => seat.label === label));
  return (
    <dl className="trace-facts">
      <dt>Asked</dt>
      <dd>
        <code>{call.model}</code> through {call.provider}
      </dd>
      <dt>Answered by</dt>
      <dd>
        {call.answered_by ? <code>{call.answered_by}</code> : "The provider did not say."}
        {call.answered_by && call.answered_by !== call.model && (
          <span className="caution"> Not the ID that was asked for.</span>
        )}
      </dd>
      {peers && peers.length > 0 && (
        <>
          <dt>Peer order</dt>
          <dd>
            {peers.map(({ label, name }) => `${label} (${name})`).join(", then ")}. It was shown
            only the letters.
          </dd>
        </>
      )}
      <dt>Usage</dt>
      <dd>
        {describeCalls([call])}
        {trace?.finish_reason && ` · finish reason: ${trace.finish_reason}`}
      </dd>
      {trace && (
        <>
          <dt>Prompt hash</dt>
          <dd className="trace-hash">
            <code>{trace.prompt_sha256}</code>
            <CopyButton label="Copy the prompt hash" text={() => trace.prompt_sha256} />
          </dd>
        </>
      )}
    </dl>
  );
}

function Exchange({ trace }: { trace: Trace }) {
  return (
    <>
      <div className="trace-heading">
        <h3>Sent</h3>
        <CopyButton
          label="Copy all messages as JSON"
          text={() => JSON.stringify(trace.messages, null, 2)}
        />
      </div>
      {trace.messages.map((message, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes
        <Message key={index} number={index + 1} message={message} />
      ))}
      <div className="trace-heading">
        <h3>Received</h3>
      </div>
      {trace.reasoning && <Verbatim title="Reasoning" text={trace.reasoning} />}
      {trace.reply && <Verbatim title="Raw reply" text={trace.reply} />}
      {trace.tool_calls && <Verbatim title="Tool calls" text={trace.tool_calls} />}
      {trace.raw_output && <Verbatim title="Raw output" text={trace.raw_output} />}
      {!trace.reply && !trace.tool_calls && <p className="hint">No reply arrived.</p>}
    </>
  );
}

/** With whatever else it has: tool calls, a tool call's ID, the hashes of images. */
function Message({ number, message }: { number: number; message: Trace["messages"][number] }) {
  const { role, content, ...extras } = message;
  const others = Object.entries(extras);
  return (
    <>
      {(content || others.length === 0) && (
        <Verbatim title={`Message ${number}, ${role}`} text={content} />
      )}
      {others.map(([key, value]) => (
        <Verbatim
          key={key}
          title={`Message ${number}, ${role}: ${key}`}
          text={typeof value === "string" ? value : JSON.stringify(value, null, 2)}
        />
      ))}
    </>
  );
}
