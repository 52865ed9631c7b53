import { X } from "lucide-react";
import type { RefObject } from "react";
import { Select } from "../ui/select";
import { choicesFor } from "./filter-choices";
import type { Filters } from "./queries";
import { useFilterValues } from "./use-filter-values";
import "./filter-bar.css";

interface Props {
  /** Whether the choices are shown. The filters that are on always are. */
  open: boolean;
  filters: Filters;
  /** Takes the focus from a button that goes with its filter. */
  toggle: RefObject<HTMLElement | null>;
  onChange(filters: Filters): void;
}

export default function FilterBar({ open, filters, toggle, onChange }: Props) {
  const { data: values, error } = useFilterValues();
  const choices = choicesFor(filters, values);
  const on = choices.filter(({ chosen }) => chosen);

  function takeOff(rest: Filters) {
    onChange(rest);
    toggle.current?.focus();
  }

  return (
    <div className="filter-bar">
      {open && (
        <fieldset className="filter-choices" aria-label="Filters">
          {choices.map(({ key, label, options, value, set }) => (
            // biome-ignore lint/a11y/noLabelWithoutControl: `Select` is the control
            <label key={key} data-on={value && ""}>
              {label}
              <Select
                label={label}
                none="All"
                options={options}
                value={value}
                onChange={(option) => onChange(set(option?.id))}
              />
            </label>
          ))}
          {error && !values && (
            <p className="hint" role="alert">
              Your tags, protocols and projects could not be loaded.
            </p>
          )}
        </fieldset>
      )}
      {on.length > 0 && (
        <ul className="tags" aria-label="Filters that are on">
          {on.map(({ key, label, chosen, set }) => (
            <li key={key}>
              <button
                type="button"
                className="tag on"
                aria-label={`Remove the filter ${label}: ${chosen}`}
                title={`${label}: ${chosen}`}
                onClick={() => takeOff(set(undefined))}
              >
                <bdi className="truncate">{chosen}</bdi> <X />
              </button>
            </li>
          ))}
          <li>
            <button type="button" className="tag clear" onClick={() => takeOff({})}>
              Clear filters
            </button>
          </li>
        </ul>
      )}
    </div>
  );
}
