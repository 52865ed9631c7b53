/** Whether the address leads each device to itself, so that a link to it opens nowhere else. */
export function isLoopback(url: string): boolean {
  return /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}
