import type { Mode, Model } from "../api/types";
import { isBusy, modeObstacle, type Tray } from "../attachments/tray";
import { formatList } from "../lib/format";
import { MAX_ATTACHMENTS_PER_RUN } from "./limits";
import { cannotOpenFiles, cannotSearch, cannotSeeImages, cannotSeePages } from "./seat-limits";

interface Props {
  tray: Tray;
  mode: Mode;
  council: Model[];
  /** Later on, the thread has said who gets files inline, and a line here would cost room. */
  beginsWithProject: boolean;
  /** The IDs of the files that are too large for the window. */
  oversized: string[];
  webSearch: boolean;
  sending: boolean;
}

/** What will not go as the reader may expect with these files, tools and seats. */
export function Remarks(props: Props) {
  const { tray, mode, council, beginsWithProject, oversized, webSearch, sending } = props;
  const { uploads, leftOut, repeated = [] } = tray;
  const files = uploads.flatMap(({ attachment }) => attachment ?? []);
  const large = files.filter(({ id }) => oversized.includes(id)).map(({ name }) => name);
  const remarks = [
    modeObstacle(tray, mode),
    leftOut.length > 0 &&
      `A question takes ${MAX_ATTACHMENTS_PER_RUN} files. Left out: ${formatList(leftOut)}.`,
    repeated.length > 0 && `The same file counts once. Left out: ${formatList(new Set(repeated))}.`,
    files.some(({ kind }) => kind === "image") && cannotSeeImages(council),
    cannotSeePages(council, files),
    large.length > 0 &&
      `Too large to read whole, so seats will search and read in parts: ${formatList(large)}.`,
    beginsWithProject && cannotOpenFiles(council),
    webSearch && cannotSearch(council),
    sending && isBusy(tray) && "Your question goes once its files are read.",
  ].filter(Boolean);
  return (
    <p className="composer-remarks caution" aria-live="polite">
      {remarks.join(" ")}
    </p>
  );
}
