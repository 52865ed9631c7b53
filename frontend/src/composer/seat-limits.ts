// The words for what some of the chosen seats cannot do. Undefined when all can.
import type { Model } from "../api/types";
import { formatList } from "../lib/format";

export function cannotSearch(council: Model[]): string | undefined {
  const names = namesWithout("tools", council);
  return names && `${names} cannot search.`;
}

export function cannotSeeImages(council: Model[]): string | undefined {
  const names = namesWithout("images", council);
  return names && `${names} cannot see images, and will only be told of them.`;
}

function namesWithout(ability: "tools" | "images", council: Model[]): string | undefined {
  const names = new Set(council.filter((model) => !model[ability]).map(({ name }) => name));
  return formatList(names) || undefined;
}
