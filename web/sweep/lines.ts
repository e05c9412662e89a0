// Sweeps a knob of one or two scenarios, and lays their lines on one chart.
import type { Axis, ChartSpec, Series } from "../../build/generated/frame.ts";
import { sweep } from "../figure/recording.ts";
import type { Measure } from "./measures.ts";

export const scenarioNames = ["First", "Second"];

interface Line {
  x: Axis;
  series: Series;
  /** Where the knob stands in the scenario, unless it is a choice. */
  setting: number | undefined;
  /** How many stops gave no value. */
  gaps: number;
}

export interface Job {
  scenarios: string[];
  knob: string;
  measure: Measure;
  signal: AbortSignal;
  onProgress(progress: number): void;
}

async function lineOf(scenario: string, label: string, job: Job): Promise<Line> {
  // The second series has a point at every stop, which shows how many the first lacks.
  const plan = {
    knob: job.knob,
    series: [{ label, value: job.measure.value }, { value: "{cores}" }],
  };
  const source = { scenario, knobs: {}, attributes: {} };
  const chart = await sweep(source, { plan }, job.signal, job.onProgress);
  const [series, everyStop] = chart.series as [Series, Series];
  const gaps = everyStop.points.length - series.points.length;
  return { x: chart.x, series, setting: chart.marks?.[0]?.x, gaps };
}

const distinct = <T>(values: T[]) => [...new Set(values)];

function sharedAxis(axes: Axis[]): Axis {
  const kinds = distinct(axes.map(({ categories, unit }) => (categories ? "choice" : unit)));
  if (kinds.length > 1)
    throw new Error("The knob has another unit or kind in each scenario, so no axis fits both.");
  const categories = distinct(axes.flatMap((axis) => axis.categories ?? []));
  return {
    ...axes[0],
    label: distinct(axes.map(({ label }) => label)).join(" / "),
    log: axes.every(({ log }) => log),
    ...(categories.length > 0 && { categories }),
  };
}

/** A choice's x is its position among its own scenario's choices, so it is found again by name. */
function onAxis({ x: own, series }: Line, { categories }: Axis): Series {
  if (!categories) return series;
  const place = (x: number) => categories.indexOf(own.categories?.[x] ?? "");
  return { ...series, points: series.points.map((point) => ({ ...point, x: place(point.x) })) };
}

function marksOf(lines: Line[]) {
  const marks = lines.flatMap(({ setting: x, series }) =>
    x === undefined ? [] : [{ x, label: `${series.label}, as set` }],
  );
  const isOneSetting = distinct(marks.map(({ x }) => x)).length === 1;
  return isOneSetting ? marks.slice(0, 1).map(({ x }) => ({ x, label: "as set" })) : marks;
}

function noteOnGaps({ series, gaps }: Line, subject: string) {
  if (gaps === 0) return [];
  if (series.points.length > 0)
    return [`${subject} takes no samples at ${gaps} of the knob's stops, so they have no point.`];
  return [`${subject} takes no samples. Put start and stop around what is to be timed.`];
}

/** There is no chart if no stop gave a value. */
export async function chartOf(job: Job): Promise<{ chart?: ChartSpec; notes: string[] }> {
  const { scenarios, measure } = job;
  const isPair = scenarios.length > 1;
  const lines = await Promise.all(
    scenarios.map((scenario, index) => {
      if (!isPair) return lineOf(scenario, measure.label, job);
      const name = scenarioNames[index] as string;
      return lineOf(scenario, name, job).catch((error: Error) => {
        throw new Error(`${name}: ${error.message}`);
      });
    }),
  );
  const notes = lines.flatMap((line) => {
    const subject = isPair ? `The ${line.series.label.toLowerCase()} scenario` : "The scenario";
    return noteOnGaps(line, subject);
  });
  if (lines.every(({ series }) => series.points.length === 0)) return { notes };
  const x = sharedAxis(lines.map((line) => line.x));
  const chart = {
    title: `${measure.label} against “${x.label}”`,
    x,
    y: { label: measure.label, unit: measure.unit },
    series: lines.map((line) => onAxis(line, x)),
    marks: marksOf(lines),
  };
  const isOneLine = distinct(chart.series.map(({ points }) => JSON.stringify(points))).length === 1;
  if (isPair && isOneLine) notes.push("Both scenarios give the same result at every stop.");
  return { chart, notes };
}
