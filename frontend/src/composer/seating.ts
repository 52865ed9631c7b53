// Makes a council of what was remembered or saved, which may name things that are gone.
import type { Model, ModelList, Role, Template } from "../api/types";
import { MAX_SEATS, MIN_SEATS } from "./limits";

export type Seat = Model & { role?: Role };

export interface Roster {
  roles: Role[];
  templates: Template[];
}

/** IDs, unchecked. Without `models`, the default seats are meant. */
export interface Named {
  models: unknown[] | undefined;
  roles: unknown[];
  template: string | null;
}

export interface Seating {
  council: Seat[];
  template: Pick<Template, "id" | "name"> | undefined;
  /** What was named and is not on offer, in words. */
  gone: string[];
}

/**
 * Leaves out what is gone. If that breaks the council, the default seats take over its roles.
 * Until the roster is known, roles and the template go by their IDs, so that none is lost.
 */
export function seatingOf(named: Named, list: ModelList, roster: Roster | undefined): Seating {
  const gone = new Set<string>();
  function find<T extends { id: string }>(kind: string, id: unknown, offered: T[]) {
    const found = offered.find((each) => each.id === id);
    if (!found && typeof id === "string") gone.add(`the ${kind} “${id}”`);
    return found;
  }
  const standIn = (id: unknown) => (typeof id === "string" ? [{ id, name: id, card: "" }] : []);
  const seat = (ids: unknown[]) =>
    ids.slice(0, MAX_SEATS).flatMap((id, index) => {
      const model = find("model", id, list.models);
      const role = find("role", named.roles[index], roster?.roles ?? standIn(named.roles[index]));
      return model ? [{ ...model, role }] : [];
    });

  const ids = named.models ?? list.default_seats;
  const chosen = seat(ids);
  const broken = chosen.length < ids.length && chosen.length < MIN_SEATS;
  const council = broken ? seat(list.default_seats) : chosen;
  const templates: NonNullable<Seating["template"]>[] =
    roster?.templates ?? standIn(named.template);
  return { council, template: find("template", named.template, templates), gone: [...gone] };
}

/** Deals a template's roles to the seats, and adds seats if there are too few, new voices first. */
export function castFor(template: Template, council: Seat[], list: ModelList, roster: Roster) {
  const defaults = list.default_seats.flatMap((id) => list.models.filter((each) => each.id === id));
  const unseated = defaults.filter(({ id }) => !council.some((seat) => seat.id === id));
  return [...council, ...unseated, ...template.roles.flatMap(() => defaults)]
    .slice(0, Math.max(council.length, template.roles.length))
    .map((model, index) => ({
      ...model,
      role: roster.roles.find(({ id }) => id === template.roles[index]),
    }));
}

export function withoutRoles(council: Seat[]): Seat[] {
  return council.map((seat) => ({ ...seat, role: undefined }));
}

/** As a new run or a preset names them. */
export function idsOf({ council, template }: Pick<Seating, "council" | "template">) {
  return {
    models: council.map(({ id }) => id),
    roles: council.map(({ role }) => role?.id ?? null),
    template: template?.id ?? null,
  };
}
