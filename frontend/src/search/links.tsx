// Which links came from a search. A model can write an address that it has never seen.
import { createContext, type ReactNode, use, useMemo } from "react";
import { useShallow } from "zustand/shallow";
import type { Run, Turn } from "../api/types";

/** The pages that searches returned. Undefined in a run without search, where nothing is marked. */
const Returned = createContext<ReadonlySet<string> | undefined>(undefined);

export function RunLinks({ run, children }: { run: Run; children: ReactNode }) {
  const addresses = useShallow(addressesIn)(run);
  const pages = useMemo(
    () => new Set(addresses.flatMap((each) => pageOf(each) ?? [])),
    [addresses],
  );
  return <Returned value={run.web_search ? pages : undefined}>{children}</Returned>;
}

/** A link that was written before any search returned it stays marked. */
export function TurnLinks({ turn, children }: { turn: Turn; children: ReactNode }) {
  const ofRun = use(Returned);
  const pages = useMemo(() => {
    if (!ofRun || turn.unsourced_links.length === 0) return ofRun;
    const unsourced = new Set(turn.unsourced_links.map(pageOf));
    return new Set([...ofRun].filter((page) => !unsourced.has(page)));
  }, [ofRun, turn.unsourced_links]);
  return <Returned value={pages}>{children}</Returned>;
}

export function useUnsourced(address: string): boolean {
  const pages = use(Returned);
  return pages !== undefined && !pages.has(pageOf(address) ?? "");
}

export function webUrlOf(address: string): URL | undefined {
  return /^https?:\/\//i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
}

/** A follow-up may cite a page that an earlier run found. */
function addressesIn({ turns, sources }: Run): string[] {
  const results = turns.flatMap(({ searches }) => searches.flatMap((search) => search.sources));
  return [...results, ...sources].flatMap(({ url }) => url ?? []);
}

/** One spelling for the addresses of one page, by where the browser would really go. */
export function pageOf(address: string): string | undefined {
  const url = webUrlOf(address.replace(/^www\./i, "http://$&"));
  if (!url) return undefined;
  const path = (url.pathname + url.search).replace(/(?<!\/)\/+$/, "");
  try {
    return url.host + decodeURIComponent(path);
  } catch {
    return url.host + path;
  }
}
