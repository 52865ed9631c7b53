import "./include-files.css";

interface Props {
  checked: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
}

/** The owner's choice, for a share or a bundle. */
export function IncludeFiles({ checked, disabled, onChange }: Props) {
  return (
    <div className="include-files">
      <label>
        Include the cited passages of attached files
        <input
          type="checkbox"
          className="switch"
          checked={checked}
          disabled={disabled}
          onChange={(event) => onChange(event.target.checked)}
        />
      </label>
      <p className="hint">
        {checked
          ? "Readers can compare each citation with the file's own words."
          : "Readers see only the files' names, and whatever the models repeated from them."}
      </p>
    </div>
  );
}
