import { type ReactNode, Suspense } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { Callout } from "./callout";
import "./overlays.css";

/**
 * Holds something whose code is fetched when first needed. That fails while the server is away,
 * or after it was upgraded, and must not take down what the reader is looking at.
 */
export function OnDemand({ standIn, children }: { standIn?: ReactNode; children: ReactNode }) {
  return (
    <ErrorBoundary
      fallback={
        <>
          {standIn}
          <LoadFailure />
        </>
      }
    >
      <Suspense fallback={standIn}>{children}</Suspense>
    </ErrorBoundary>
  );
}

function LoadFailure() {
  const reload = (
    <button type="button" className="button" onClick={() => location.reload()}>
      Reload
    </button>
  );
  return (
    <div className="layer floating toast">
      <Callout tone="warning" role="alert" title="Part of this page did not load." action={reload}>
        Reload once the server is back. Your draft is saved.
      </Callout>
    </div>
  );
}
