import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useRef, useState } from "react";
import { submitOnEnter } from "../lib/keyboard";
import { ErrorCallout } from "./error-callout";
import { Modal } from "./modal";

interface Props {
  title: string;
  /** The words on the button that does it. */
  verb: string;
  /** What must be typed first, where a slip would cost too much. */
  phrase?: string;
  onConfirm(): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

/** Asks before something that cannot be undone, and stays open until it is done. */
export function ConfirmDialog({ title, verb, phrase, onConfirm, onClose, children }: Props) {
  const [typed, setTyped] = useState("");
  const action = useMutation({ mutationFn: onConfirm });
  const field = useRef<HTMLInputElement>(null);
  const cancel = useRef<HTMLButtonElement>(null);
  const ready = (!phrase || typed.trim().toLowerCase() === phrase) && !action.isPending;

  return (
    <Modal title={title} initialFocus={phrase ? field : cancel} onClose={onClose}>
      <form
        className="modal-form"
        onSubmit={(event) => {
          event.preventDefault();
          if (ready) action.mutate(undefined, { onSuccess: onClose });
        }}
      >
        <p>{children}</p>
        {phrase && (
          <label>
            <span>
              To confirm, type <strong>{phrase}</strong>
            </span>
            <input
              ref={field}
              className="field"
              autoComplete="off"
              autoCapitalize="none"
              spellCheck={false}
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
              onKeyDown={submitOnEnter}
            />
          </label>
        )}
        {action.error && <ErrorCallout error={action.error} />}
        <div className="modal-actions">
          <button ref={cancel} type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" className="button primary danger" aria-disabled={!ready}>
            {verb}
          </button>
        </div>
      </form>
    </Modal>
  );
}
