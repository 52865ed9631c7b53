import {
  type ComponentProps,
  cloneElement,
  type ReactElement,
  type ReactNode,
  startTransition,
  useState,
} from "react";
import { OnDemand } from "./on-demand";

export type Trigger = ReactElement<ComponentProps<"button">>;

interface Props {
  trigger: Trigger;
  /** The popup, with its own copy of the trigger. */
  children: ReactNode;
}

/** Shows a bare trigger until it is clicked, so that its popup's code need not load before. */
export function OnFirstClick({ trigger, children }: Props) {
  const [used, setUsed] = useState(false);
  const standIn = cloneElement(trigger, {
    "aria-haspopup": "dialog",
    "aria-expanded": false,
    onClick: () => startTransition(() => setUsed(true)),
  });
  return <OnDemand standIn={standIn}>{used ? children : standIn}</OnDemand>;
}
