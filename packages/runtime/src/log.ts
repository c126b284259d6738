type Write = (fields: object, message: string) => void;

/** The part of a pino logger that operations use. The CLI passes one that shows only lines with `tell: true`. */
export interface Log {
  debug: Write;
  info: Write;
  warn: Write;
  error: Write;
}
