import { Combobox } from "@base-ui/react/combobox";
import { useMemo, useState } from "react";
import type { Model } from "../api/types";
import { count, formatCompact, formatUsd } from "../lib/format";
import { isComposing } from "../lib/keyboard";
import { abilitiesOf, findModels, type ModelGroup } from "./model-matches";
import "./model-search.css";

interface Choice {
  /** The IDs that are chosen so far. One may stand twice. */
  chosen: string[];
  /** The word beside each of them. */
  mark: string;
  /** Whether no more can be added. */
  full: boolean;
}

interface Props extends Choice {
  models: Model[];
  takesFocus: boolean;
  onAdd(model: Model): void;
}

export function ModelSearch({ models, takesFocus, onAdd, ...choice }: Props) {
  const [query, setQuery] = useState("");
  const { groups, hidden } = useMemo(() => findModels(models, query), [models, query]);

  return (
    <div className="model-search">
      <Combobox.Root<Model>
        inline
        open
        autoHighlight
        items={groups}
        filter={null}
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
          placeholder="Search by model, vendor or ability"
          autoFocus={takesFocus && matchMedia("(pointer: fine)").matches}
          onKeyDown={(event) => isComposing(event) && event.preventBaseUIHandler()}
        />
        <Combobox.Empty className="hint model-none">No model matches.</Combobox.Empty>
        <Combobox.List className="model-list" aria-label="Models">
          {(group: ModelGroup) => (
            <Combobox.Group key={group.value} items={group.items}>
              <Combobox.GroupLabel className="eyebrow">{group.value}</Combobox.GroupLabel>
              <Combobox.Collection>
                {(model: Model) => <Option key={model.id} model={model} {...choice} />}
              </Combobox.Collection>
            </Combobox.Group>
          )}
        </Combobox.List>
        <Combobox.Status className="hint model-more">
          {hidden > 0 && `${count(hidden, "more model")} not shown. Type to narrow the list.`}
        </Combobox.Status>
      </Combobox.Root>
    </div>
  );
}

function Option({ model, chosen, mark, full }: Choice & { model: Model }) {
  const times = chosen.filter((id) => id === model.id).length;
  // Providers list many models under almost the same name.
  const needsId = !model.curated && model.id !== model.name;
  const facts = [...abilitiesOf(model), ...(needsId ? [model.id] : [])];
  return (
    <Combobox.Item value={model} className="model-option" disabled={full}>
      <span className="truncate" title={`${model.id}, through ${model.provider}`}>
        {model.name}
        {times > 0 && (
          <span className="model-seated">
            {mark}
            {times > 1 && ` ×${times}`}
          </span>
        )}
      </span>
      <span className="hint model-window">
        {model.context_length !== null && `${formatCompact(model.context_length)} context`}
      </span>
      <span className="hint">{priceOf(model)}</span>
      <span className="hint truncate model-facts">{facts.join(" · ")}</span>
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
