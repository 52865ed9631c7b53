import { useMutation } from "@tanstack/react-query";
import { LogOut } from "lucide-react";
import { api } from "../api/client";
import { endSession } from "../auth/session";
import { Callout } from "../ui/callout";

export function SignOut() {
  const signOut = useMutation({
    mutationFn: () => api.POST("/api/v1/auth/logout"),
    onSuccess: endSession,
  });

  return (
    <>
      {signOut.error && (
        <Callout tone="danger" role="alert" title="The server could not end this sign-in.">
          {signOut.error.message}
        </Callout>
      )}
      <button
        type="button"
        className="button"
        onClick={() => (signOut.error ? endSession() : signOut.mutate())}
      >
        <LogOut /> {signOut.error ? "Sign out of this browser only" : "Sign out"}
      </button>
    </>
  );
}
