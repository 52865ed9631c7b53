import { useMutation } from "@tanstack/react-query";
import { Check, Download, LoaderCircle } from "lucide-react";
import { useEffect, useRef } from "react";
import { dataOf } from "../api/client";
import { saveFile } from "../lib/save-file";
import { ErrorCallout } from "../ui/error-callout";
import { fileNameIn } from "./file-name";
import "./downloads.css";

export const DOCUMENTS = [
  { format: "pdf", name: "PDF", use: "To send to a colleague" },
  { format: "docx", name: "Word", use: "To edit or comment on" },
  { format: "md", name: "Markdown", use: "For a wiki or a repository" },
] as const;

interface Props<Format> {
  formats: readonly { format: Format; name: string; use: string }[];
  /** The file's name without its extension, should the server give none. */
  stem: string;
  /** A plain link could carry the token only in its URL. */
  request(format: Format, signal: AbortSignal): Promise<{ data?: Blob; response: Response }>;
}

/** One document, in a choice of formats. */
export function Downloads<Format extends string>({ formats, stem, request }: Props<Format>) {
  const pending = useRef<AbortController>(undefined);
  const download = useMutation({
    async mutationFn(format: Format) {
      pending.current = new AbortController();
      const call = request(format, pending.current.signal);
      const file = await dataOf(call);
      const { headers } = (await call).response;
      const name = fileNameIn(headers.get("Content-Disposition")) ?? `${stem}.${format}`;
      saveFile(file, name);
      return name;
    },
  });
  // No file may turn up after the dialog was closed, or its user signed out.
  useEffect(() => () => pending.current?.abort(), []);
  const Progress = download.isPending ? LoaderCircle : download.isSuccess ? Check : Download;

  return (
    <>
      <ul className="export-formats">
        {formats.map(({ format, name, use }) => {
          const chosen = format === download.variables;
          const Icon = chosen ? Progress : Download;
          return (
            <li key={format}>
              <button
                type="button"
                aria-disabled={download.isPending}
                onClick={() => download.isPending || download.mutate(format)}
              >
                <strong>{name}</strong> <span className="hint">{use}</span>
                <Icon className={chosen && download.isPending ? "spin" : undefined} />
              </button>
            </li>
          );
        })}
      </ul>
      <p className="hint export-status" role="status">
        {download.isPending && "Preparing the file…"}
        {download.data && `Downloaded ${download.data}`}
      </p>
      {download.error && <ErrorCallout error={download.error} />}
    </>
  );
}
