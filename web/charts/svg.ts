// A chart as plain SVG with real text, for pictures and handouts.
//
// Chart.js paints only on a canvas. So it is given a real one, which keeps the colours, the font and
// the transform and measures text, but whose painting calls are replaced by ones that write SVG.
// They cover what this folder's charts use: lines, whole circles, rectangles and text.
import { nothing, type SVGTemplateResult, svg } from "lit";
import type { ChartSpec } from "../../build/generated/frame.ts";
import type { Palette } from "../shared/palette.ts";
import { drawChart, naturalHeight } from "./draw.ts";

type Context = CanvasRenderingContext2D;

const HEIGHT = 270;
const anchors: Record<string, string> = { center: "middle", right: "end", end: "end" };
/** How far the letters stand below the y that is given, in ems. */
const baselines: Record<string, number> = { top: 0.8, middle: 0.35, bottom: -0.2 };

const round = (value: number) => Math.round(value * 100) / 100;

/** On the sheet, once the context's transform has been applied. */
function place(context: Context, x: number, y: number) {
  const point = context.getTransform().transformPoint({ x, y });
  return `${round(point.x)} ${round(point.y)}`;
}

function boxPath(context: Context, x: number, y: number, w: number, h: number) {
  const top = `M${place(context, x, y)}L${place(context, x + w, y)}`;
  return `${top}L${place(context, x + w, y + h)}L${place(context, x, y + h)}z`;
}

/** One arc cannot end where it began, so a circle is two. */
function circlePath(context: Context, x: number, y: number, radius: number) {
  const left = place(context, x - radius, y);
  const arc = `A${radius} ${radius} 0 1 0 `;
  return `M${left}${arc}${place(context, x + radius, y)}${arc}${left}`;
}

const filled = (context: Context, d: string) => svg`<path d=${d} fill=${context.fillStyle} />`;

const stroked = (context: Context, d: string) =>
  svg`<path d=${d} fill="none" stroke=${context.strokeStyle} stroke-width=${context.lineWidth}
    stroke-dasharray=${context.getLineDash().join(" ") || nothing} />`;

function written(context: Context, words: string, x: number, y: number, maxWidth = Infinity) {
  const size = Number(/([\d.]+)px/.exec(context.font)?.[1]);
  const { a, b, c, d, e, f } = context.getTransform();
  const squeezed = context.measureText(words).width > maxWidth;
  return svg`<text transform="matrix(${[a, b, c, d, e, f].map(round).join(" ")})"
    x=${round(x)} y=${round(y + size * (baselines[context.textBaseline] ?? 0))}
    fill=${context.fillStyle} font-size=${size} text-anchor=${anchors[context.textAlign] ?? nothing}
    font-weight=${context.font.startsWith("600") ? 600 : nothing}
    textLength=${squeezed ? round(maxWidth) : nothing}>${words}</text>`;
}

function paintInto(marks: SVGTemplateResult[], context: Context) {
  let path = "";
  const extend = (segment: string) => {
    path += segment;
  };
  const painters: Partial<Context> = {
    beginPath: () => {
      path = "";
    },
    moveTo: (x, y) => extend(`M${place(context, x, y)}`),
    lineTo: (x, y) => extend(`${path ? "L" : "M"}${place(context, x, y)}`),
    closePath: () => extend(path && "z"),
    rect: (x, y, w, h) => extend(boxPath(context, x, y, w, h)),
    arc: (x, y, radius) => extend(circlePath(context, x, y, radius)),
    fill: () => marks.push(filled(context, path)),
    stroke: () => marks.push(stroked(context, path)),
    fillRect: (x, y, w, h) => marks.push(filled(context, boxPath(context, x, y, w, h))),
    fillText: (words, x, y, maxWidth) => marks.push(written(context, words, x, y, maxWidth)),
    clearRect: () => marks.splice(0),
  };
  Object.assign(context, painters);
}

/** The chart under its title. */
export function chartDrawing(spec: ChartSpec, width: number, palette: Palette) {
  const height = spec.x.categories ? naturalHeight(spec) + 40 : HEIGHT;
  const canvas = document.createElement("canvas");
  const painted: SVGTemplateResult[] = [];
  paintInto(painted, canvas.getContext("2d") as Context);
  const chart = drawChart(canvas, spec, palette, { width, height, pixelRatio: 1, titled: true });
  const marks = [...painted];
  chart.destroy();
  return { height, marks };
}
