import { lazy, type RefObject, Suspense, useDeferredValue, useEffect } from "react";
import { hidePreview, usePreview } from "./preview-state";

const PreviewPopup = lazy(() => import("./preview-popup"));

/** One popup serves a whole thread, which may hold hundreds of citations. */
export function CitationPreview({ container }: { container: RefObject<HTMLElement | null> }) {
  const preview = useDeferredValue(usePreview().preview);
  useEffect(() => hidePreview, []);
  return <Suspense>{preview && <PreviewPopup preview={preview} container={container} />}</Suspense>;
}
