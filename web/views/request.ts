// The request that the reader follows: a lane of its own, and its path from core to core.
import type { Request } from "../../build/generated/frame.ts";
import { type Palette, taskColor } from "../shared/palette.ts";
import type { Scale } from "./axis.ts";
import { fits, laneHeight } from "./core-lanes.ts";
import { arrow, line, part, rect, text } from "./shapes.ts";
import type { Drawing, Marks } from "./view.ts";

const LANE_HEIGHT = 18;
const LABEL_ROOM = 70;

/** A line while it waits, and a block while a task runs with it. */
function drawLane(request: Request, scale: Scale, palette: Palette): Marks {
  const middle = LANE_HEIGHT / 2;
  const from = scale.x(request.arrived_ns);
  const to = scale.x(request.arrived_ns + request.age_ns);
  const blocks = request.legs.map(({ task, colour, from_ns, to_ns }) => {
    const { fill, onFill } = taskColor(palette, colour);
    const x = scale.x(from_ns);
    const w = scale.x(to_ns) - x;
    return [
      rect({ x, y: 0, w, h: LANE_HEIGHT }, fill),
      fits(task, w) && text(x + w / 2, middle, task, onFill, { anchor: "middle", bold: true }),
    ];
  });
  return [line(from, middle, to, middle, palette.ink, { width: 2.5 }), blocks];
}

/** Each leg is ringed on its core, and an arrow leads to it from the one before. */
function drawPath(request: Request, scale: Scale, top: number, pitch: number, palette: Palette) {
  const h = laneHeight(pitch);
  let last = { x: scale.x(request.arrived_ns), y: LANE_HEIGHT / 2 };
  return request.legs.map(({ core, from_ns, to_ns }) => {
    const x = scale.x(from_ns);
    const box = { x, y: top + core * pitch, w: scale.x(to_ns) - x, h };
    const y = box.y + h / 2;
    const from = last;
    last = { x: x + box.w, y };
    return [
      box.w > 0 && rect(box, "none", { stroke: palette.ink, width: 2 }),
      x > from.x && arrow(from.x, from.y, x, y, palette.ink),
    ];
  });
}

/** Draws the lane, and beneath it the path over the cores' lanes, which begin `gap` lower. */
export function drawRequest(
  request: Request,
  scale: Scale,
  { pitch, gap }: { pitch: number; gap: number },
  palette: Palette,
): Drawing {
  const middle = LANE_HEIGHT / 2;
  const name = scale.left >= LABEL_ROOM ? `request ${request.number}` : `#${request.number}`;
  const journey = request.phase && [
    drawLane(request, scale, palette),
    drawPath(request, scale, LANE_HEIGHT + gap, pitch, palette),
  ];
  return {
    height: LANE_HEIGHT,
    marks: part("request", [
      text(scale.left - 8, middle, name, palette.ink, { anchor: "end" }),
      line(scale.left, middle, scale.right, middle, palette.rule, { width: 0.6 }),
      journey,
    ]),
  };
}

/** The room that the lane's name needs at the left. */
export const requestNameWidth = (width: number) => (width < 500 ? 34 : LABEL_ROOM + 10);
