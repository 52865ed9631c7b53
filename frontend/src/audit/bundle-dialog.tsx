import { useMutation, useQuery } from "@tanstack/react-query";
import { Check, Download, LoaderCircle, X } from "lucide-react";
import { useState } from "react";
import { anonymousApi, api, dataOf } from "../api/client";
import { keys } from "../api/queries";
import type { Run } from "../api/types";
import { saveFile } from "../lib/save-file";
import { IncludeFiles } from "../sources/include-files";
import { Callout } from "../ui/callout";
import { Command } from "../ui/command";
import { ErrorCallout } from "../ui/error-callout";
import { Modal } from "../ui/modal";
import { isNotKept } from "./trace-error";
import { useTrace } from "./use-trace";
import "./bundle-dialog.css";

export default function BundleDialog({ run, onClose }: { run: Run; onClose(): void }) {
  const [prompts, setPrompts] = useState(false);
  const [files, setFiles] = useState(false);
  const extra = prompts ? "-with-prompts" : files ? "-with-files" : "";
  const name = `audit-${run.id.slice(0, 8)}${extra}.json`;
  const download = useMutation({
    async mutationFn() {
      const params = { path: { run_id: run.id }, query: { prompts, include_files: files } };
      // As a blob, since parsing and writing it again could change a signed number.
      const call = api.GET("/api/v1/runs/{run_id}/audit", { params, parseAs: "blob" });
      saveFile(await dataOf(call), name);
    },
  });

  return (
    <Modal title="Audit bundle" onClose={onClose}>
      <div className="modal-form bundle">
        <p>
          One signed JSON file with this run's question, seating, turns, cited sources, steering
          notes, prompt hashes and result. Anyone can check it offline.
        </p>
        {run.calls.length > 0 && <MissingPrompts runId={run.id} />}
        {run.change && (
          <Callout tone="warning" title="It always holds every diff and every check's log.">
            Keys in a diff are not masked. Give it only to those who may read this code.
          </Callout>
        )}
        <ul className="bundle-proof">
          <li>
            <Check />
            <p>
              <strong>The signature proves</strong> that this server recorded this, and that nothing
              in the file has changed since.
            </p>
          </li>
          <li>
            <X />
            <p>
              <strong>It does not prove</strong> that what the models said is correct, or that the
              server's operator is honest.
            </p>
          </li>
        </ul>
        <label className="bundle-choice">
          Include prompt text
          <input
            type="checkbox"
            className="switch"
            checked={prompts}
            onChange={(event) => setPrompts(event.target.checked)}
          />
        </label>
        {prompts ? (
          <Callout tone="warning" role="status" title="This file will carry private text.">
            Prompts hold your context note, your files and code, the earlier questions of this chat
            and any earlier decisions that the council read. The file also says who steered.
          </Callout>
        ) : (
          <p className="hint">
            Prompts carry your private notes and files, so only their hashes are included.
          </p>
        )}
        <IncludeFiles
          runs={[run]}
          checked={files || prompts}
          disabled={prompts}
          onChange={setFiles}
        />
        {download.error && <ErrorCallout error={download.error} />}
        <button
          type="button"
          className="button primary"
          aria-disabled={download.isPending}
          onClick={() => download.isPending || download.mutate()}
        >
          {download.isPending ? <LoaderCircle className="spin" /> : <Download />} Download
        </button>
        <HowToCheck file={name} />
      </div>
    </Modal>
  );
}

/** A bundle leaves out the prompts that are gone, and only a call's trace says why they are. */
function MissingPrompts({ runId }: { runId: string }) {
  const { error } = useTrace(runId, 0);
  if (!error || !isNotKept(error)) return null;
  return (
    <Callout
      role="status"
      title="Prompts that were not kept will be missing, and so will their hashes."
    >
      {error.message}
    </Callout>
  );
}

function HowToCheck({ file }: { file: string }) {
  const { data: key, error } = useQuery({
    queryKey: keys.auditKey,
    queryFn: () => dataOf(anonymousApi.GET("/.well-known/roundtable-audit-key")),
  });
  const command = `roundtable verify ${file} --key ${key?.public_key ?? "KEY"}`;
  return (
    <div className="bundle-check">
      <h3 className="eyebrow">To check it</h3>
      <Command command={command} />
      {error && <ErrorCallout error={error} />}
      <p className="hint">
        Whoever checks it should take the key from this server, at{" "}
        <code>/.well-known/roundtable-audit-key</code>, and not from the file.
      </p>
    </div>
  );
}
