const MAX_STEPS = 4;
const MAX_DAY_LABELS = 5;

/** Round amounts from zero up to the first that is not under `highest`. */
export function ticksUpTo(highest: number): number[] {
  if (highest <= 0) return [0];
  const power = 10 ** Math.floor(Math.log10(highest / MAX_STEPS));
  const step = power * ([1, 2, 5].find((each) => each * power * MAX_STEPS >= highest) ?? 10);
  return Array.from({ length: Math.ceil(highest / step) + 1 }, (_, index) => index * step);
}

/** Whether a day has its date under it. The last one does, and others at even steps before it. */
export function isLabelled(index: number, days: number): boolean {
  return (days - 1 - index) % Math.ceil(days / MAX_DAY_LABELS) === 0;
}
