import {
  type ComponentProps,
  cloneElement,
  lazy,
  type ReactElement,
  type ReactNode,
  startTransition,
  useState,
} from "react";
import { OnDemand } from "./on-demand";

const PanelPopover = lazy(() => import("./panel-popover"));

export interface PanelProps {
  title: string;
  trigger: ReactElement<ComponentProps<"button">>;
  align?: "start" | "end";
  className?: string;
  children: ReactNode;
}

/** A small titled dialog that hangs from its trigger. Its code loads when one is first opened. */
export function Panel(props: PanelProps) {
  const [used, setUsed] = useState(false);
  const standIn = cloneElement(props.trigger, {
    "aria-haspopup": "dialog",
    "aria-expanded": false,
    onClick: () => startTransition(() => setUsed(true)),
  });
  return <OnDemand standIn={standIn}>{used ? <PanelPopover {...props} /> : standIn}</OnDemand>;
}
