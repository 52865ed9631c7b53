import { useMutation } from "@tanstack/react-query";
import { LogOut, UserRound } from "lucide-react";
import { navigate } from "wouter/use-browser-location";
import { api } from "../api/client";
import { useMe } from "../api/queries";
import { Callout } from "../ui/callout";
import { Panel } from "../ui/panel";
import { endSession, openSignIn, useSignedIn } from "./session";

export function Account() {
  const signedIn = useSignedIn();
  return signedIn ? (
    <Panel
      title="Account"
      align="end"
      trigger={
        <button type="button" className="icon-button" aria-label="Account">
          <UserRound />
        </button>
      }
    >
      <SignOut />
    </Panel>
  ) : (
    <button type="button" className="button" onClick={openSignIn}>
      Sign in
    </button>
  );
}

function SignOut() {
  const email = useMe().data?.user?.email;
  const signOut = useMutation({
    mutationFn: () => api.POST("/api/v1/auth/logout"),
    onSuccess: leave,
  });

  function leave() {
    navigate("/");
    endSession();
  }

  return (
    <>
      <p className="hint">{email}</p>
      {signOut.error && (
        <Callout tone="danger" role="alert" title="The token could not be revoked.">
          {signOut.error.message}
        </Callout>
      )}
      <button
        type="button"
        className="button"
        onClick={() => (signOut.error ? leave() : signOut.mutate())}
      >
        <LogOut /> {signOut.error ? "Sign out of this browser only" : "Sign out"}
      </button>
    </>
  );
}
