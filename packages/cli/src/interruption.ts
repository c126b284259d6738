import { OperatorError } from "@etcdward/contracts";
import { EXIT } from "./exit-codes.ts";

const LONGEST_STOP_MS = 8000;

/** The first signal aborts, and a second exits. Unless `patient`, the process also exits if stopping takes long. */
export function abortOnSignals(patient: boolean): AbortSignal {
  const controller = new AbortController();
  const onSignal = () => {
    if (controller.signal.aborted) process.exit(EXIT.interrupted);
    controller.abort(
      new OperatorError("interrupted", {
        reason: "Interrupted",
        remedy: "Run the command again. Work that a service had accepted goes on.",
      }),
    );
    if (!patient) setTimeout(() => process.exit(EXIT.interrupted), LONGEST_STOP_MS).unref();
  };
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  // A dropped SSH session must not leave a decrypted snapshot behind.
  if (!patient) process.on("SIGHUP", () => controller.signal.aborted || onSignal());
  return controller.signal;
}
