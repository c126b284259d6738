export { Recorder } from "./record/recorder.ts";
export { findMoment, type MomentPlan, planDrill } from "./restore/find-moment.ts";
export { readRecorded, rebuildMoment } from "./restore/rebuild.ts";
export { listTimelines } from "./timelines.ts";
