import { useMutation } from "@tanstack/react-query";
import { ApiError } from "../api/errors";

/** What is wrong with one field of a form, which has the name that the API gives it. */
export class FieldFault extends Error {
  readonly field: string;

  constructor(field: string, message: string) {
    super(message);
    this.field = field;
  }
}

/** Saves a form. A refusal is told by the field that it names, if that is among `fields`. */
export function useSave<T>(fields: string[], save: () => Promise<T>, onSaved: (saved: T) => void) {
  const { mutate, reset, error, isPending, isSuccess } = useMutation({
    async mutationFn() {
      try {
        return await save();
      } catch (refusal) {
        throw withField(refusal);
      }
    },
    onSuccess: onSaved,
    // `save` may hold a key, which must not outlive its form in memory.
    gcTime: 0,
  });
  const fault = error instanceof FieldFault && fields.includes(error.field) ? error : undefined;
  return {
    pending: isPending,
    saved: isSuccess,
    submit: () => mutate(),
    /** Forgets the last outcome, once the form has changed. */
    dismiss: () => isPending || reset(),
    faultOf: (field: string) => (fault?.field === field ? fault.message : undefined),
    /** An error that belongs to none of the fields. */
    error: fault ? null : error,
  };
}

function withField(error: unknown): unknown {
  if (!(error instanceof ApiError && error.field)) return error;
  return new FieldFault(error.field.replace(/\..*/, ""), error.message);
}
