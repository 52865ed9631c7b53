import { Plus, X } from "lucide-react";
import { useRef } from "react";
import type { Model } from "../api/types";
import { ModelSearch } from "../composer/model-search";
import { Panel } from "../ui/panel";

interface Props {
  /** What each is, as in "a seat". */
  noun: string;
  models: Model[];
  ids: string[];
  /** With 1, a choice replaces the last. */
  most: number;
  readOnly: boolean;
  onChange(ids: string[]): void;
}

/** Models in their order, and a search that adds to them. */
export function ChosenModels({ noun, models, ids, most, readOnly, onChange }: Props) {
  const row = useRef<HTMLDivElement>(null);
  const action = `${most === 1 ? "Choose" : "Add"} ${noun}`;
  return (
    <div ref={row} className="setup-row" tabIndex={-1}>
      {ids.map((id, index) => {
        const name = models.find((model) => model.id === id)?.name ?? `${id} (not on offer)`;
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: a model may stand twice
          <span key={index} className="chip" data-hue={index}>
            <span className="truncate">{name}</span>
            {!readOnly && (
              <button
                type="button"
                className="icon-button small"
                aria-label={`Remove ${name}`}
                onClick={() => {
                  onChange(ids.toSpliced(index, 1));
                  if (index === ids.length - 1) row.current?.focus();
                }}
              >
                <X />
              </button>
            )}
          </span>
        );
      })}
      {!readOnly && (
        <Panel
          title={most === 1 ? action : `${action}: ${ids.length} of ${most}`}
          className="model-picker"
          trigger={
            <button type="button" className="button">
              <Plus /> {action}
            </button>
          }
        >
          <ModelSearch
            models={models}
            chosen={ids}
            mark="Chosen"
            full={most > 1 && ids.length >= most}
            takesFocus
            onAdd={({ id }) => onChange([...ids, id].slice(-most))}
          />
        </Panel>
      )}
    </div>
  );
}
