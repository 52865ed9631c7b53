import {
  Calculator,
  ChevronRight,
  CircleAlert,
  CircleStop,
  EyeOff,
  LoaderCircle,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Search, ToolResult, Turn } from "../api/types";
import { webUrlOf } from "./links";
import "./searches.css";

interface Words {
  doing: string;
  done: string;
  failed: string;
  stopped: string;
}

const TOOLS: Record<string, Words> = {
  internet_search: {
    doing: "Searching for",
    done: "Searched for",
    failed: "Could not search for",
    stopped: "Did not finish searching for",
  },
  read_page: {
    doing: "Reading",
    done: "Read",
    failed: "Could not read",
    stopped: "Did not finish reading",
  },
  calculate: {
    doing: "Calculating",
    done: "Calculated",
    failed: "Could not calculate",
    stopped: "Did not finish calculating",
  },
};

const WITHHELD = "Used a tool on something that may be private, which is left out here";

/** A newer server may have tools that this page does not know. */
function wordsFor(tool: string): Words {
  return (
    TOOLS[tool] ?? {
      doing: `Using ${tool} for`,
      done: `Used ${tool} for`,
      failed: `Could not use ${tool} for`,
      stopped: `Did not finish using ${tool} for`,
    }
  );
}

/** Each use of a tool in a turn. */
export default function Searches({ turn }: { turn: Turn }) {
  return (
    <ol className="searches" aria-label="Tools used">
      {turn.searches.map((search, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a search is known by its place
        <li key={index}>
          {search.withheld ? (
            <Line icon={<EyeOff />} words={WITHHELD} query="" />
          ) : search.status !== "completed" ? (
            <Unfinished {...search} live={turn.status === "streaming"} />
          ) : search.tool === "calculate" ? (
            <Calculated {...search} />
          ) : (
            <Found {...search} />
          )}
        </li>
      ))}
    </ol>
  );
}

function Unfinished({ tool, query, status, error, live }: Search & { live: boolean }) {
  const { doing, failed, stopped } = wordsFor(tool);
  if (status === "failed") {
    return (
      <>
        <Line icon={<CircleAlert className="caution" />} words={failed} query={query} />
        <p className="search-detail caution">{error}</p>
      </>
    );
  }
  return live ? (
    <Line icon={<LoaderCircle className="spin" />} words={doing} query={query} />
  ) : (
    <Line icon={<CircleStop />} words={stopped} query={query} />
  );
}

function Line({ icon, words, query }: { icon: ReactNode; words: string; query: string }) {
  return (
    <p className="search-line">
      {icon}
      <span>
        {query ? words : words.replace(/ for$/, "")} {query && <q dir="auto">{query}</q>}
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
