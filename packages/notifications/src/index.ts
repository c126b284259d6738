export { Notifier } from "./notifier.ts";
export { sendTestMessages } from "./webhook.ts";
