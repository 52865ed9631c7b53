/** The name in a Content-Disposition header. `filename` is only an ASCII stand-in for `filename*`. */
export function fileNameIn(disposition: string | null): string | undefined {
  const encoded = disposition?.match(/;\s*filename\*=UTF-8''([^;\s]+)/i)?.[1];
  return encoded ? decodeURIComponent(encoded) : disposition?.match(/;\s*filename="(.+?)"/i)?.[1];
}
