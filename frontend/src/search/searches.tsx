import { ChevronRight, CircleAlert, CircleStop, LoaderCircle } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Search, Turn } from "../api/types";
import { count } from "../lib/format";
import { Disclosure } from "../ui/disclosure";
import { webUrlOf } from "./links";
import "./searches.css";

export function Searches({ turn }: { turn: Turn }) {
  if (turn.searches.length === 0) return null;
  return (
    <ol className="searches" aria-label="Web searches">
      {turn.searches.map((search, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a search is known by its place
        <li key={index}>
          {search.status === "completed" ? (
            <Found {...search} />
          ) : (
            <Unfinished {...search} live={turn.status === "streaming"} />
          )}
        </li>
      ))}
    </ol>
  );
}

function Unfinished({ query, status, error, live }: Search & { live: boolean }) {
  if (status === "failed") {
    return (
      <>
        <Line
          icon={<CircleAlert className="caution" />}
          words={query ? "Could not search for" : "Could not search"}
          query={query}
        />
        <p className="search-detail caution">{error}</p>
      </>
    );
  }
  return live ? (
    <Line icon={<LoaderCircle className="spin" />} words="Searching for" query={query} />
  ) : (
    <Line icon={<CircleStop />} words="Did not finish searching for" query={query} />
  );
}

function Line({ icon, words, query }: { icon: ReactNode; words: string; query: string }) {
  return (
    <p className="search-line">
      {icon}
      <span>
        {words} {query && <q dir="auto">{query}</q>}
      </span>
    </p>
  );
}

function Found({ query, sources }: Search) {
  const [open, setOpen] = useState(false);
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
          Searched for <q dir="auto">{query}</q>
        </span>
      </button>
      {sources.length === 0 ? (
        <p className="search-detail">Nothing was found.</p>
      ) : (
        <ul
          className="search-detail search-sources"
          aria-label="Sources"
          data-open={open || undefined}
        >
          {sources.map((source, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes
            <Source key={index} {...source} whole={open} />
          ))}
        </ul>
      )}
      {open && <p className="search-detail">This is what the seat read. Nobody has checked it.</p>}
    </>
  );
}

function Source({ title, url, content, whole }: Search["sources"][number] & { whole: boolean }) {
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
        <p dir="auto">
          <b>{title}</b> {content}
        </p>
      )}
    </li>
  );
}

/** Also the addresses that are not drawn as links, such as those in code. */
export function UnsourcedLinks({ turn: { unsourced_links: links } }: { turn: Turn }) {
  if (links.length === 0) return null;
  return (
    <Disclosure
      summary={
        <span className="caution">{count(links.length, "link")} that no search returned</span>
      }
    >
      <ul className="hint">
        {links.map((link) => (
          <li key={link} className="verbatim">
            {link}
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}
