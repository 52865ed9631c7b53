import { useRef, useState } from "react";
import type { Defaults } from "../api/types";
import { ConfirmDialog } from "../ui/confirm-dialog";
import { ErrorCallout } from "../ui/error-callout";
import { Form } from "../ui/form";
import { saveDefaults } from "./actions";
import { KeyField, SetIn } from "./field";
import { useSave } from "./use-save";

export function SearchKey({ defaults: { has_search_key, set_in } }: { defaults: Defaults }) {
  const [key, setKey] = useState("");
  const [removing, setRemoving] = useState(false);
  const submit = useRef<HTMLButtonElement>(null);
  const save = useSave(
    ["search_key"],
    () => saveDefaults({ search_key: key.trim() }),
    () => setKey(""),
  );
  const ready = key.trim() !== "" && !save.pending;
  if (set_in.search_key) return <SetIn place={set_in.search_key} />;

  return (
    <Form className="setup-form" ready={ready} onSubmit={save.submit}>
      <KeyField
        label="Tavily key"
        hint={
          <span role="status">
            {has_search_key
              ? "A key is stored, so seats can search the web. A new one replaces it."
              : "With a key, signed-in users can let seats search the web."}
          </span>
        }
        readOnly={save.pending}
        value={key}
        fault={save.faultOf("search_key")}
        onChange={(text) => {
          setKey(text);
          save.dismiss();
        }}
      />
      {save.error && <ErrorCallout error={save.error} />}
      <div className="setup-row">
        <button ref={submit} type="submit" className="button primary" aria-disabled={!ready}>
          Save the key
        </button>
        {has_search_key && (
          <button type="button" className="button danger" onClick={() => setRemoving(true)}>
            Remove the key
          </button>
        )}
      </div>
      {removing && (
        <ConfirmDialog
          title="Remove the search key?"
          verb="Remove"
          focusAfter={submit}
          onConfirm={() => saveDefaults({ search_key: "" })}
          onClose={() => setRemoving(false)}
        >
          Seats cannot search the web until another key is given.
        </ConfirmDialog>
      )}
    </Form>
  );
}
