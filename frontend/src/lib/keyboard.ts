import type { KeyboardEvent } from "react";

/** Safari ends the composition before its keydown, which then has only the key code 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.nativeEvent.isComposing || event.keyCode === 229;
}

/** An input's `onKeyDown`: Enter submits its form, unless it confirms an IME candidate. */
export function submitOnEnter(event: KeyboardEvent<HTMLInputElement | HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  if (!isComposing(event)) event.currentTarget.form?.requestSubmit();
}
