import { createContext, lazy, type ReactNode, useState } from "react";
import type { Run } from "../api/types";
import type { SourceQuote } from "../sources/references";
import { OnDemand } from "../ui/on-demand";

const CodeDialog = lazy(() => import("./code-dialog"));

export const OpenCode = createContext<(quote: SourceQuote) => void>(() => {});

interface Props {
  run: Run;
  owned: boolean;
  children: ReactNode;
}

/** Holds the dialog above the turns, whose cards are replaced when a phone is turned. */
export function CodeViewer({ run, owned, children }: Props) {
  const [quote, setQuote] = useState<SourceQuote>();
  return (
    <OpenCode value={setQuote}>
      {children}
      <OnDemand>
        {quote && (
          <CodeDialog run={run} owned={owned} quote={quote} onClose={() => setQuote(undefined)} />
        )}
      </OnDemand>
    </OpenCode>
  );
}
