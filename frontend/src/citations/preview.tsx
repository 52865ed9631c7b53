import { lazy, type RefObject, useDeferredValue, useEffect } from "react";
import { OnDemand } from "../ui/on-demand";
import { hidePreview, usePreview } from "./preview-state";

const PreviewPopup = lazy(() => import("./preview-popup"));

/** One popup serves a whole thread, which may hold hundreds of citations. */
export function CitationPreview({ container }: { container: RefObject<HTMLElement | null> }) {
  const preview = useDeferredValue(usePreview().preview);
  useEffect(() => hidePreview, []);
  return <OnDemand>{preview && <PreviewPopup preview={preview} container={container} />}</OnDemand>;
}
