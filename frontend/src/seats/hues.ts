/**
 * Gives each seat one of the five seat colours, by its model's place in alphabetical order.
 *
 * Labels would not do: Auditable shuffles them for each run, and a model has to keep its colour
 * from the composer to the columns, and from one run to the next.
 */
export function huesOf(modelIds: readonly string[]): number[] {
  return modelIds.map(
    (id, seat) => modelIds.filter((other, at) => other < id || (other === id && at < seat)).length,
  );
}

export function withHues<T extends { id: string }>(council: T[]) {
  const hues = huesOf(council.map(({ id }) => id));
  return council.map((seat, index) => ({ ...seat, hue: hues[index] }));
}
