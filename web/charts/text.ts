// A chart's values as text.
import type { ChartSpec, Point } from "../../build/generated/frame.ts";
import { call } from "../../wasm/client.ts";
import { formatValue } from "../../wasm/format.ts";

export const formatX = ({ x }: ChartSpec, point: Point) =>
  x.categories?.[Math.round(point.x)] ?? formatValue(point.x, x.unit);

export const formatSpread = ({ y }: ChartSpec, { low, high }: Point) =>
  low === undefined || high === undefined
    ? ""
    : `${formatValue(low, y.unit)} to ${formatValue(high, y.unit)}`;

export const toCsv = (spec: ChartSpec) => call<string>("chart_csv", spec);
