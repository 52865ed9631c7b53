import { useMutation } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useEffect, useRef } from "react";
import { Link, Redirect } from "wouter";
import { navigate, useLocationProperty } from "wouter/use-browser-location";
import { openGuestChatPage } from "../chats/guest-chat";
import { Loading, MessagePage } from "../ui/message-page";
import { openSignIn, useSignedIn } from "./session";
import { codeIn, signInWithCode } from "./sign-in";

export default function SignInPage() {
  const code = codeIn(useLocationProperty(() => location.hash));
  const signedIn = useSignedIn();
  const {
    mutate,
    data: destination,
    isIdle,
    isPending,
    error,
  } = useMutation({
    async mutationFn(linkCode: string) {
      const page = openGuestChatPage() ?? "/";
      return (await signInWithCode(linkCode, page)) ? page : "/";
    },
  });
  const spent = useRef<string>(undefined);

  useEffect(() => {
    if (!code || spent.current === code) return;
    spent.current = code;
    mutate(code);
    navigate("/signin", { replace: true });
  }, [code, mutate]);

  if (code || isPending || (spent.current && isIdle)) return <Loading label="Signing you in" />;
  if (signedIn) return <Redirect to={destination ?? "/"} replace />;
  return (
    <MessagePage
      icon={KeyRound}
      title={error ? "This link did not sign you in" : "Sign in"}
      actions={
        <>
          <button type="button" className="button primary" onClick={openSignIn}>
            {error ? "Sign in another way" : "Choose how to sign in"}
          </button>
          <Link to="/" className="button">
            Continue as a guest
          </Link>
        </>
      }
    >
      {error?.message ?? "An account saves your chats and unlocks Auditable mode."}
    </MessagePage>
  );
}
