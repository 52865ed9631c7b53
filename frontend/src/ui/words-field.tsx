import { useId } from "react";
import { countCodePoints } from "../lib/code-points";
import { formatNumber } from "../lib/format";
import "./words-field.css";

interface Props {
  label: string;
  placeholder: string;
  /** In code points. Longer text is flagged, where `maxLength` would cut a paste short. */
  limit: number;
  readOnly: boolean;
  value: string;
  onChange(value: string): void;
}

/** For a few sentences of the person's own. Enter only breaks the line. */
export function WordsField({ label, limit, onChange, ...field }: Props) {
  const id = useId();
  const chars = countCodePoints(field.value);
  return (
    <>
      <textarea
        {...field}
        className="field own-words words-field"
        aria-label={label}
        aria-invalid={chars > limit}
        aria-describedby={chars > limit ? id : undefined}
        dir="auto"
        rows={3}
        onChange={(event) => onChange(event.target.value)}
      />
      {chars > limit && (
        <p id={id} className="hint caution" role="alert">
          This is too long.{" "}
          <span aria-live="off">
            It has {formatNumber(chars)} characters, and the limit is {formatNumber(limit)}.
          </span>
        </p>
      )}
    </>
  );
}
