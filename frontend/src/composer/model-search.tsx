import { Combobox } from "@base-ui/react/combobox";
import { useMemo, useState } from "react";
import type { Model } from "../api/types";
import { formatCompact, formatUsd } from "../lib/format";
import { isComposing } from "../lib/keyboard";
import { MAX_SEATS } from "./limits";

interface Props {
  models: Model[];
  council: Model[];
  takesFocus: boolean;
  onAdd(model: Model): void;
}

interface Vendor {
  value: string;
  items: Model[];
}

export function ModelSearch({ models, council, takesFocus, onAdd }: Props) {
  const [query, setQuery] = useState("");
  const vendors = useMemo(() => byVendor(models), [models]);

  return (
    <Combobox.Root<Model>
      inline
      open
      autoHighlight
      items={vendors}
      filter={matches}
      itemToStringLabel={(model) => model.name}
      // Nothing stays selected, so that choosing a model again seats it again.
      value={null}
      onValueChange={(model) => {
        if (model) onAdd(model);
        setQuery("");
      }}
      inputValue={query}
      onInputValueChange={(text, { reason }) => reason === "input-change" && setQuery(text)}
    >
      <Combobox.Input
        className="field"
        aria-label="Search models"
        placeholder="Search by model or vendor"
        autoFocus={takesFocus && matchMedia("(pointer: fine)").matches}
        onKeyDown={(event) => isComposing(event) && event.preventBaseUIHandler()}
      />
      <Combobox.Empty className="hint model-none">No model matches.</Combobox.Empty>
      <Combobox.List className="model-list" aria-label="Models">
        {(vendor: Vendor) => (
          <Combobox.Group key={vendor.value} items={vendor.items}>
            <Combobox.GroupLabel className="eyebrow">{vendor.value}</Combobox.GroupLabel>
            <Combobox.Collection>
              {(model: Model) => <Option key={model.id} model={model} council={council} />}
            </Combobox.Collection>
          </Combobox.Group>
        )}
      </Combobox.List>
    </Combobox.Root>
  );
}

function Option({ model, council }: { model: Model; council: Model[] }) {
  const seats = council.filter(({ id }) => id === model.id).length;
  return (
    <Combobox.Item value={model} className="model-option" disabled={council.length >= MAX_SEATS}>
      <span className="truncate" title={`${model.id}, through ${model.provider}`}>
        {model.name}
        {seats > 0 && <span className="model-seated">Seated{seats > 1 && ` ×${seats}`}</span>}
      </span>
      <span className="hint">
        {model.context_length !== null && `${formatCompact(model.context_length)} context`}
      </span>
      <span className="hint">{priceOf(model)}</span>
    </Combobox.Item>
  );
}

function priceOf(model: Model) {
  const { prompt_usd_per_1m: input, completion_usd_per_1m: output, small, agent } = model;
  if (agent) return "Coding agent";
  if (small) return "Small, local";
  if (input === null || output === null) return "No listed price";
  return input + output === 0 ? "Free" : `${formatUsd(input)} / ${formatUsd(output)}`;
}

function byVendor(models: Model[]): Vendor[] {
  const vendors = [...new Set(models.map(({ vendor }) => vendor))];
  return vendors
    .sort((a, b) => a.localeCompare(b))
    .map((value) => ({ value, items: models.filter(({ vendor }) => vendor === value) }));
}

function matches(model: Model, query: string): boolean {
  const text = `${model.name} ${model.vendor} ${model.id}`.toLowerCase();
  const words = query.toLowerCase().split(/\s+/);
  return words.every((word) => text.includes(word));
}
