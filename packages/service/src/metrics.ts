import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";

const PREFIX = "etcdward_";
const DURATION_BUCKETS = [0.1, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800];

type Sample<Label extends string> = [labels: Record<Label, string>, value: number];

/** One process's metrics. Labels are reasons and node names, never free text or snapshot names. */
export class Metrics {
  readonly registry = new Registry();

  constructor() {
    // Sampling the event loop's delay every 10 ms, the default, would be most of an idle agent's work.
    collectDefaultMetrics({ register: this.registry, prefix: PREFIX, eventLoopMonitoringPrecision: 1000 });
    // These gauges end in _total, which Prometheus reserves for counters.
    for (const name of ["handles", "requests", "resources"])
      this.registry.removeSingleMetric(`${PREFIX}nodejs_active_${name}_total`);
  }

  #common = <Label extends string>(name: string, help: string, labelNames: Label[]) => ({
    name: PREFIX + name,
    help,
    labelNames,
    registers: [this.registry],
  });

  counter = <Label extends string = never>(name: string, help: string, labels: Label[] = []) =>
    new Counter(this.#common(name, help, labels));

  seconds = <Label extends string = never>(name: string, help: string, labels: Label[] = []) =>
    new Histogram({ ...this.#common(name, help, labels), buckets: DURATION_BUCKETS });

  /** A gauge that is read at each scrape. What is not known has no sample, instead of a stale or made-up one.
   * Where services in one process offer the same gauge, the last one serves it. */
  gauge<Label extends string = never>(
    name: string,
    help: string,
    labels: Label[],
    read: () => Sample<Label>[] | number | undefined,
  ) {
    this.registry.removeSingleMetric(PREFIX + name);
    const gauge: Gauge<Label> = new Gauge({
      ...this.#common(name, help, labels),
      collect() {
        const samples = read();
        gauge.reset();
        if (typeof samples === "number") gauge.set(samples);
        else if (labels.length === 0) gauge.remove();
        else for (const [values, value] of samples ?? []) gauge.set(values, value);
      },
    });
  }
}
