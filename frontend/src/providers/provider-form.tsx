import { LoaderCircle } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Provider, ProviderList } from "../api/types";
import { ErrorCallout } from "../ui/error-callout";
import { Form } from "../ui/form";
import { saveProvider } from "./actions";
import { type Draft, leavesKeyBehind, newNameOf, requestOf, suggestedName } from "./draft";
import { Fault, Field, KeyField } from "./field";
import { FieldFault, useSave } from "./use-save";

interface Props {
  providers: ProviderList;
  /** The provider that is edited. Left out, one is added. */
  stored?: Provider;
  draft: Draft;
  onChange(draft: Draft): void;
  onSaved(provider: Provider): void;
  /** Draws the control that chooses the kind, or fills in an address. */
  chooser?(change: (changes: Partial<Draft>) => void): ReactNode;
  /** More buttons. */
  children?: ReactNode;
}

const FIELDS = ["kind", "base_url", "key", "models", "name"];

export function ProviderForm(props: Props) {
  const { providers, stored, draft, onChange, onSaved, chooser, children } = props;
  const kind = providers.kinds.find(({ id }) => id === draft.kind);
  const taken = providers.items.map(({ name }) => name);
  const [expanded, setExpanded] = useState(stored !== undefined);
  const save = useSave(
    FIELDS,
    () => {
      if (!kind) throw new FieldFault("kind", "Choose whose key this is.");
      const request = requestOf(draft, kind, stored);
      return saveProvider(stored?.name ?? newNameOf(draft, taken), request);
    },
    onSaved,
  );

  function change(changes: Partial<Draft>) {
    if (save.pending) return;
    onChange({ ...draft, ...changes });
    save.dismiss();
  }

  const line = (field: "base_url" | "key" | "models" | "name") => ({
    value: draft[field],
    fault: save.faultOf(field),
    onChange: (text: string) => change({ [field]: text }),
  });
  const hasAddress = kind?.base_url === null;
  const optional = [!hasAddress && "base_url", !kind?.needs_models && "models", "name"];
  // A field that is refused has to be seen, and must not fold away as it is mended.
  if (!expanded && optional.some((field) => field && save.faultOf(field))) setExpanded(true);

  const address = (
    <Field
      label="Address"
      inputMode="url"
      placeholder={kind?.base_url ?? undefined}
      hint={
        kind?.needs_models
          ? "The resource's address, ending in /openai/v1."
          : "Its base URL, as the RoundTable server reaches it."
      }
      {...line("base_url")}
    />
  );
  const keyHint = !stored?.has_key ? (
    "It stays on the server, sealed, and is never shown again."
  ) : kind && leavesKeyBehind(draft, kind, stored) ? (
    <span className="caution" role="status">
      The address has changed, so the key must be given again.
    </span>
  ) : (
    "Leave this empty to keep the stored key."
  );

  return (
    <Form className="setup-form" ready={!save.pending} onSubmit={save.submit}>
      {chooser?.(change)}
      <Fault>{save.faultOf("kind")}</Fault>
      {(hasAddress || stored) && address}
      {!draft.keyless && (
        <KeyField
          label={kind?.needs_key === false ? "Key, if it needs one" : "Key"}
          hint={keyHint}
          {...line("key")}
        />
      )}
      {stored?.has_key && kind?.needs_key === false && (
        <label className="setup-switch">
          Remove the stored key
          <input
            type="checkbox"
            className="switch"
            checked={draft.keyless}
            onChange={({ target }) => change({ keyless: target.checked })}
          />
        </label>
      )}
      {draft.keyless && <Fault>{save.faultOf("key")}</Fault>}
      {expanded && !hasAddress && !stored && address}
      {(kind?.needs_models || expanded) && (
        <Field
          label={kind?.needs_models ? "Deployments" : "Models that it does not list"}
          hint="Their names, with commas between them."
          {...line("models")}
        />
      )}
      {expanded && !stored && (
        <Field label="Name" placeholder={kind && suggestedName(draft, taken)} {...line("name")} />
      )}
      {stored && <Fault>{save.faultOf("name")}</Fault>}
      {save.error && <ErrorCallout error={save.error} />}
      <div className="setup-row">
        <button type="submit" className="button primary" aria-disabled={save.pending}>
          {save.pending && <LoaderCircle className="spin" />} Test and save
        </button>
        {!stored && (
          <button
            type="button"
            className="button quiet"
            aria-expanded={expanded}
            onClick={() => {
              if (optional.some((field) => field && save.faultOf(field))) save.dismiss();
              setExpanded(!expanded);
            }}
          >
            {expanded ? "Fewer options" : "More options"}
          </button>
        )}
        {children}
      </div>
    </Form>
  );
}
