import { useState } from "react";
import type { Provider, ProviderList } from "../api/types";
import { Segmented } from "../ui/segmented";
import { Select } from "../ui/select";
import { ConnectOpenRouter } from "./connect-openrouter";
import { BLANK, COMPATIBLE, type Draft, LOCAL_SERVERS } from "./draft";
import { SetIn } from "./field";
import { OPENROUTER } from "./key-exchange";
import { ProviderForm } from "./provider-form";

const WAYS = [
  { value: "key", content: "Paste a key" },
  { value: "local", content: "Local server" },
  { value: "exchange", content: "OpenRouter" },
] as const;
type Way = (typeof WAYS)[number]["value"];

// No kind is chosen at first, so that a key never goes to a provider that it is not for.
const FRESH = { key: BLANK, local: { ...BLANK, kind: COMPATIBLE } };

/** Another kind's address could stay out of sight, and be sent the key. */
const OF_NO_KIND = { base_url: "", models: "" };

interface Props {
  providers: ProviderList;
  onAdded(provider: Provider): void;
}

/** The three ways to a provider. Each keeps what was typed while another is looked at. */
export function AddProvider({ providers, onAdded }: Props) {
  const [way, setWay] = useState<Way>("key");
  const [drafts, setDrafts] = useState(FRESH);

  const chooseKind = (change: (changes: Partial<Draft>) => void) => (
    <div className="setup-field">
      <span className="setup-label" aria-hidden>
        Provider
      </span>
      <Select
        label="Provider"
        none="Choose…"
        options={providers.kinds}
        value={drafts.key.kind}
        onChange={(kind) => change({ kind: kind?.id ?? "", ...(drafts.key.kind && OF_NO_KIND) })}
      />
    </div>
  );

  return (
    <div className="setup-form">
      <Segmented<Way> label="Way to add a provider" options={WAYS} value={way} onChange={setWay} />
      {way === "exchange" ? (
        <Exchange stored={providers.items.find(({ name }) => name === OPENROUTER)} />
      ) : (
        <ProviderForm
          key={way}
          providers={providers}
          draft={drafts[way]}
          chooser={way === "key" ? chooseKind : chooseServer}
          onChange={(draft) => setDrafts({ ...drafts, [way]: draft })}
          onSaved={(provider) => {
            setDrafts((now) => ({ ...now, [way]: FRESH[way] }));
            onAdded(provider);
          }}
        />
      )}
    </div>
  );
}

function chooseServer(change: (changes: Partial<Draft>) => void) {
  return (
    <div className="setup-row">
      {LOCAL_SERVERS.map(({ id, name, url }) => (
        <button
          key={id}
          type="button"
          className="button"
          title={`Fill in ${url}`}
          onClick={() => change({ server: id, base_url: url })}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

function Exchange({ stored }: { stored: Provider | undefined }) {
  if (stored?.read_only) return <SetIn place={stored.set_in} />;
  return (
    <>
      <p className="hint">
        One account for the models of many vendors. You approve a key on OpenRouter's site and come
        back here, with nothing to copy.
        {stored && ` It replaces your provider named ${stored.name}.`}
      </p>
      <div className="setup-row">
        <ConnectOpenRouter>Connect OpenRouter</ConnectOpenRouter>
      </div>
    </>
  );
}
