import { useQuery } from "@tanstack/react-query";
import { api, dataOf } from "../api/client";
import { keys } from "../api/queries";
import type { Snapshot, SnapshotReport } from "../api/types";
import { count, formatBytes, formatMoment, formatNumber } from "../lib/format";
import { Callout, withCode } from "../ui/callout";
import { Disclosure } from "../ui/disclosure";
import { ErrorCallout } from "../ui/error-callout";
import { Loading } from "../ui/message-page";
import { Modal } from "../ui/modal";
import { describeSnapshot } from "./words";
import "./report-dialog.css";

const PATHS_SHOWN = 6;

interface Props {
  chatId: string;
  snapshot: Snapshot;
  onClose(): void;
}

/** What a snapshot leaves out and why, and where keys were masked. */
export default function ReportDialog({ chatId, snapshot, onClose }: Props) {
  const { name, sha256, size_bytes, created_at, project_id, diff } = snapshot;
  const { data: report, error } = useQuery({
    // The hash is of what is in a snapshot, and not of what was left out.
    queryKey: [...keys.snapshot(chatId, sha256), { created_at }],
    queryFn: () =>
      dataOf(
        api.GET("/api/v1/chats/{chat_id}/snapshots/{sha256}", {
          params: { path: { chat_id: chatId, sha256 } },
        }),
      ),
  });
  return (
    <Modal title={name} onClose={onClose}>
      <div className="modal-form report">
        <p>{describeSnapshot(snapshot)}</p>
        <p className="hint">
          Snapshot <span title={sha256}>{sha256.slice(0, 10)}</span>, of {formatBytes(size_bytes)},
          taken {formatMoment(created_at)}.
          {project_id && " The folder is read again for each question."}
        </p>
        {diff && diff.left_out > 0 && (
          <Callout tone="warning" title={`No seat sees ${count(diff.left_out, "changed file")}.`} />
        )}
        {error && <ErrorCallout error={error} />}
        {!report && !error && <Loading label="Loading what was left out" />}
        {report && <LeftOut {...report} />}
        {report && <Masked {...report} />}
      </div>
    </Modal>
  );
}

function LeftOut({ left_out, left_out_paths: listed }: SnapshotReport) {
  const messages = [...new Set(listed.map(({ message }) => message))];
  return (
    <section>
      <h3 className="eyebrow">Left out</h3>
      {left_out === 0 && <p>Nothing.</p>}
      {messages.map((message) => (
        <div key={message}>
          <h4>{withCode(message)}</h4>
          <Paths
            paths={listed.filter((each) => each.message === message).map(({ path }) => path)}
          />
        </div>
      ))}
      {left_out > listed.length && (
        <p className="hint">
          And {formatNumber(left_out - listed.length)} more, which are not listed.
        </p>
      )}
    </section>
  );
}

function Masked({ masked, masked_files }: SnapshotReport) {
  return (
    <section>
      <h3 className="eyebrow">Masked keys</h3>
      {masked === 0 ? (
        <p>None was found. A secret in an unusual form can be missed.</p>
      ) : (
        <div>
          <h4>Seats read a placeholder for {count(masked, "key")}, on these lines.</h4>
          <Paths paths={masked_files.map(({ path, lines }) => `${path}:${lines.join(", ")}`)} />
        </div>
      )}
    </section>
  );
}

function Paths({ paths }: { paths: string[] }) {
  const rest = paths.slice(PATHS_SHOWN);
  return (
    <>
      <PathList paths={paths.slice(0, PATHS_SHOWN)} />
      {rest.length > 0 && (
        <Disclosure summary={`${formatNumber(rest.length)} more`}>
          <PathList paths={rest} />
        </Disclosure>
      )}
    </>
  );
}

function PathList({ paths }: { paths: string[] }) {
  return (
    <ul className="report-paths">
      {paths.map((path) => (
        <li key={path}>
          <bdi>{path}</bdi>
        </li>
      ))}
    </ul>
  );
}
