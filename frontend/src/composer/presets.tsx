import { useMutation, useQuery } from "@tanstack/react-query";
import { Check, Trash2 } from "lucide-react";
import { useRef, useState } from "react";
import { api, dataOf } from "../api/client";
import { hasCode } from "../api/errors";
import { keys, queryClient, useRoster } from "../api/queries";
import type { Preset } from "../api/types";
import { openSignInBecause, useSignedIn } from "../auth/session";
import { formatList } from "../lib/format";
import { describeSeat } from "../seats/seat-badge";
import { ConfirmDialog } from "../ui/confirm-dialog";
import { ErrorCallout } from "../ui/error-callout";
import { Form, LineField } from "../ui/form";
import { Placeholder } from "../ui/placeholder";
import { chooseCap, spellUsd } from "./cap";
import { chooseWebSearch, rememberSeating } from "./choices";
import type { CouncilProps } from "./council-panel";
import { MAX_PRESET_NAME_CHARS } from "./limits";
import { applicable, chooseProcedure } from "./procedure";
import { describeProcedure, fewestSeats, protocolOf, speakersOf } from "./protocols";
import { idsOf, seatingOf } from "./seating";
import { type Setup, useSetup } from "./setup";

const WHAT_IT_KEEPS =
  "A preset keeps this council: its models, roles, template, protocol, options and cost cap.";

const refreshPresets = () => queryClient.invalidateQueries({ queryKey: keys.presets });

export function Presets(props: CouncilProps) {
  if (useSignedIn()) return <OwnPresets {...props} />;
  return (
    <>
      <p className="hint">{WHAT_IT_KEEPS}</p>
      <button
        type="button"
        className="button"
        onClick={() => openSignInBecause("Presets are kept with your account.")}
      >
        Sign in to save presets
      </button>
    </>
  );
}

function OwnPresets({ list }: CouncilProps) {
  const { data: presets, error } = useQuery({
    queryKey: keys.presets,
    queryFn: async () => (await dataOf(api.GET("/api/v1/presets"))).items,
  });
  const roster = useRoster().data;
  const { setup } = useSetup(list);
  const [doomed, setDoomed] = useState<Preset>();
  const place = useRef<HTMLUListElement>(null);
  if (!presets) return error ? <ErrorCallout error={error} /> : <Placeholder />;

  return (
    <>
      <SaveForm setup={setup} presets={presets} />
      <ul ref={place} className="presets" aria-label="Presets" tabIndex={-1}>
        {presets.map((preset) => {
          const seated = seatingOf(preset, list, roster);
          const searches = preset.web_search && list.search;
          const gone = [
            ...seated.gone,
            ...(searches === preset.web_search ? [] : ["internet access"]),
          ];
          const council = speakersOf(protocolOf(preset.protocol), seated.council);
          const procedure = applicable(preset);
          const usable = {
            ...preset,
            ...idsOf({ ...seated, council }),
            ...procedure,
            web_search: searches,
          };
          const inUse = isSame(setup, usable);
          const facts = [
            seated.template?.name,
            council.map(describeSeat).join(", "),
            ...describeProcedure(procedure),
            searches && "internet access",
            preset.max_cost_usd && `capped at $${spellUsd(preset.max_cost_usd)}`,
          ];
          return (
            <li key={preset.id}>
              <button type="button" aria-current={inUse} onClick={() => apply(preset)}>
                <strong dir="auto">{preset.name}</strong>{" "}
                {inUse && (
                  <span className="model-seated">
                    <Check /> In use
                  </span>
                )}{" "}
                <span className="hint">{facts.filter(Boolean).join(" · ")}</span>{" "}
                {gone.length > 0 && (
                  <span className="hint caution">Not on offer: {formatList(gone)}.</span>
                )}
              </button>
              <button
                type="button"
                className="icon-button small"
                aria-label={`Delete ${preset.name}`}
                onClick={() => setDoomed(preset)}
              >
                <Trash2 />
              </button>
            </li>
          );
        })}
      </ul>
      {doomed && (
        <ConfirmDialog
          title="Delete this preset?"
          verb="Delete"
          focusAfter={place}
          onConfirm={() => deletePreset(doomed.id)}
          onClose={() => setDoomed(undefined)}
        >
          <strong dir="auto">“{doomed.name}”</strong> will be deleted for good.
        </ConfirmDialog>
      )}
    </>
  );
}

function apply(preset: Preset): void {
  rememberSeating(preset);
  chooseProcedure(preset);
  chooseWebSearch(preset.web_search);
  chooseCap(preset.max_cost_usd);
}

function isSame(setup: Setup, other: Setup): boolean {
  const fields = Object.keys(setup);
  return JSON.stringify(setup, fields) === JSON.stringify(other, fields);
}

async function deletePreset(id: string): Promise<void> {
  const params = { path: { preset_id: id } };
  await api.DELETE("/api/v1/presets/{preset_id}", { params }).catch((error: unknown) => {
    if (!hasCode(error, "NOT_FOUND")) throw error;
  });
  await refreshPresets();
}

function SaveForm({ setup, presets }: { setup: Setup; presets: Preset[] }) {
  const [typed, setTyped] = useState("");
  // As the server will spell it.
  const name = typed.trim().replace(/\s+/g, " ");
  const save = useMutation({
    mutationFn: () => dataOf(api.POST("/api/v1/presets", { body: { ...setup, name } })),
    onSuccess() {
      setTyped("");
      return refreshPresets();
    },
  });
  const replaces = presets.some((preset) => preset.name === name);
  const seated = setup.models.length >= fewestSeats(protocolOf(setup.protocol));
  const ready = name !== "" && seated && !save.isPending;
  const saved = save.data && `Saved “${save.data.name}”.`;

  return (
    <Form className="preset-form" ready={ready} onSubmit={() => save.mutate()}>
      <LineField
        aria-label="Name of the preset"
        placeholder="Name this council"
        maxLength={MAX_PRESET_NAME_CHARS}
        readOnly={save.isPending}
        value={typed}
        onChange={(text) => {
          setTyped(text);
          save.reset();
        }}
      />
      <button type="submit" className="button" aria-disabled={!ready}>
        {replaces ? "Replace" : "Save"}
      </button>
      <p className={replaces ? "hint caution" : "hint"} role="status">
        {replaces ? `This replaces your preset “${name}”.` : (saved ?? WHAT_IT_KEEPS)}
      </p>
      {save.error && <ErrorCallout error={save.error} />}
    </Form>
  );
}
