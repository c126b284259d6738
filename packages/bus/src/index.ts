export { callAgent, callReconciler, serve } from "./calls.ts";
export { CatalogReader, listWhenCurrent, NO_RECONCILER, NOT_BUILT, readServicePlaces, recordPass } from "./catalog.ts";
export { type Bus, busError, connectBus, isApiError } from "./connection.ts";
export { defragInTurns, foreseeDefrag, releaseTurn, type RollingDefrag } from "./defrag.ts";
export { EventTail } from "./event-tail.ts";
export { consumeEvents, eventsApplied, publishEvent, readEvents, type StoredEvent } from "./events.ts";
export { type CopyId, Inventory, type Look } from "./inventory.ts";
export { readNotified } from "./notified.ts";
export { holdLease, readLease } from "./lease.ts";
export {
  type Agent,
  forgetAgent,
  presenceReporter,
  readRoster,
  ROLL_CALL_MS,
  rollCall,
  type Roster,
} from "./presence.ts";
export { consumeSaveRequests, requestSave } from "./save-requests.ts";
export { BusLink } from "./session.ts";
export { applyHistory } from "./topology.ts";
export {
  acknowledgeOnAgents,
  destinationStates,
  judgeRoster,
  readBackups,
  readEvidence,
  readStatus,
  situationOf,
} from "./status.ts";
export { type HeldTurn, Turns } from "./turns.ts";
export { admitSubscribers } from "./subscribers.ts";
export { holdDefragmentation, releaseDefragmentation } from "./defrag-hold.ts";
