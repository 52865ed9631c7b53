/** Focuses a field with its caret at the end, unless that would raise a phone's keyboard unasked. */
export function offerField(field: HTMLTextAreaElement | null): void {
  if (!field || matchMedia("(pointer: coarse)").matches) return;
  field.focus({ preventScroll: true });
  field.setSelectionRange(field.value.length, field.value.length);
}

export function focusComposer(): void {
  document.querySelector<HTMLElement>(".composer > textarea")?.focus();
}
