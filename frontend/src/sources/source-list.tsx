import { ArrowUpRight } from "lucide-react";
import { use, useEffect, useMemo, useRef } from "react";
import type { CitedSource, Turn } from "../api/types";
import { CitationButton } from "../citations/citation-button";
import { useRecord } from "../citations/record";
import { bringIntoView, type Jump } from "../citations/spotlight";
import { CitedCode } from "../code/cited-code";
import { OpenCode } from "../code/code-viewer";
import { blocksOf, describeRanges, formatRange } from "../code/ranges";
import { webUrlOf } from "../search/links";
import { KINDS } from "./kinds";
import { OpenButton, OpenInFile } from "./open-in-file";
import { resolve } from "./references";
import { PassageWarning, SourceWords } from "./source-words";
import "./source-list.css";

/** Five seats may each cite a passage in every round. */
const CITERS_SHOWN = 6;
const HASH_CHARS = 12;

interface Props {
  sources: CitedSource[];
  jump: Jump | undefined;
  chatId: string | undefined;
}

export default function SourceList({ sources, jump, chatId }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const { finishedTurns } = useRecord();
  const citers = useMemo(() => citersIn(finishedTurns), [finishedTurns]);
  const cited = new Set(jump && resolve(sources, jump.passageId)?.passages);

  useEffect(() => {
    const first = frame.current?.querySelector<HTMLElement>("[data-cited]");
    if (!jump || jump.landed || !first) return;
    jump.landed = true;
    bringIntoView(first);
  }, [jump]);

  return (
    <div ref={frame} className="source-list">
      {sources.map((source) => (
        <article
          key={source.id}
          className="source"
          aria-label={`Source ${source.id}: ${source.title}`}
        >
          <SourceHeader source={source} />
          <ul>
            {source.kind === "code" ? (
              <CodeBlocks source={source} citers={citers} owned={chatId !== undefined} />
            ) : (
              source.passages.map((passage) => (
                <li
                  key={passage.id}
                  data-place={`passage ${passage.id}`}
                  data-cited={cited.has(passage) ? "" : undefined}
                >
                  <p className="source-locator">
                    <b>{passage.id}</b> <bdi>{passage.locator}</bdi>
                  </p>
                  <SourceWords source={source} passage={passage} />
                  <PassageWarning passage={passage} />
                  <Citers ids={citers.get(passage.id) ?? []} />
                  {chatId && <OpenInFile chatId={chatId} source={source} passage={passage} />}
                </li>
              ))
            )}
          </ul>
        </article>
      ))}
      <p className="hint">
        These are the passages that were cited, as the seats read them. Nobody has checked that a
        source is right.
      </p>
    </div>
  );
}

interface BlocksProps {
  source: CitedSource;
  citers: Map<string, string[]>;
  owned: boolean;
}

/** Lines that follow each other stand in one block. */
function CodeBlocks({ source, citers, owned }: BlocksProps) {
  const blocks = useMemo(() => blocksOf(source.passages), [source.passages]);
  const open = use(OpenCode);
  return blocks.map(({ passages, ...range }) => (
    <li key={range.start}>
      <p className="source-locator">
        <b>
          {source.id}.{formatRange(range)}
        </b>{" "}
        {source.removed && "removed by the diff"}
      </p>
      <CitedCode source={source} passages={passages} />
      <Citers ids={[...new Set(passages.flatMap(({ id }) => citers.get(id) ?? []))]} />
      {owned && source.path && !source.removed && (
        <OpenButton at={describeRanges([range])} onClick={() => open({ source, passages })} />
      )}
    </li>
  ));
}

function SourceHeader({ source }: { source: CitedSource }) {
  const { Icon, noun } = KINDS[source.kind];
  const address = webUrlOf(source.url ?? "");
  return (
    <header>
      <h4 className="source-title">
        <Icon role="img" aria-label={noun} />
        <bdi title={source.title}>{source.title}</bdi>
      </h4>
      <p className="source-facts">
        {address && (
          <a
            href={address.href}
            title={address.href}
            target="_blank"
            rel="noopener noreferrer nofollow"
          >
            <span className="truncate">
              {address.host}
              {address.pathname.replace(/\/$/, "")}
            </span>
            <ArrowUpRight />
          </a>
        )}{" "}
        {source.published && <span>Published {source.published}</span>}{" "}
        <span title={source.sha256}>SHA-256 {source.sha256.slice(0, HASH_CHARS)}…</span>
      </p>
    </header>
  );
}

function Citers({ ids }: { ids: string[] }) {
  if (ids.length === 0) return null;
  return (
    <p className="source-citers">
      Cited in{" "}
      {ids.slice(0, CITERS_SHOWN).map((id) => (
        <CitationButton key={id} passageId={id} from="source" />
      ))}
      {ids.length > CITERS_SHOWN && ` and ${ids.length - CITERS_SHOWN} more`}
    </p>
  );
}

/** The turns' passages, by the source's passage that they cite. */
function citersIn(turns: Turn[]): Map<string, string[]> {
  const citers = new Map<string, string[]>();
  for (const { id, sources } of turns.flatMap(({ passages }) => passages)) {
    for (const cited of sources) {
      if (!citers.has(cited)) citers.set(cited, []);
      citers.get(cited)?.push(id);
    }
  }
  return citers;
}
