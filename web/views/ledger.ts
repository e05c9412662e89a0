// Where every nanosecond went, on the scale that the run ends with.
import type { Cause, LedgerView } from "../../build/generated/frame.ts";
import { formatValue } from "../../wasm/format.ts";
import { drawBars } from "./bars.ts";
import { time } from "./shapes.ts";
import type { View } from "./view.ts";

export const causes: Record<Cause, [label: string, meaning: string]> = {
  useful: ["Useful work", "what the programs would spend alone."],
  mode_switch: ["Mode switch", "entering and leaving the kernel."],
  system_call: ["System calls", "the kernel doing what was asked."],
  interrupt: ["Interrupts", "handling timer ticks and devices."],
  scheduler: ["Scheduler", "choosing the next task, and tidying up."],
  register_save: ["Registers", "saving and loading them, FP state included."],
  user_switch: ["User switch", "switching between user threads, without the kernel."],
  address_space: ["Address space", "loading another page table."],
  tlb_refill: ["TLB refill", "page walks that would not happen alone."],
  cache_refill: ["Cache refill", "fetching lines that would be cached if alone."],
  predictor: ["Predictor", "mispredicted branches, and barriers."],
  wakeup: ["Wake-up", "making a sleeper ready, and rousing an idle core."],
  migration: ["Migration", "moving a task to another core."],
  steal: ["Stolen", "the hypervisor ran someone else."],
  idle: ["Idle", "nothing was ready to run."],
};

export const ledger: View<LedgerView> = (canvas) => {
  const { variants, selected, outline } = canvas;
  const most = (cause: Cause) => Math.max(...variants.map(({ final }) => final.ledger_ns[cause]));
  const shown = outline.causes.filter(
    (cause) => most(cause) > 0 && !selected.view.hide?.includes(cause),
  );
  const max = Math.max(...shown.map(most));
  const rows = variants.map(({ state }) => {
    const total = Object.values(state.ledger_ns).reduce((sum, ns) => sum + ns) || 1;
    return shown.map((cause) => {
      const value = state.ledger_ns[cause];
      const [label, meaning] = causes[cause];
      const [payer] = [...state.tasks].sort((a, b) => b.ledger_ns[cause] - a.ledger_ns[cause]);
      const paid = payer?.ledger_ns[cause]
        ? ` ${time(payer.ledger_ns[cause])} of it fell to ${payer.name}.`
        : "";
      return {
        label,
        value,
        max,
        text: time(value),
        tip: `${label}: ${meaning} ${formatValue(value / total, "fraction")} of the time so far.${paid}`,
      };
    });
  });
  return drawBars(canvas, rows, "ledger");
};
