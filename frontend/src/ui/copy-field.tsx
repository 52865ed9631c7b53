import { CopyButton } from "./copy-button";
import "./copy-field.css";

/** A value that is there to be copied, so it appears with the focus and selected. */
export function CopyField({ name, value }: { name: string; value: string }) {
  return (
    <div className="copy-field">
      <input
        ref={takeFocus}
        className="field"
        aria-label={name}
        readOnly
        value={value}
        onFocus={(event) => event.target.select()}
      />
      <CopyButton worded label={`Copy the ${name}`} text={() => value} />
    </div>
  );
}

function takeFocus(field: HTMLInputElement | null): void {
  field?.focus({ preventScroll: true });
}
