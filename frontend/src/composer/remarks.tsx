import type { Mode, Model } from "../api/types";
import { isUnderWay, modeObstacle, type Tray } from "../attachments/tray";
import { formatList } from "../lib/format";
import { MAX_ATTACHMENTS_PER_RUN } from "./limits";
import { cannotSearch, cannotSeeImages, cannotSeePages } from "./seat-limits";

interface Props {
  tray: Tray;
  mode: Mode;
  council: Model[];
  webSearch: boolean;
  sending: boolean;
}

/** What will not go as the reader may expect with these files, tools and seats. */
export function Remarks({ tray, mode, council, webSearch, sending }: Props) {
  const { uploads, leftOut, repeated = [] } = tray;
  const files = uploads.flatMap(({ attachment }) => attachment ?? []);
  const remarks = [
    modeObstacle(tray, mode),
    leftOut.length > 0 &&
      `A question takes ${MAX_ATTACHMENTS_PER_RUN} files. Left out: ${formatList(leftOut)}.`,
    repeated.length > 0 && `The same file counts once. Left out: ${formatList(new Set(repeated))}.`,
    files.some(({ kind }) => kind === "image") && cannotSeeImages(council),
    cannotSeePages(council, files),
    webSearch && cannotSearch(council),
    sending && uploads.some(isUnderWay) && "Your question goes once its files are read.",
  ].filter(Boolean);
  return (
    <p className="composer-remarks caution" aria-live="polite">
      {remarks.join(" ")}
    </p>
  );
}
