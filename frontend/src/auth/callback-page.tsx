import { KeyRound } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { Link, Redirect } from "wouter";
import { Loading, MessagePage } from "../ui/message-page";
import { pageToKeep, returnFromProvider } from "./provider-sign-in";
import { openSignIn, useSignedIn } from "./session";

export default function CallbackPage() {
  const signedIn = useSignedIn();
  const [outcome, setOutcome] = useState<"done" | Error>();
  const [page] = useState(pageToKeep);
  const begun = useRef(false);

  useEffect(() => {
    if (begun.current) return;
    begun.current = true;
    const query = new URLSearchParams(location.search);
    history.replaceState(null, "", location.pathname);
    returnFromProvider(query).then(() => setOutcome("done"), setOutcome);
  }, []);

  if (!outcome) return <Loading label="Signing you in" />;
  if (outcome === "done" || signedIn) return <Redirect to={page} replace />;
  return (
    <MessagePage
      icon={KeyRound}
      title="You are not signed in"
      actions={
        <>
          <button type="button" className="button primary" onClick={openSignIn}>
            Try again
          </button>
          <Link to={page} className="button" replace>
            Go back
          </Link>
        </>
      }
    >
      {outcome.message}
    </MessagePage>
  );
}
