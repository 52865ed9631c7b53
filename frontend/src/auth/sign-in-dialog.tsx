import { useMutation } from "@tanstack/react-query";
import { LoaderCircle } from "lucide-react";
import { type RefObject, useRef, useState } from "react";
import { useMe } from "../api/queries";
import type { IdentityProvider } from "../api/types";
import { chatIdIn } from "../chats/guest-chat";
import { Disclosure } from "../ui/disclosure";
import { ErrorCallout } from "../ui/error-callout";
import { Form, LineField } from "../ui/form";
import { Modal } from "../ui/modal";
import { leaveForProvider, pageToKeep } from "./provider-sign-in";
import { useSessionUi } from "./session";
import { signInWithPasted } from "./sign-in";
import "./sign-in-dialog.css";

export default function SignInDialog() {
  const reason = useSessionUi(({ signInReason }) => signInReason);
  const { data: me, isLoading } = useMe();
  const providers = me?.identity_providers ?? [];
  const firstProvider = useRef<HTMLButtonElement>(null);
  const field = useRef<HTMLInputElement>(null);
  // What has the focus depends on the ways in that this server has.
  if (isLoading) return null;

  return (
    <Modal
      title="Sign in"
      initialFocus={providers.length > 0 ? firstProvider : field}
      onClose={() => useSessionUi.setState({ signInOpen: false })}
    >
      <div className="sign-in">
        <p>
          {reason || "An account saves your chats, and unlocks Auditable mode and sharing."}
          {chatIdIn(location.pathname) && " This chat and your draft come with you."}
        </p>
        {providers.length > 0 ? (
          <>
            <Providers providers={providers} firstRef={firstProvider} />
            <Disclosure summary="Use a token or link instead">
              <PasteForm fieldRef={field} />
            </Disclosure>
          </>
        ) : (
          <>
            <h3>With the one-time link</h3>
            <p>
              When <code>roundtable serve</code> starts on your own machine, it prints a sign-in
              link in the terminal. Open it in this browser.
            </p>
            <h3>With a token</h3>
            <p>
              Whoever runs the server can make one with <code>roundtable token EMAIL</code>.
            </p>
            <PasteForm fieldRef={field} />
          </>
        )}
      </div>
    </Modal>
  );
}

function Providers(props: {
  providers: IdentityProvider[];
  firstRef: RefObject<HTMLButtonElement | null>;
}) {
  const leave = useMutation({ mutationFn: leaveForProvider });
  return (
    <div className="sign-in-providers">
      {props.providers.map(({ id, name }, index) => (
        <button
          key={id}
          ref={index === 0 ? props.firstRef : undefined}
          type="button"
          className={index === 0 ? "button primary" : "button"}
          aria-disabled={leave.isPending}
          onClick={() => leave.isPending || leave.mutate(id)}
        >
          {leave.isPending && leave.variables === id && <LoaderCircle className="spin" />}
          Continue with {name}
        </button>
      ))}
      {leave.error && <ErrorCallout error={leave.error} />}
    </div>
  );
}

function PasteForm({ fieldRef }: { fieldRef: RefObject<HTMLInputElement | null> }) {
  const [pasted, setPasted] = useState("");
  const signIn = useMutation({ mutationFn: () => signInWithPasted(pasted, pageToKeep()) });
  const ready = pasted.trim() !== "" && !signIn.isPending;

  return (
    <Form className="sign-in" ready={ready} onSubmit={() => signIn.mutate()}>
      <div className="sign-in-row">
        <LineField
          ref={fieldRef}
          aria-label="Token or sign-in link"
          placeholder="Paste a token or link"
          spellCheck={false}
          value={pasted}
          onChange={setPasted}
        />
        <button type="submit" className="button primary" aria-disabled={!ready}>
          Sign in
        </button>
      </div>
      {signIn.error && <ErrorCallout error={signIn.error} />}
    </Form>
  );
}
