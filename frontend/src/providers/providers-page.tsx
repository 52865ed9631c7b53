import { useEffect, useRef, useState } from "react";
import { Link } from "wouter";
import { useModels } from "../api/queries";
import type { Provider } from "../api/types";
import { count } from "../lib/format";
import { ServerErrorPage } from "../pages/error-pages";
import { Callout } from "../ui/callout";
import { Loading } from "../ui/message-page";
import { useDefaults, useProviders } from "./actions";
import { AddProvider } from "./add-provider";
import { DefaultsForm } from "./defaults-form";
import { OperatorsOnly } from "./operators-only";
import { ProviderRow } from "./provider-row";
import { SearchKey } from "./search-key";
import "../account/account-page.css";
import "./providers-page.css";

export default function ProvidersPage() {
  return (
    <OperatorsOnly>
      <Setup />
    </OperatorsOnly>
  );
}

function Setup() {
  const queries = [useProviders(), useDefaults(), useModels()] as const;
  const [{ data: providers }, { data: defaults }, { data: list }] = queries;
  // Only the reply to a save tells how its trial went. Another page may have handed that on.
  const [tried, setTried] = useState<Provider | undefined>(history.state?.tried);
  // It would outlast a reload, and the mending of its problem.
  useEffect(() => history.replaceState(null, ""), []);
  const [added, setAdded] = useState(false);
  const place = useRef<HTMLUListElement>(null);

  if (!providers || !defaults || !list) {
    const failed = queries.find(({ error }) => error);
    if (!failed?.error) return <Loading label="Loading the providers" />;
    return <ServerErrorPage error={failed.error} onRetry={failed.refetch} />;
  }

  const newcomer = added && providers.items.some(({ name }) => name === tried?.name) && tried;
  return (
    <div className="account providers">
      <title>Providers · AI RoundTable</title>
      <div className="column">
        <h1>Providers</h1>
        <p className="account-who">
          Where this server gets its models. A change holds for everybody, at once.
        </p>
        <section className="account-section">
          <h2>In use</h2>
          {providers.items.length === 0 && <p>There is no provider yet.</p>}
          <ul ref={place} className="provider-list" aria-label="Providers" tabIndex={-1}>
            {providers.items.map((provider) => (
              <ProviderRow
                key={provider.name}
                provider={provider}
                providers={providers}
                problem={provider.problem ?? (provider.name === tried?.name ? tried.problem : null)}
                onSaved={(saved) => {
                  setTried(saved);
                  setAdded(false);
                }}
                focusAfterRemoval={place}
              />
            ))}
          </ul>
        </section>
        <section className="account-section">
          <h2>Add a provider</h2>
          <AddProvider
            providers={providers}
            onAdded={(saved) => {
              setTried(saved);
              setAdded(true);
            }}
          />
          {newcomer && <Added provider={newcomer} />}
        </section>
        <section className="account-section">
          <h2>Councils</h2>
          <DefaultsForm defaults={defaults} list={list} />
        </section>
        <section className="account-section">
          <h2>Web search</h2>
          <SearchKey defaults={defaults} />
        </section>
      </div>
    </div>
  );
}

function Added({ provider: { name, offered, problem } }: { provider: Provider }) {
  if (problem) {
    return (
      <Callout tone="warning" role="status" title={`${name} is saved, but has a problem.`}>
        {problem.message}
      </Callout>
    );
  }
  const ask = (
    <Link to="/" className="button">
      Ask a question
    </Link>
  );
  const title = `${name} works, and offers ${count(offered, "model")}.`;
  return <Callout role="status" title={title} action={ask} />;
}
