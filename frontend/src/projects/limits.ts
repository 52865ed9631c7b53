// The server enforces these. A test holds them equal to its own.
export const MB = 1_000_000;
export const MAX_FILE_BYTES = 2 * MB;
export const MAX_DEPTH = 40;
export const MAX_FILES = 50_000;
export const MAX_TEXT_BYTES = 200 * MB;
export const MAX_ENTRIES = 200_000;
export const MAX_ZIP_BYTES = 100 * MB;
