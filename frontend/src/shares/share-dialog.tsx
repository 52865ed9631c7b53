import { useMutation } from "@tanstack/react-query";
import { ArrowUpRight, Link2, Link2Off, RefreshCw } from "lucide-react";
import { type RefObject, useRef, useState } from "react";
import { useModels } from "../api/queries";
import type { Sharing } from "../api/types";
import { CitationsJump } from "../citations/citation-button";
import { count, formatDate } from "../lib/format";
import { IncludeFiles } from "../sources/include-files";
import { RunView } from "../thread/run-view";
import { Callout } from "../ui/callout";
import { ConfirmDialog } from "../ui/confirm-dialog";
import { CopyField } from "../ui/copy-field";
import { ErrorCallout } from "../ui/error-callout";
import { Loading } from "../ui/message-page";
import { Modal } from "../ui/modal";
import { isLoopback } from "./reach";
import { publish, revoke, useSharing } from "./sharing";
import "./share-dialog.css";

export default function ShareDialog({ chatId, onClose }: { chatId: string; onClose(): void }) {
  const [includeFiles, setIncludeFiles] = useState<boolean>();
  const { data, error, isPlaceholderData } = useSharing(chatId, includeFiles ?? false);
  // The switch starts where the link stands, so that an update changes nothing unasked.
  if (includeFiles === undefined && data?.share?.includes_files) setIncludeFiles(true);
  const frame = useRef<HTMLDivElement>(null);
  return (
    <Modal title="Share this chat" variant="dialog wide" onClose={onClose}>
      <div ref={frame} className="sharing" tabIndex={-1}>
        {error && <ErrorCallout error={error} />}
        {!data && !error && <Loading label="Loading the preview" />}
        {data?.preview.runs.length === 0 && !data.share ? (
          <Callout title="There is nothing to share yet.">
            A link shows only runs that have ended. The preview appears here when one has.
          </Callout>
        ) : (
          data && (
            <>
              <LinkControls
                chatId={chatId}
                sharing={data}
                stale={isPlaceholderData}
                frame={frame}
              />
              <IncludeFiles
                runs={data.preview.runs}
                checked={includeFiles ?? false}
                coversDiffs
                onChange={setIncludeFiles}
              />
              <Preview sharing={data} />
            </>
          )
        )}
      </div>
    </Modal>
  );
}

interface LinkProps {
  chatId: string;
  sharing: Sharing;
  /** Whether the preview on show is still that of the switch's other position. */
  stale: boolean;
  frame: RefObject<HTMLElement | null>;
}

function LinkControls({ chatId, sharing, stale, frame }: LinkProps) {
  const { share, preview } = sharing;
  const publishing = useMutation({ mutationFn: () => publish(chatId, sharing) });
  const [revoking, setRevoking] = useState(false);
  const busy = publishing.isPending || stale;
  const publishes = {
    "aria-disabled": busy,
    onClick: () => busy || publishing.mutate(),
  };

  return (
    <>
      {share ? (
        <>
          <CopyField name="share link" value={share.url} />
          <div className="sharing-row">
            <p className="hint">
              Anyone with the link can read the chat as it was on {formatDate(share.shared_at)}.
            </p>
            <a className="button quiet" href={share.url} target="_blank" rel="noreferrer">
              <ArrowUpRight /> Open
            </a>
            <button type="button" className="button quiet" onClick={() => setRevoking(true)}>
              <Link2Off /> Revoke
            </button>
          </div>
          {isLoopback(share.url) && (
            <Callout title="This link opens only on this computer.">
              For a phone or a colleague, send a file from Export, or host the server at an address
              that they can reach.
            </Callout>
          )}
        </>
      ) : (
        <div className="sharing-row">
          <p>
            Anyone with the link will be able to read a frozen copy. Later questions stay private
            until you update it.
          </p>
          <button type="button" className="button primary" {...publishes}>
            <Link2 /> Create link
          </button>
        </div>
      )}
      {share && (share.outdated || (!stale && differs(sharing))) && (
        <Callout
          tone="warning"
          role="status"
          title={
            share.outdated
              ? "The chat has moved on."
              : `The link ${preview.includes_files ? "leaves out" : "still includes"} the passages of your files${preview.runs.some(({ project }) => project) ? " and code" : ""}.`
          }
          action={
            <button type="button" className="button" {...publishes}>
              <RefreshCw /> Update link
            </button>
          }
        >
          Readers still see the older copy. Updating keeps the address.
        </Callout>
      )}
      {publishing.error && <ErrorCallout error={publishing.error} />}
      {revoking && (
        <ConfirmDialog
          title="Revoke this link?"
          verb="Revoke link"
          focusAfter={frame}
          onConfirm={() => revoke(chatId)}
          onClose={() => setRevoking(false)}
        >
          It will stop working for everyone, for good. Sharing again makes a different link.
        </ConfirmDialog>
      )}
    </>
  );
}

/** Whether the preview is other than what the link shows. */
function differs({ share, preview }: Sharing): boolean {
  return share !== null && (share.outdated || share.includes_files !== preview.includes_files);
}

function Preview({ sharing }: { sharing: Sharing }) {
  const { share, preview: chat } = sharing;
  const models = useModels().data?.models;
  const heading = !share
    ? "What will be public"
    : differs(sharing)
      ? "What an update makes public"
      : "What is public";

  return (
    <>
      <section className="share-preview" aria-label={heading}>
        <div className="share-preview-bar">
          <p className="eyebrow">{heading}</p>
          <p className="hint truncate" dir="auto">
            {chat.title}
          </p>
          <p className="hint">{count(chat.runs.length, "question")}</p>
        </div>
        <div className="share-preview-runs">
          <CitationsJump value={false}>
            {chat.runs.map((run) => (
              <RunView key={run.id} run={run} models={models} />
            ))}
          </CitationsJump>
        </div>
      </section>
      <p className="hint">
        <strong>Left out:</strong> who you are, your context note, your decisions, the models'
        reasoning, costs and error details. The answers themselves may mention your note, or earlier
        decisions that the council read.
      </p>
    </>
  );
}
