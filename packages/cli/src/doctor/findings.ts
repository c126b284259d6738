import { type DoctorCheck, type Failure, toFailure } from "@etcdward/contracts";

export const passed = (check: string, message: string): DoctorCheck => ({ check, status: "ok", message });
export const warned = (check: string, failure: Failure): DoctorCheck => ({ check, status: "warning", ...failure });
export const failed = (check: string, error: unknown): DoctorCheck => ({
  check,
  status: "failed",
  ...toFailure(error),
});

export type Role = "agent" | "reconciler";
