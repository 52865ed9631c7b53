import { useMutation } from "@tanstack/react-query";
import { type ReactNode, type RefObject, useId, useRef, useState } from "react";
import { ErrorCallout } from "./error-callout";
import { Form, LineField } from "./form";
import { Modal } from "./modal";

interface Props {
  title: string;
  /** The words on the button that does it. */
  verb: string;
  /** What must be typed first, where a slip would cost too much. */
  phrase?: string;
  /** Takes the focus afterwards, since the button that asked has gone by then. */
  focusAfter?: RefObject<HTMLElement | null>;
  onConfirm(): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

/** Asks before something that cannot be undone, and stays open until it is done. */
export function ConfirmDialog(props: Props) {
  const { title, verb, phrase, focusAfter, onConfirm, onClose, children } = props;
  const [typed, setTyped] = useState("");
  const done = useRef(false);
  const action = useMutation({
    mutationFn: onConfirm,
    onSuccess() {
      done.current = true;
    },
  });
  const id = useId();
  const field = useRef<HTMLInputElement>(null);
  const cancel = useRef<HTMLButtonElement>(null);
  const ready = (!phrase || typed.trim().toLowerCase() === phrase) && !action.isPending;

  return (
    <Modal
      title={title}
      initialFocus={phrase ? field : cancel}
      finalFocus={focusAfter && (() => (done.current ? focusAfter.current : null))}
      onClose={onClose}
    >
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
