import { type RefObject, useRef, useState } from "react";
import type { Provider, ProviderList } from "../api/types";
import { count } from "../lib/format";
import { Callout } from "../ui/callout";
import { ConfirmDialog } from "../ui/confirm-dialog";
import { removeProvider } from "./actions";
import { type Draft, draftOf } from "./draft";
import { SetIn } from "./field";
import { ProviderForm } from "./provider-form";

interface Props {
  provider: Provider;
  providers: ProviderList;
  problem: Provider["problem"];
  onSaved(provider: Provider): void;
  focusAfterRemoval: RefObject<HTMLElement | null>;
}

export function ProviderRow({ provider, providers, problem, onSaved, focusAfterRemoval }: Props) {
  const { name } = provider;
  const [draft, setDraft] = useState<Draft>();
  const [removing, setRemoving] = useState(false);
  const edit = useRef<HTMLButtonElement>(null);
  const facts = [
    providers.kinds.find(({ id }) => id === provider.kind)?.name ?? provider.kind,
    count(provider.offered, "model"),
    provider.has_key ? "has a key" : "no key",
  ];

  function close() {
    setDraft(undefined);
    edit.current?.focus();
  }

  async function remove() {
    await removeProvider(name);
    // The dialog has gone with its row by now, so it cannot pass the focus on.
    focusAfterRemoval.current?.focus();
  }

  return (
    <li>
      <div className="setup-row">
        <div className="provider-about">
          <h3>{name}</h3>
          <p className="hint">{facts.join(" · ")}</p>
          <p className="hint">{provider.base_url}</p>
          {provider.read_only && <SetIn place={provider.set_in} />}
        </div>
        {!provider.read_only && (
          <div className="setup-row">
            <button
              ref={edit}
              type="button"
              className="button"
              aria-label={`Edit ${name}`}
              aria-expanded={draft !== undefined}
              onClick={() => setDraft(draft ? undefined : draftOf(provider))}
            >
              Edit
            </button>
            <button
              type="button"
              className="button danger"
              aria-label={`Remove ${name}`}
              onClick={() => setRemoving(true)}
            >
              Remove
            </button>
          </div>
        )}
      </div>
      {problem && (
        <Callout tone="warning" title={problem.message}>
          {problem.remedy}
        </Callout>
      )}
      {draft && (
        <ProviderForm
          providers={providers}
          stored={provider}
          draft={draft}
          onChange={setDraft}
          onSaved={(saved) => {
            onSaved(saved);
            close();
          }}
        >
          <button type="button" className="button" onClick={close}>
            Cancel
          </button>
        </ProviderForm>
      )}
      {removing && (
        <ConfirmDialog
          title="Remove this provider?"
          verb="Remove provider"
          focusAfter={focusAfterRemoval}
          onConfirm={remove}
          onClose={() => setRemoving(false)}
        >
          Nobody can seat the models of <strong>{name}</strong> any more
          {provider.has_key && ", and its key is deleted here"}. Saved chats stay.
        </ConfirmDialog>
      )}
    </li>
  );
}
