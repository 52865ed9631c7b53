// Which models a search shows, and in what order.
import type { Model } from "../api/types";

/** A provider may list thousands, which would take seconds to draw. */
export const MAX_SHOWN_MODELS = 60;

export interface ModelGroup {
  /** Its heading. */
  value: string;
  items: Model[];
}

export function abilitiesOf({ tools, images, reasoning, agent }: Model): string[] {
  const abilities = { search: tools && !agent, images, reasoning };
  return Object.entries(abilities).flatMap(([name, able]) => (able ? [name] : []));
}

/** The curated matches by vendor, then the others. `hidden` counts those that are cut off. */
export function findModels(models: Model[], query: string) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const found = words.length > 0 ? models.filter((model) => matches(model, words)) : models;
  const curated = found.filter((model) => model.curated).slice(0, MAX_SHOWN_MODELS);
  const others = found.filter((model) => !model.curated);
  const more = others.slice(0, MAX_SHOWN_MODELS - curated.length);
  const groups = byVendor(curated);
  if (more.length > 0) groups.push({ value: "More from your providers", items: more });
  return { groups, hidden: found.length - curated.length - more.length };
}

function matches(model: Model, words: string[]): boolean {
  const text = `${model.name} ${model.vendor} ${model.id} ${model.provider}`.toLowerCase();
  // An ability counts only as a whole word, or "son" would find all that have "reasoning".
  return words.every((word) => text.includes(word) || abilitiesOf(model).includes(word));
}

function byVendor(models: Model[]): ModelGroup[] {
  const vendors = [...new Set(models.map(({ vendor }) => vendor))];
  return vendors
    .sort((a, b) => a.localeCompare(b))
    .map((value) => ({ value, items: models.filter(({ vendor }) => vendor === value) }));
}
