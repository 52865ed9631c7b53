import { useMutation } from "@tanstack/react-query";
import { useId, useRef, useState } from "react";
import { submitOnEnter } from "../lib/keyboard";
import { Callout } from "../ui/callout";
import { Modal } from "../ui/modal";
import { useSessionUi } from "./session";
import { signInWithPasted } from "./sign-in";
import "./sign-in-dialog.css";

export default function SignInDialog() {
  const [pasted, setPasted] = useState("");
  const signIn = useMutation({ mutationFn: signInWithPasted });
  const field = useRef<HTMLInputElement>(null);
  const fieldId = useId();
  const ready = pasted.trim() !== "" && !signIn.isPending;

  return (
    <Modal
      title="Sign in"
      initialFocus={field}
      onClose={() => useSessionUi.setState({ signInOpen: false })}
    >
      <form
        className="sign-in"
        onSubmit={(event) => {
          event.preventDefault();
          if (ready) signIn.mutate(pasted);
        }}
      >
        <p>An account saves your chats and unlocks Auditable mode.</p>
        <h3>With the one-time link</h3>
        <p>
          When <code>roundtable serve</code> starts on your own machine, it prints a sign-in link in
          the terminal. Open it in this browser.
        </p>
        <h3>With a token</h3>
        <p>
          Whoever runs the server can make one with <code>roundtable token EMAIL</code>.
        </p>
        <label htmlFor={fieldId} className="sr-only">
          Token or sign-in link
        </label>
        <div className="sign-in-row">
          <input
            ref={field}
            id={fieldId}
            className="field"
            placeholder="Paste a token or link"
            autoComplete="off"
            spellCheck={false}
            value={pasted}
            onChange={(event) => setPasted(event.target.value)}
            onKeyDown={submitOnEnter}
          />
          <button type="submit" className="button primary" aria-disabled={!ready}>
            Sign in
          </button>
        </div>
        {signIn.error && <Callout tone="danger" role="alert" title={signIn.error.message} />}
      </form>
    </Modal>
  );
}
