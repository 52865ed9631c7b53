import { lazy, type ReactNode } from "react";
import { OnFirstClick, type Trigger } from "./on-first-click";

const PanelPopover = lazy(() => import("./panel-popover"));

export interface PanelProps {
  title: string;
  trigger: Trigger;
  align?: "start" | "end";
  className?: string;
  children: ReactNode;
}

/** A small titled dialog that hangs from its trigger. Its code loads when one is first opened. */
export function Panel(props: PanelProps) {
  return (
    <OnFirstClick trigger={props.trigger}>
      <PanelPopover {...props} />
    </OnFirstClick>
  );
}
