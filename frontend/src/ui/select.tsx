import { ChevronDown } from "lucide-react";
import type { Ref } from "react";
import "./select.css";

interface Props<T> {
  ref?: Ref<HTMLSelectElement>;
  label: string;
  /** The words for choosing none of the options. Left out, one must be chosen. */
  none?: string;
  options: T[];
  value: string | undefined;
  onChange(chosen: T | undefined): void;
}

/** The browser's own, which a phone shows as its picker. */
export function Select<T extends { id: string; name: string }>(props: Props<T>) {
  const { ref, label, none, options, value = "", onChange } = props;
  return (
    <span className="select">
      <select
        ref={ref}
        className="field truncate"
        aria-label={label}
        value={value}
        onChange={({ target }) => onChange(options.find(({ id }) => id === target.value))}
      >
        {none && <option value="">{none}</option>}
        {options.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}
