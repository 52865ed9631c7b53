import { useMe } from "../api/queries";
import type { Download, ModelList } from "../api/types";
import { formatBytes } from "../lib/format";
import { FirstOffer, ProviderHint } from "../providers/first-offer";
import { Callout } from "../ui/callout";
import "./model-status.css";

const STAGES: Record<Download["stage"], string> = {
  waiting: "Waiting",
  downloading: "Downloading",
  converting: "Converting",
  loading: "Loading",
  ready: "Ready",
};

interface Props {
  list: ModelList;
  /** Whether it stands under a chat, where there is little room. */
  docked: boolean;
  onChange(): void;
}

/** Why the models, or some of them, cannot be used yet, and how to get better ones. */
export default function ModelStatus({ list, docked, onChange }: Props) {
  const isOperator = useMe().data?.is_operator;
  const lacksProvider = list.can_set_up || (isOperator && list.status === "unavailable");
  const tone = list.status === "unavailable" ? "danger" : "warning";
  return (
    <>
      {list.problems.map(({ message, remedy }) => (
        <Callout key={message} tone={tone} title={message}>
          {remedy}
        </Callout>
      ))}
      {list.awaits_download && <FirstOffer list={list} compact={docked} onChosen={onChange} />}
      {list.status === "preparing" && !list.awaits_download && (
        <section className="downloads" aria-label="Getting the models ready">
          <p role="status">
            <strong>Getting the models ready.</strong> You can write your question meanwhile.
          </p>
          {list.downloads.map((download) => (
            <DownloadRow key={download.name} {...download} />
          ))}
        </section>
      )}
      {lacksProvider && !list.awaits_download && <ProviderHint list={list} />}
    </>
  );
}

function DownloadRow({ name, stage, done_bytes, total_bytes }: Download) {
  const total = formatBytes(total_bytes);
  const done = stage === "waiting" || stage === "downloading" ? done_bytes : total_bytes;
  return (
    <div className="download">
      <span className="truncate">{name}</span>
      <span className="hint">
        {stage === "downloading"
          ? `${formatBytes(done)} of ${total}`
          : `${STAGES[stage]} · ${total}`}
      </span>
      <progress aria-label={name} value={done} max={total_bytes} />
    </div>
  );
}
