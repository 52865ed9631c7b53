import { ChevronRight, UnfoldVertical } from "lucide-react";
import { type CSSProperties, memo, useMemo, useState } from "react";
import type { FilePatch } from "../api/types";
import { count, formatNumber } from "../lib/format";
import { WITHHELD } from "../sources/source-words";
import { describeLines, describeMode, openAtFirst, pagesOf, type Row, rowsOf } from "./diff";
import { hasHidden } from "./hidden-characters";
import { Visible } from "./visible";
import "./diff-view.css";

const SIGNS = { added: "+", removed: "−", same: "", note: "" };
const TAGS = { added: "ins", removed: "del", same: "span", note: "span" } as const;

export const DiffView = memo(function DiffView({ files }: { files: FilePatch[] }) {
  const open = useMemo(() => openAtFirst(files), [files]);
  return (
    <>
      {open.size < files.length && (
        <p className="hint caution">
          This patch is large, so {formatNumber(files.length - open.size)} of its{" "}
          {count(files.length, "file")} start closed.
        </p>
      )}
      <ul className="diff-files" aria-label="Changed files">
        {files.map((file) => (
          <FileDiff key={file.path} file={file} startsOpen={open.has(file.path)} />
        ))}
      </ul>
    </>
  );
});

function FileDiff({ file, startsOpen }: { file: FilePatch; startsOpen: boolean }) {
  const [open, setOpen] = useState(startsOpen);
  const hidden = useMemo(() => hasHidden(file.diff), [file]);
  const warnings = [describeMode(file), file.binary && "binary", hidden && "hidden characters"];
  return (
    <li className="diff-file">
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight className="chevron" />
        <code>
          <Visible text={file.path} />
        </code>{" "}
        <span className="diff-facts">
          <span className="caution">{warnings.filter(Boolean).join(", ")}</span>{" "}
          <span>{file.status}</span> {!file.binary && <span>{describeLines([file])}</span>}
        </span>
      </button>
      {open && <Content file={file} />}
    </li>
  );
}

function Content({ file }: { file: FilePatch }) {
  const pages = useMemo(() => pagesOf(rowsOf(file.diff)), [file]);
  const [shown, setShown] = useState(1);
  if (pages.length === 0) return <p className="hint">{whyNoLines(file)}</p>;
  const rows = pages.flat();
  const left = pages.slice(shown).flat().length;
  const highest = rows.reduce((most, row) => Math.max(most, row.old ?? 0, row.new ?? 0), 0);
  return (
    <>
      <div
        className="diff"
        dir="ltr"
        translate="no"
        style={{ "--digits": `${highest}`.length } as CSSProperties}
      >
        {pages.slice(0, shown).map((page, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the pages never move
          <Page key={index} rows={page} />
        ))}
      </div>
      {pages.length > 1 && (
        <div className="diff-more">
          <p className={left > 0 ? "hint caution" : "hint"} role="status">
            {left > 0
              ? `Not shown yet: ${formatNumber(left)} of ${count(rows.length, "row")}.`
              : "The whole diff of this file is shown."}
          </p>
          <button
            type="button"
            className="button"
            aria-disabled={left === 0}
            onClick={() => left > 0 && setShown(shown + 1)}
          >
            <UnfoldVertical /> Show more
          </button>
        </div>
      )}
    </>
  );
}

function whyNoLines({ diff, binary, status }: FilePatch): string {
  if (diff === "") return WITHHELD;
  if (binary) return "This file is not UTF-8 text, so its content is only in the downloaded patch.";
  return status === "changed" ? "Only its mode changes." : "The file is empty.";
}

const Page = memo(function Page({ rows }: { rows: Row[] }) {
  return rows.map((row, index) => {
    const Text = TAGS[row.kind];
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: the rows never move
      <div key={index} className="diff-row" data-kind={row.kind}>
        <span aria-hidden={row.new !== undefined}>{row.old}</span>
        <span>{row.new}</span>
        <span>{SIGNS[row.kind]}</span>
        <Text>
          <Visible text={row.text} />
        </Text>
      </div>
    );
  });
});
