// The server enforces these. A test holds them equal to the limits in its contracts.
export const MIN_SEATS = 2;
export const MAX_SEATS = 5;
export const MIN_ROUNDS = 1;
export const MAX_ROUNDS = 5;
export const DEFAULT_ROUNDS = 1;
export const DEFAULT_REVIEWS = 3;
export const MAX_COST_USD = 10_000;
export const MAX_TITLE_CHARS = 200;
export const MAX_ATTACHMENTS_PER_RUN = 10;
export const MAX_PRESET_NAME_CHARS = 60;
export const MAX_STEERING_CHARS = 2_000;
export const MAX_DECISION_CHARS = 4_000;
export const MAX_PRIOR_ART = 3;
export const MAX_PATCH_BYTES = 1_000_000;
export const MAX_GIT_REVISION_CHARS = 200;
export const MAX_ORGANIZERS = 3;
export const MAX_TAGS_PER_CHAT = 10;
export const MAX_TAG_CHARS = 40;

/** Of 2²⁰ bytes. The server's file reader sets this one. */
export const MAX_FILE_MB = 20;
