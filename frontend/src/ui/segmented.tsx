import { type ReactNode, useId } from "react";

interface Props<T> {
  label: string;
  options: readonly { value: T; content: ReactNode }[];
  value: T | undefined;
  onChange(value: T): void;
}

/** Real radio buttons, unseen, give it the browser's keyboard handling. */
export function Segmented<T extends string | number>(props: Props<T>) {
  const name = useId();
  return (
    <div className="segmented" role="radiogroup" aria-label={props.label}>
      {props.options.map(({ value, content }) => (
        <label key={value} className="segment">
          <input
            type="radio"
            name={name}
            checked={value === props.value}
            onChange={() => props.onChange(value)}
          />
          {content}
        </label>
      ))}
    </div>
  );
}
