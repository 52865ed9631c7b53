import { Popover } from "@base-ui/react/popover";
import { Download, Pencil, Tag, Trash2 } from "lucide-react";
import { useEffect, useId, useRef, useState } from "react";
import type { Trigger } from "../ui/on-first-click";
import type { ChatAction } from "./chat-row";

interface Props {
  trigger: Trigger;
  onChoose(kind: ChatAction["kind"]): void;
}

/** It is mounted by the first click on its trigger, so it opens at once. */
export default function ChatMenu({ trigger, onChoose }: Props) {
  const triggerId = useId();
  const button = useRef<HTMLButtonElement>(null);
  const [open, setOpen] = useState(false);
  useEffect(() => setOpen(true), []);

  function choose(kind: ChatAction["kind"]) {
    // The dialog gives the focus back to where it found it, and this popup will be gone by then.
    button.current?.focus();
    setOpen(false);
    onChoose(kind);
  }

  return (
    <Popover.Root open={open} onOpenChange={setOpen} triggerId={triggerId}>
      <Popover.Trigger ref={button} id={triggerId} render={trigger} />
      <Popover.Portal>
        <Popover.Positioner className="layer" align="end" sideOffset={4} collisionPadding={12}>
          <Popover.Popup className="floating menu" aria-labelledby={triggerId}>
            <button type="button" className="button quiet" onClick={() => choose("rename")}>
              <Pencil /> Rename
            </button>
            <button type="button" className="button quiet" onClick={() => choose("tags")}>
              <Tag /> Tags
            </button>
            <button type="button" className="button quiet" onClick={() => choose("export")}>
              <Download /> Export
            </button>
            <button type="button" className="button quiet" onClick={() => choose("delete")}>
              <Trash2 /> Delete
            </button>
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}
