import { Check, ChevronRight, Scissors } from "lucide-react";
import { useMemo, useState } from "react";
import type { Search, ToolResult } from "../api/types";
import { CodeLines } from "../code/cited-code";
import { count } from "../lib/format";
import { OnDemand } from "../ui/on-demand";
import { Placeholder } from "../ui/placeholder";
import { wordsFor } from "./tool-words";

export function isCut({ local_sources }: Search): boolean {
  return local_sources.some(({ cut_off }) => cut_off);
}

/** A coding agent's own tool. What it gave the agent is not reported. */
export function AgentUse({ query }: Search) {
  return (
    <p className="search-line" data-compact="">
      <Check />{" "}
      <span>
        <bdi title={query}>{query}</bdi>
      </span>
    </p>
  );
}

/** One line, which opens to what the seat was given of the project or of an attachment. */
export function FileUse({ search }: { search: Search }) {
  const { tool, query, local_sources: results } = search;
  const [open, setOpen] = useState(false);
  const inline = tool === "inline_files";
  return (
    <>
      <button
        type="button"
        className="search-line"
        data-compact={inline || open ? undefined : ""}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <ChevronRight className="chevron" />
        <span title={inline ? undefined : query}>
          {inline ? (
            describeInline(results)
          ) : (
            <>
              {wordsFor(tool).done}{" "}
              <bdi>{tool === "list_files" && query === "*" ? "all files" : query}</bdi>
            </>
          )}
        </span>{" "}
        {results.length === 0 && !inline && <small>· no match</small>}
        {isCut(search) && (
          <small className="caution">
            <Scissors /> cut
          </small>
        )}
      </button>
      {open && results.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        <div className="search-files" tabIndex={0}>
          {results.map((result, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes
            <FileResult key={index} {...result} />
          ))}
        </div>
      )}
      {open && results.length === 0 && <p className="search-detail">Nothing was found.</p>}
      {open && isCut(search) && (
        <p className="search-detail caution">The result was cut: there was more than this.</p>
      )}
    </>
  );
}

export function describeInline(results: ToolResult[]): string {
  const files = new Set(results.flatMap(({ path }) => path ?? [])).size;
  return `Has no tools, so it was given ${files > 0 ? count(files, "file") : "files"} inline`;
}

function FileResult({ id, path, content, lines: numbers }: ToolResult) {
  const lines = useMemo(() => {
    const texts = content.split("\n");
    return numbers.map((number, index) => ({ number, text: texts[index] ?? "" }));
  }, [content, numbers]);
  return (
    <div>
      {path && (
        <p>
          <bdi>{path}</bdi> {id && `· ${id}`}
        </p>
      )}
      {path && content && lines.length > 0 ? (
        <OnDemand standIn={<Placeholder />}>
          <CodeLines path={path} lines={lines} />
        </OnDemand>
      ) : (
        <p className="search-work verbatim">{content}</p>
      )}
    </div>
  );
}
