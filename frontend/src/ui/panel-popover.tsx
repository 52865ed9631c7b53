import { Popover } from "@base-ui/react/popover";
import { useEffect, useId, useState } from "react";
import type { PanelProps } from "./panel";
import "./overlays.css";

/** It is mounted by the first click on its trigger, so it opens at once. */
export default function PanelPopover(props: PanelProps) {
  const { title, trigger, align = "start", className = "", children } = props;
  const triggerId = useId();
  const [open, setOpen] = useState(false);
  useEffect(() => setOpen(true), []);

  return (
    <Popover.Root open={open} onOpenChange={setOpen} triggerId={triggerId}>
      <Popover.Trigger id={triggerId} render={trigger} />
      <Popover.Portal>
        <Popover.Positioner
          className="layer"
          align={align}
          sideOffset={8}
          collisionPadding={12}
          collisionAvoidance={{ fallbackAxisSide: "none" }}
        >
          <Popover.Popup className={`floating panel ${className}`}>
            <Popover.Title className="panel-title">{title}</Popover.Title>
            {children}
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}
