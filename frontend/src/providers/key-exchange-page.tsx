import { Unplug } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { Link, Redirect } from "wouter";
import type { Provider } from "../api/types";
import { Loading, MessagePage } from "../ui/message-page";
import { ConnectOpenRouter } from "./connect-openrouter";
import { pageOfExchange, returnFromOpenRouter } from "./key-exchange";
import { OperatorsOnly } from "./operators-only";

export default function KeyExchangePage() {
  const [query] = useState(() => new URLSearchParams(location.search));
  useEffect(() => history.replaceState(null, "", location.pathname), []);
  return (
    <OperatorsOnly>
      <Return query={query} />
    </OperatorsOnly>
  );
}

function Return({ query }: { query: URLSearchParams }) {
  const [outcome, setOutcome] = useState<Provider | Error>();
  const begun = useRef(false);

  useEffect(() => {
    if (begun.current) return;
    begun.current = true;
    returnFromOpenRouter(query).then(setOutcome, setOutcome);
  }, [query]);

  if (!outcome) return <Loading label="Connecting OpenRouter" />;
  if (!(outcome instanceof Error)) {
    const page = outcome.problem ? "/providers" : pageOfExchange();
    return <Redirect to={page} state={{ tried: outcome }} replace />;
  }
  return (
    <MessagePage
      icon={Unplug}
      title="OpenRouter did not connect"
      actions={
        <>
          <ConnectOpenRouter>Try again</ConnectOpenRouter>
          <Link to="/providers" className="button" replace>
            See your providers
          </Link>
        </>
      }
    >
      {outcome.message}
    </MessagePage>
  );
}
