// What each filter offers, and in which words.

import { MAX_TAGS_PER_CHAT } from "../composer/limits";
import { CHANGE, PROTOCOLS } from "../composer/protocols";
import { MODE_NAMES } from "../runs/progress";
import type { Filters } from "./queries";
import type { FilterValues } from "./use-filter-values";

/** One list to choose from. */
export interface Choice {
  key: string;
  label: string;
  options: { id: string; name: string }[];
  value: string | undefined;
  /** The words for what is chosen, if anything is. */
  chosen: string | undefined;
  /** All the filters, with this one set or taken off. */
  set(id: string | undefined): Filters;
}

type Names = Record<string, string>;
type Counts = FilterValues["tags"];

const STATES: Record<NonNullable<Filters["state"]>, string> = {
  waiting: "Waiting for you",
  running: "Running",
  completed: "Completed",
  stopped: "Stopped",
  failed: "Failed",
};

const DECISIONS: Record<NonNullable<Filters["decision"]>, string> = {
  any: "Decided",
  none: "Not decided",
  accept: "Accepted",
  modify: "Modified",
  reject: "Rejected",
};

const NO_VALUES: FilterValues = { tags: [], protocols: [], projects: [], waiting: 0 };

/** A filter that could not tell the user's chats apart is left out, unless it is on. */
export function choicesFor(filters: Filters, values = NO_VALUES): Choice[] {
  function choice(
    key: Exclude<keyof Filters, "tag">,
    label: string,
    options: Choice["options"],
    nameOf: (id: string) => string | undefined,
  ): Choice {
    const value = filters[key] ?? undefined;
    const set = (id: string | undefined) => ({ ...filters, [key]: id });
    return { key, label, options, value, chosen: value && nameOf(value), set };
  }

  function fixed(key: "state" | "mode" | "decision", label: string, names: Names): Choice {
    const options = Object.entries(names).map(([id, name]) => ({
      id,
      name: id === "waiting" && values.waiting > 0 ? `${name} (${values.waiting})` : name,
    }));
    return choice(key, label, options, (id) => names[id]);
  }

  const protocols = counted(values.protocols, filters.protocol, protocolName);
  const projects = counted(values.projects, filters.project);
  return [
    fixed("state", "State", STATES),
    ...tagChoices(filters, values.tags),
    fixed("mode", "Mode", MODE_NAMES),
    choice("protocol", "Protocol", filters.protocol || protocols[1] ? protocols : [], protocolName),
    choice("project", "Project", projects, (id) => id),
    fixed("decision", "Decision", DECISIONS),
  ].filter(({ options }) => options.length > 0);
}

/** One for each tag that is on, and one more to narrow the list further. */
function tagChoices(filters: Filters, inUse: Counts): Choice[] {
  const on = filters.tag ?? [];
  return [...on, undefined].slice(0, MAX_TAGS_PER_CHAT).map((value, index) => ({
    key: `tag ${index}`,
    label: index === 0 ? "Tag" : `Tag ${index + 1}`,
    options: counted(inUse, value).filter(({ id }) => id === value || !on.includes(id)),
    value,
    chosen: value,
    set(id) {
      const tag = on.toSpliced(index, 1, ...(id ? [id] : []));
      return { ...filters, tag: tag.length > 0 ? tag : undefined };
    },
  }));
}

/** The chosen value stays among the options when its last chat has gone. */
function counted(counts: Counts, chosen: string | null | undefined, nameOf = (id: string) => id) {
  const options = counts.map(({ name, chats }) => ({
    id: name,
    name: `${nameOf(name)} (${chats})`,
  }));
  if (!chosen || options.some(({ id }) => id === chosen)) return options;
  return [...options, { id: chosen, name: nameOf(chosen) }];
}

function protocolName(id: string): string {
  return [...PROTOCOLS, CHANGE].find((protocol) => protocol.id === id)?.name ?? id;
}
