// The words for what some of the chosen seats cannot do. Undefined when all can.
import type { Attachment, Model } from "../api/types";
import { formatList } from "../lib/format";

export function cannotSearch(council: Model[]): string | undefined {
  const names = namesWithout("tools", council);
  return names && `${names} cannot search.`;
}

/** A coding agent has tools of its own. */
export function cannotOpenFiles(council: Model[]): string | undefined {
  const names = namesWithout(
    "tools",
    council.filter(({ agent }) => !agent),
  );
  return names && `${names} cannot open files, and will get the most relevant ones inline.`;
}

export function cannotSeeImages(council: Model[]): string | undefined {
  const names = namesWithout("images", council);
  return names && `${names} cannot see images, and will only be told of them.`;
}

export function cannotSeePages(council: Model[], files: Attachment[]): string | undefined {
  const pictured = files.filter(({ pictures }) => pictures.length > 0).map(({ name }) => name);
  const names = namesWithout("images", council);
  if (!names || pictured.length === 0) return undefined;
  const pages = `the page pictures of ${formatList(pictured)}`;
  return council.some(({ images }) => images)
    ? `${names} cannot see ${pages}, and will get only what was read as text.`
    : `None of these seats can see ${pages}. Choose one that sees images.`;
}

function namesWithout(ability: "tools" | "images", council: Model[]): string | undefined {
  const names = new Set(council.filter((model) => !model[ability]).map(({ name }) => name));
  return formatList(names) || undefined;
}
