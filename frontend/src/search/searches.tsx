import {
  Calculator,
  ChevronRight,
  ChevronsUpDown,
  CircleAlert,
  CircleStop,
  EyeOff,
  LoaderCircle,
} from "lucide-react";
import { Fragment, type ReactNode, useState } from "react";
import type { Search, ToolResult, Turn } from "../api/types";
import { count } from "../lib/format";
import { AgentUse, describeInline, FileUse, isCut } from "./file-use";
import { webUrlOf } from "./links";
import { wordsFor } from "./tool-words";
import "./searches.css";

const WITHHELD = "Used a tool on something that may be private, which is left out here";
const FILE_TOOLS = [
  "list_files",
  "read_file",
  "search_files",
  "inline_files",
  "write_file",
  "edit_file",
  "delete_file",
];
/** Of a turn that uses files, so many uses are in view, and the rest behind a button. */
const USES_SHOWN = 3;

/** Each use of a tool in a turn. */
export default function Searches({ turn }: { turn: Turn }) {
  const [open, setOpen] = useState(false);
  const { searches } = turn;
  const live = turn.status === "streaming";
  const rest = searches.some(usesFiles) ? searches.slice(USES_SHOWN) : [];
  // While the seat has written nothing, its latest use shows that it is at work.
  const latest = live && !turn.text ? searches.at(-1) : undefined;
  return (
    <ol className="searches" aria-label="Tools used">
      {searches.map((search, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a search is known by its place
        <Fragment key={index}>
          {search === rest[0] && (
            <li>
              <button
                type="button"
                className="search-line"
                aria-expanded={open}
                onClick={() => setOpen(!open)}
              >
                <ChevronsUpDown /> {describeRest(rest)}
              </button>
            </li>
          )}
          {(open || search === latest || !rest.includes(search)) && (
            <li>
              <Use search={search} live={live} />
            </li>
          )}
        </Fragment>
      ))}
    </ol>
  );
}

function usesFiles({ tool }: Search): boolean {
  return tool === "agent" || FILE_TOOLS.includes(tool);
}

function describeRest(rest: Search[]): string {
  const cut = rest.filter(isCut).length;
  const failed = rest.filter(({ status }) => status === "failed").length;
  return [count(rest.length, "more use"), cut && `${cut} cut`, failed && `${failed} failed`]
    .filter(Boolean)
    .join(", ");
}

function Use({ search, live }: { search: Search; live: boolean }) {
  if (search.withheld) return <Withheld search={search} />;
  if (search.status !== "completed") return <Unfinished search={search} live={live} />;
  if (search.tool === "calculate") return <Calculated {...search} />;
  if (search.tool === "agent") return <AgentUse {...search} />;
  return usesFiles(search) ? <FileUse search={search} /> : <Found {...search} />;
}

/** A share never has what was read of the files, and has the query only if it includes them. */
function Withheld({ search }: { search: Search }) {
  const { tool, query, status } = search;
  if (!usesFiles(search)) return <Line icon={<EyeOff />} words={WITHHELD} query="" />;
  if (tool === "inline_files")
    return <Line icon={<EyeOff />} words={describeInline([])} query="" />;
  if (!query) return <Line icon={<EyeOff />} words="Used a tool on private files" query="" />;
  const { done, failed } = wordsFor(tool);
  return (
    <Line icon={<EyeOff />} words={status === "failed" ? failed : done} query={query} ofFiles />
  );
}

function Unfinished({ search, live }: { search: Search; live: boolean }) {
  const { tool, query, status, error } = search;
  const asked = { query, ofFiles: usesFiles(search) };
  const { doing, failed, stopped } = wordsFor(tool);
  if (status === "failed") {
    return (
      <>
        <Line icon={<CircleAlert className="caution" />} words={failed} {...asked} />
        {error && <p className="search-detail caution">{error}</p>}
      </>
    );
  }
  return live ? (
    <Line icon={<LoaderCircle className="spin" />} words={doing} {...asked} />
  ) : (
    <Line icon={<CircleStop />} words={stopped} {...asked} />
  );
}

interface LineProps {
  icon: ReactNode;
  words: string;
  query: string;
  /** A path or a pattern takes no quotation marks, and no second line. */
  ofFiles?: boolean;
}

function Line({ icon, words, query, ofFiles }: LineProps) {
  const asked = ofFiles ? <bdi title={query}>{query}</bdi> : <q dir="auto">{query}</q>;
  return (
    <p className="search-line" data-compact={ofFiles ? "" : undefined}>
      {icon}
      <span>
        {query ? words : words.replace(/ for$/, "")} {query && asked}
      </span>
    </p>
  );
}

/** Each line of the result repeats its expression, so the query need not be shown too. */
function Calculated({ tool, local_sources }: Search) {
  return (
    <>
      <Line icon={<Calculator />} words={wordsFor(tool).done} query="" />
      <p className="search-detail search-work verbatim">
        {local_sources.map(({ content }) => content).join("\n")}
      </p>
    </>
  );
}

function Found({ tool, query, sources, local_sources }: Search) {
  const [open, setOpen] = useState(false);
  const results = [...sources, ...local_sources];
  return (
    <>
      <button
        type="button"
        className="search-line"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <ChevronRight className="chevron" />
        <span>
          {wordsFor(tool).done} <q dir="auto">{query}</q>
        </span>
      </button>
      {results.length === 0 ? (
        <p className="search-detail">Nothing was found.</p>
      ) : (
        // A page that was read is named by its address already.
        (open || tool !== "read_page") && (
          <ul
            className="search-detail search-sources"
            aria-label="Results"
            data-open={open || undefined}
          >
            {results.map((result, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes
              <Result key={index} {...result} whole={open} />
            ))}
          </ul>
        )
      )}
      {open && (
        <p className="search-detail">
          {tool === "read_page" && !results[0]?.content
            ? "Of a page, only the cited passages are shared."
            : "This is what the seat read. Nobody has checked it."}
        </p>
      )}
    </>
  );
}

function Result({
  id,
  title,
  url,
  published,
  content,
  cut_off,
  whole,
}: ToolResult & { whole: boolean }) {
  const address = webUrlOf(url);
  return (
    <li>
      {address ? (
        <a
          href={address.href}
          title={`${title}\n${url}`}
          target="_blank"
          rel="noopener noreferrer nofollow"
        >
          {address.host.replace(/^www\./, "")}
        </a>
      ) : (
        url
      )}
      {whole && (
        <>
          {" "}
          {[id, published].filter(Boolean).join(" · ")}
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
          <p dir="auto" tabIndex={0}>
            <b>{title}</b> {content}
          </p>
          {cut_off && <p className="caution">There was more than the seat had room to read.</p>}
        </>
      )}
    </li>
  );
}
