import { useMutation } from "@tanstack/react-query";
import { CircleAlert, LoaderCircle, RotateCw, X } from "lucide-react";
import type { Mode, Snapshot } from "../api/types";
import { FileLabel } from "../attachments/file-chip";
import type { ProjectChange, Tray } from "../attachments/tray";
import { progressWords } from "../attachments/tray-view";
import { count } from "../lib/format";
import { withCode } from "../ui/callout";
import { dropChange, removeProject } from "./giving";
import { SnapshotLabel } from "./snapshot-label";

interface Props {
  chatId: string | undefined;
  mode: Mode;
  tray: Tray;
  current: Snapshot | null;
  sending: boolean;
  /** The button that had the focus is about to go. */
  onChange(): void;
}

/** The project that the next question is about, or the one that is on its way to replace it. */
export default function ProjectChip(props: Props) {
  const { tray, current } = props;
  const pending = tray.project?.done ? undefined : tray.project;
  return (
    <section
      className="file-chip project-chip"
      aria-label="Project"
      data-failed={pending?.failure && ""}
    >
      {pending ? (
        <Pending {...props} pending={pending} />
      ) : (
        current && <Given {...props} snapshot={current} />
      )}
      <span className="sr-only" role="status">
        {!pending && current && `The project is ${current.name}.`}
      </span>
    </section>
  );
}

function Given({ chatId, tray, snapshot, sending, onChange }: Props & { snapshot: Snapshot }) {
  const removal = useMutation({ mutationFn: () => removeProject(chatId) });
  return (
    <>
      <SnapshotLabel snapshot={snapshot} chatId={chatId ?? tray.chat?.id} />
      <Remove
        label="Remove the project"
        locked={sending || removal.isPending}
        onClick={() => {
          removal.mutate();
          onChange();
        }}
      />
      {removal.error && <Failure message={removal.error.message} />}
    </>
  );
}

function Pending({ chatId, mode, current, pending, onChange }: Props & { pending: ProjectChange }) {
  const { name, packed = 0, sent, failure, again } = pending;
  return (
    <>
      {failure ? (
        <FileLabel icon={<CircleAlert />} name={name}>
          {current ? `Not added. The project is still ${current.name}.` : "Not added"}
        </FileLabel>
      ) : (
        <>
          <FileLabel icon={<LoaderCircle className="spin" />} name={name}>
            {sent === undefined ? `Packing, ${count(packed, "file")}…` : progressWords(sent)}
          </FileLabel>
          <progress aria-label={`Upload of ${name}`} value={sent ?? 0} />
        </>
      )}
      {failure?.retryable && again && (
        <button
          type="button"
          className="icon-button small"
          aria-label={`Add ${name} again`}
          title="Try again"
          onClick={() => {
            again(mode);
            onChange();
          }}
        >
          <RotateCw />
        </button>
      )}
      <Remove
        label={`Remove ${name}`}
        // Once the server has all of it, it becomes the project whatever the page does.
        locked={!failure && sent === 1}
        onClick={() => {
          dropChange(chatId);
          onChange();
        }}
      />
      {failure && <Failure message={failure.message} />}
    </>
  );
}

function Remove({ label, locked, onClick }: { label: string; locked: boolean; onClick(): void }) {
  return (
    <button
      type="button"
      className="icon-button small"
      aria-label={label}
      title="Remove"
      aria-disabled={locked}
      onClick={() => locked || onClick()}
    >
      <X />
    </button>
  );
}

function Failure({ message }: { message: string }) {
  return (
    <p className="file-remark" role="alert">
      {withCode(message)}
    </p>
  );
}
