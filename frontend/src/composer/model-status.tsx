import type { Download, Mode, Model, ModelList } from "../api/types";
import { formatBytes } from "../lib/format";
import { Callout } from "../ui/callout";
import "./model-status.css";

const STAGES: Record<Download["stage"], string> = {
  waiting: "Waiting",
  downloading: "Downloading",
  converting: "Converting",
  loading: "Loading",
  ready: "Ready",
};

/** Why the models, or some of them, cannot be used yet. Nothing when all is well. */
export function ModelStatus({ list }: { list: ModelList }) {
  const tone = list.status === "unavailable" ? "danger" : "warning";
  return (
    <>
      {list.problems.map(({ message, remedy }) => (
        <Callout key={message} tone={tone} title={message}>
          {remedy}
        </Callout>
      ))}
      {list.status === "preparing" && (
        <section className="downloads" aria-label="Getting the models ready">
          <p role="status">
            <strong>Getting the models ready.</strong> You can write your question meanwhile.
          </p>
          {list.downloads.map((download) => (
            <DownloadRow key={download.name} {...download} />
          ))}
        </section>
      )}
    </>
  );
}

export function SmallModelCaveat(props: { list: ModelList; mode: Mode; speakers: Model[] }) {
  const { models, organizers, checker } = props.list;
  const officers = [organizers[0], props.mode === "auditable" && checker];
  const involved = [...props.speakers, ...models.filter(({ id }) => officers.includes(id))];
  if (!involved.some(({ small }) => small)) return null;
  return (
    <p className="hint composer-caveat">
      Small local models show how the product works. They are no basis for decisions.
    </p>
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
