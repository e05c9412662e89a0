// The steps of one trip through the kernel: which were taken, which skipped, and what each cost.
import type { PathStep, PathView } from "../../build/generated/frame.ts";
import { mix, sizes, taskColor } from "../shared/palette.ts";
import { isNarrow, line, part, rect, text, textWidth, time } from "./shapes.ts";
import type { Tip, View } from "./view.ts";

export const stepNames: Record<string, [short: string, long: string]> = {
  trap: ["trap", "Enter the kernel"],
  isolate_in: ["table", "Kernel page table"],
  save_user: ["save", "Save registers"],
  handle: ["handle", "Call or tick"],
  check: ["check", "See the flag"],
  leave: ["swap", "To the scheduler"],
  pick: ["pick", "Pick a task"],
  barrier: ["IBPB", "Predictor barrier"],
  switch_space: ["memory", "Address space"],
  save_vector: ["save FP", "Save FP state"],
  swap: ["swap", "Swap stacks"],
  finish: ["finish", "Clean up"],
  restore_vector: ["load FP", "Load FP state"],
  isolate_out: ["table", "User page table"],
  restore_user: ["load", "Load registers"],
  resume: ["return", "Leave the kernel"],
};

export const describeStep = ({ action, function: name, status, cost_ns }: PathStep) =>
  `${stepNames[action]?.[1]}${name && ` (${name})`}: ${{ taken: time(cost_ns), skipped: "not needed this time", ahead: "still to come" }[status]}.`;

/** Every variant's steps, a column each. */
export const path: View<PathView> = ({ width, palette, shows, variants, selected }) => {
  const narrow = isNarrow(width);
  const [top, row] = [42, 24];
  const rows = selected.view.now;
  const left = narrow ? 62 : 150;
  const pitch = (width - left) / variants.length;
  const bottom = top + rows.length * row;
  const dearest = Math.max(
    1,
    ...variants.flatMap(({ view }) => view.now.map((step) => step.cost_ns)),
  );
  const over = variants.every(({ state }) => state.finished);
  const flushes = variants.some(({ final }) => final.totals.tlb_dropped > 0);
  const tips: Tip[] = [];
  const labels = rows.map(({ action }, index) =>
    text(0, top + (index + 0.5) * row, stepNames[action]?.[narrow ? 0 : 1] ?? "", palette.muted),
  );
  const columns = variants.map(({ view, state }, column) => {
    const x = left + column * pitch;
    const [first = "", ...rest] =
      textWidth(state.label, { bold: true }) > pitch - 8
        ? state.label.split(" ")
        : ["", state.label];
    const swap = view.now.findIndex(
      ({ action, status }) => action === "swap" && status === "taken",
    );
    const cells = view.now.map((step, position) => {
      // From the stack swap on, the steps run as the incoming task.
      const name = swap >= 0 && position >= swap ? state.event.next : state.event.prev;
      const task = state.tasks.find((each) => each.name === name);
      const { fill, tint } = task
        ? taskColor(palette, task.colour)
        : { fill: palette.faint, tint: palette.panel };
      const index = rows.findIndex(({ action }) => action === step.action);
      const box = { x, y: top + index * row + 2, w: pitch - 8, h: row - 4 };
      if (index < 0) return false;
      tips.push({ ...box, text: describeStep(step) });
      const current = !over && step.action === state.event.name;
      if (step.status === "skipped")
        return line(x + 6, box.y + box.h / 2, x + 16, box.y + box.h / 2, palette.faint);
      return [
        rect(box, step.status === "taken" ? tint : "none", {
          radius: 4,
          stroke: current ? palette.accent : palette.rule,
          dashed: step.status === "ahead",
        }),
        step.status === "taken" && [
          rect({ ...box, w: (box.w * step.cost_ns) / dearest }, mix(tint, fill, 0.4), {
            radius: 4,
          }),
          text(x + 6, box.y + box.h / 2, time(step.cost_ns), palette.ink),
          !narrow &&
            text(x + box.w - 6, box.y + box.h / 2, name, palette.ink, {
              anchor: "end",
              fit: box.w - 60,
            }),
        ],
      ];
    });
    return [
      part(
        "headings",
        [first, rest.join(" ")].map((words, index) =>
          text(x, 11 + 16 * index, words, palette.ink, { bold: true, fit: pitch - 2 }),
        ),
      ),
      part("steps", cells),
      shows !== "blank" &&
        part("totals", [
          text(x + 6, bottom + 18, time(state.event.trip_ns), palette.ink, {
            size: narrow ? sizes.tiny : sizes.small,
            bold: true,
          }),
          flushes &&
            text(
              x + 6,
              bottom + 40,
              state.totals.tlb_dropped,
              state.totals.tlb_dropped ? palette.bad : palette.muted,
              { bold: true },
            ),
        ]),
    ];
  });
  return {
    height: bottom + (flushes ? 50 : 28),
    tips,
    marks: [
      part("steps", labels),
      columns,
      part("totals", [
        line(0, bottom + 4, width, bottom + 4, palette.ink),
        flushes && text(0, bottom + 40, narrow ? "TLB lost" : "TLB entries flushed", palette.muted),
        text(0, bottom + 18, "In all", palette.ink, { bold: true }),
      ]),
    ],
  };
};
