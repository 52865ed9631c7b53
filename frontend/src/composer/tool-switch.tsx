import type { ReactNode } from "react";

interface Props {
  name: string;
  hint: string;
  caution?: ReactNode;
  on: boolean;
  disabled?: boolean;
  onChange(on: boolean): void;
}

export function ToolSwitch({ name, hint, caution, on, disabled, onChange }: Props) {
  return (
    <label className="tool">
      <span>
        {name}
        <span className="hint">{hint}</span>
        {caution && <span className="hint caution">{caution}</span>}
      </span>
      <input
        type="checkbox"
        className="switch"
        checked={on}
        disabled={disabled}
        onChange={({ target }) => onChange(target.checked)}
      />
    </label>
  );
}
