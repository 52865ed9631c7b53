import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useId, useRef, useState } from "react";
import { ErrorCallout } from "./error-callout";
import { Form, LineField } from "./form";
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
  const id = useId();
  const field = useRef<HTMLInputElement>(null);
  const cancel = useRef<HTMLButtonElement>(null);
  const ready = (!phrase || typed.trim().toLowerCase() === phrase) && !action.isPending;

  return (
    <Modal title={title} initialFocus={phrase ? field : cancel} onClose={onClose}>
      <Form
        className="modal-form"
        ready={ready}
        onSubmit={() => action.mutate(undefined, { onSuccess: onClose })}
      >
        <p>{children}</p>
        {phrase && (
          <label htmlFor={id}>
            <span>
              To confirm, type <strong>{phrase}</strong>
            </span>
            <LineField
              ref={field}
              id={id}
              autoCapitalize="none"
              spellCheck={false}
              value={typed}
              onChange={setTyped}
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
      </Form>
    </Modal>
  );
}
