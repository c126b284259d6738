/** The API server keeps whole seconds, so a finer time would never compare equal to what it gives back. */
export const toApiTime = (timestamp: string) => timestamp.replace(/\.\d+Z$/, "Z");
