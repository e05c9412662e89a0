// A chart's values as text.
import type { Axis, ChartSpec, Point, Unit } from "../../build/generated/frame.ts";

export type { ChartSpec, Series } from "../../build/generated/frame.ts";

const scales: Record<Unit, [step: number, ...suffixes: string[]]> = {
  ns: [1000, " ns", " µs", " ms", " s"],
  bytes: [1024, " B", " KiB", " MiB", " GiB"],
  fraction: [1, "%"],
  ratio: [1, "×"],
  count: [1, ""],
};

/** For ticks and tooltips, whose values Chart.js chooses. Reads as the core's format_time does. */
export function formatValue(value: number, unit: Unit = "count"): string {
  const [step, ...suffixes] = scales[unit];
  let scaled = unit === "fraction" ? value * 100 : value;
  while (suffixes.length > 1 && Math.abs(scaled) >= step - 0.5) {
    scaled /= step;
    suffixes.shift();
  }
  const rounded = Math.abs(scaled) < 100 ? Number(scaled.toPrecision(3)) : Math.round(scaled);
  return String(rounded).replace(/\B(?<!\.\d*)(?=(\d{3})+$)/g, ",") + suffixes[0];
}

export const formatX = ({ x }: ChartSpec, point: Point) =>
  x.categories?.[Math.round(point.x)] ?? formatValue(point.x, x.unit);

export const formatSpread = ({ y }: ChartSpec, { low, high }: Point) =>
  low === undefined || high === undefined
    ? ""
    : `${formatValue(low, y.unit)} to ${formatValue(high, y.unit)}`;

/** Text is quoted, and kept from being run as a spreadsheet formula. */
const cell = (value: string | number = "") =>
  typeof value === "number"
    ? value
    : value && `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;

export function toCsv({ x, y, series }: ChartSpec): string {
  const heading = ({ label, unit }: Axis) => (unit ? `${label} (${unit})` : label);
  const rows = series.flatMap(({ label, points }) =>
    points.map((p) => [label, x.categories?.[Math.round(p.x)] ?? p.x, p.y, p.low, p.high, p.note]),
  );
  return [["series", heading(x), heading(y), "low", "high", "note"], ...rows]
    .map((row) => `${row.map((value) => cell(value)).join(",")}\r\n`)
    .join("");
}
