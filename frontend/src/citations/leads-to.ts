import type { ComponentProps } from "react";
import { hidePreview, type Subject, showPreview } from "./preview-state";
import { type Departure, depart } from "./spotlight";

/** Makes a button preview a passage when it is pointed at or focused. */
export function previews(subject: Subject): ComponentProps<"button"> {
  const show = (anchor: HTMLElement) => showPreview({ anchor, subject });
  return {
    onPointerEnter: (event) => event.pointerType !== "touch" && show(event.currentTarget),
    onPointerLeave: () => hidePreview({ linger: true }),
    onFocus: ({ currentTarget }) => currentTarget.matches(":focus-visible") && show(currentTarget),
    onBlur: () => hidePreview(),
  };
}

/** Makes a button preview a passage, and go there when pressed. */
export function leadsTo(passageId: string, from: Departure["from"], subject: Subject) {
  const handlers: ComponentProps<"button"> = {
    ...previews(subject),
    onClick(event) {
      hidePreview();
      depart(event.currentTarget, from, passageId);
    },
  };
  return { "data-place": passageId, ...handlers };
}
