// What a sweep can chart.
import type { Unit } from "../../build/generated/frame.ts";

export interface Measure {
  label: string;
  unit: Unit;
  /** A template. Where it gives nothing, the chart has no point. */
  value: string | object;
}

/** A run with no samples has no median, though its state says 0. */
const ofSamples = (name: string) => ({
  first: [{ when: "samples.count > 0", say: `{samples.${name}}` }],
});

export const measures: Record<string, Measure> = {
  elapsed: { label: "Elapsed time", unit: "ns", value: "{elapsed_ns}" },
  useful: {
    label: "Useful share of the cores",
    unit: "fraction",
    value: "{ledger_ns.useful / elapsed_ns / cores}",
  },
  kernel: { label: "Kernel time", unit: "ns", value: "{system_ns}" },
  refill: { label: "Refill", unit: "ns", value: "{refill_ns}" },
  switches: { label: "Switches", unit: "count", value: "{totals.switches}" },
  "tlb-misses": { label: "TLB misses", unit: "count", value: "{totals.tlb_misses}" },
  wait: { label: "Mean wait for a core", unit: "ns", value: "{totals.mean_wait_ns}" },
  median: { label: "Median sample", unit: "ns", value: ofSamples("median_ns") },
  p99: { label: "99th percentile sample", unit: "ns", value: ofSamples("p99_ns") },
};
