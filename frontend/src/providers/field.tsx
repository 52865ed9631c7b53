import { type ComponentProps, type ReactNode, useEffect, useId, useRef } from "react";
import { withCode } from "../ui/callout";
import { LineField } from "../ui/form";
import "./field.css";

interface Props extends ComponentProps<typeof LineField> {
  label: string;
  hint?: ReactNode;
  fault: string | undefined;
}

/** A labelled line. It takes the focus when something is found wrong with it. */
export function Field({ label, hint, fault, ...input }: Props) {
  const id = useId();
  const line = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (fault) line.current?.focus();
  }, [fault]);

  return (
    <div className="setup-field">
      <label htmlFor={id}>{label}</label>
      <LineField
        ref={line}
        id={id}
        dir="ltr"
        autoCapitalize="none"
        spellCheck={false}
        aria-invalid={fault !== undefined}
        aria-describedby={`${id}-notes`}
        {...input}
      />
      <div id={`${id}-notes`} className="setup-notes">
        {fault ? <Fault>{fault}</Fault> : hint && <p className="hint">{hint}</p>}
      </div>
    </div>
  );
}

export function KeyField(props: Props) {
  // With "off", browsers still fill in a saved password, which would go to the provider.
  return <Field type="password" autoComplete="new-password" {...props} />;
}

export function Fault({ children }: { children: string | undefined }) {
  if (!children) return null;
  return (
    <p className="hint setup-fault" role="alert">
      {withCode(children)}
    </p>
  );
}

export function SetIn({ place }: { place: string | null }) {
  return (
    <p className="hint setup-place">
      Read-only: it is set in <code>{place}</code>.
    </p>
  );
}
