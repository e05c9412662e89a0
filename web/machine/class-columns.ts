// The columns of the class's table, and their order when sorted.
import type { ClassReport, Submission } from "../../build/generated/class.ts";
import { formatValue } from "../../wasm/format.ts";

type Cell = string | number | null | undefined;

export interface Column {
  title: string;
  value(submission: Submission): Cell;
  format?: (value: number) => string;
}

export function columnsOf({ figures }: ClassReport): Column[] {
  return [
    { title: "File", value: ({ path }) => path },
    { title: "Label", value: ({ label }) => label },
    {
      title: "Platform",
      value: ({ arch, platform }) => [arch, platform].filter(Boolean).join(", "),
    },
    ...figures.map(({ name, title, unit }) => ({
      title,
      value: (submission: Submission) => submission.figures[name],
      format: (value: number) => formatValue(value, unit === "ns" ? "ns" : "ratio"),
    })),
    {
      title: "Noise",
      value: ({ noise }) => noise,
      format: (value) => formatValue(value, "fraction"),
    },
    { title: "CPU", value: ({ cpu }) => cpu },
    { title: "Skipped", value: ({ skipped }) => skipped.join(", ") },
  ];
}

const isBlank = (cell: Cell) => (cell ?? "") === "";

/** `direction` is 1 or -1. Blanks go last in either. */
export function compareCells(a: Cell, b: Cell, direction: number): number {
  if (isBlank(a) && isBlank(b)) return 0;
  if (isBlank(a)) return 1;
  if (isBlank(b)) return -1;
  if (typeof a === "number") return direction * (a - Number(b));
  return direction * String(a).localeCompare(String(b), "en", { numeric: true });
}

/** A machine goes by its label, and by its path too where that is needed to tell it from another. */
export function nameAmong(submissions: Submission[], { label, path }: Submission) {
  if (!label) return path;
  const isShared = submissions.some((other) => other.label === label && other.path !== path);
  return isShared ? `${label} (${path})` : label;
}
