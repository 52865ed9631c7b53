import { Menu } from "@base-ui/react/menu";
import { Pencil, Trash2 } from "lucide-react";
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
    // The dialog gives the focus back to where it found it, and the item will be gone by then.
    button.current?.focus();
    onChoose(kind);
  }

  return (
    <Menu.Root open={open} onOpenChange={setOpen} triggerId={triggerId} modal={false}>
      <Menu.Trigger ref={button} id={triggerId} render={trigger} />
      {/* Inside the list's landmark, where a screen reader's user expects it. */}
      <Menu.Portal container={button.current?.closest("nav")}>
        <Menu.Positioner
          className="layer"
          align="end"
          positionMethod="fixed"
          sideOffset={4}
          collisionPadding={12}
        >
          <Menu.Popup className="floating menu">
            <Menu.Item className="menu-item" onClick={() => choose("rename")}>
              <Pencil /> Rename
            </Menu.Item>
            <Menu.Item className="menu-item" onClick={() => choose("delete")}>
              <Trash2 /> Delete
            </Menu.Item>
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
