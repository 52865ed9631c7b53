import { Dialog } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import type { ReactNode, RefObject } from "react";
import "./overlays.css";

interface Props {
  title: string;
  variant?: "dialog" | "dialog wide" | "dialog wide code" | "drawer" | "drawer end";
  initialFocus?: RefObject<HTMLElement | null>;
  /** Where the focus goes afterwards, if not back to where it was. */
  finalFocus?(): HTMLElement | null | undefined;
  onClose(): void;
  children: ReactNode;
}

/** Open for as long as it is mounted, so that its code can load on demand. */
export function Modal(props: Props) {
  const { title, variant = "dialog", initialFocus, finalFocus, onClose, children } = props;
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        {/* A dialog opened from the drawer would otherwise have none. */}
        <Dialog.Backdrop className="layer backdrop" forceRender />
        <Dialog.Popup
          className={`layer floating modal ${variant}`}
          initialFocus={initialFocus}
          finalFocus={finalFocus && (() => finalFocus() ?? true)}
        >
          <div className="modal-bar">
            <Dialog.Title>{title}</Dialog.Title>
            <Dialog.Close className="icon-button" aria-label="Close">
              <X />
            </Dialog.Close>
          </div>
          {children}
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
