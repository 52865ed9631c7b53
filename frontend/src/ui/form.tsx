import type { ComponentProps } from "react";
import { submitOnEnter } from "../lib/keyboard";

interface FormProps extends Omit<ComponentProps<"form">, "onSubmit"> {
  /** Until it is, submitting does nothing. */
  ready: boolean;
  onSubmit(): void;
}

export function Form({ ready, onSubmit, ...form }: FormProps) {
  return (
    <form
      {...form}
      onSubmit={(event) => {
        event.preventDefault();
        // React also hands a form the submissions of those in its popups.
        if (ready && event.target === event.currentTarget) onSubmit();
      }}
    />
  );
}

interface FieldProps extends Omit<ComponentProps<"input">, "onChange"> {
  onChange(value: string): void;
}

/** One line of a form. */
export function LineField({ onChange, ...input }: FieldProps) {
  return (
    <input
      className="field"
      autoComplete="off"
      dir="auto"
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={submitOnEnter}
      {...input}
    />
  );
}
