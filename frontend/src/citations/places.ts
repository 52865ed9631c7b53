/**
 * Where a control is, in a form that the browser's history can keep: the `data-place` of each
 * element around it, outermost first, and which of the controls with that path it is.
 */
export interface Place {
  path: string[];
  index: number;
}

export function placeOf(control: HTMLElement): Place {
  const path: string[] = [];
  for (let each: HTMLElement | null = control; each; each = each.parentElement) {
    if (each.dataset.place) path.unshift(each.dataset.place);
  }
  return { path, index: elementsAt(path).indexOf(control) };
}

export function controlAt({ path, index }: Place): HTMLElement | undefined {
  return elementsAt(path)[index];
}

/** The control, or else the innermost part of the page around it that is still there. */
export function nearestTo(place: Place): HTMLElement | undefined {
  const around = place.path.map((_, depth) => elementsAt(place.path.slice(0, depth + 1))[0]);
  return controlAt(place) ?? around.findLast(Boolean);
}

function elementsAt(path: string[]): HTMLElement[] {
  const selector = path.map((name) => `[data-place="${CSS.escape(name)}"]`).join(" ");
  return [...document.querySelectorAll<HTMLElement>(selector)];
}
