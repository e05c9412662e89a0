// What each core did, over a window of time. What is still to come is veiled.
import type { TaskState, Timeline } from "../../build/generated/frame.ts";
import { mix, type Palette, taskColor } from "../shared/palette.ts";
import { causes } from "./ledger.ts";
import { type Named, shortName, stemOf } from "./names.ts";
import {
  arrange,
  boxPath,
  eachVariant,
  legend,
  line,
  moving,
  part,
  path,
  rect,
  text,
  textWidth,
  ticks,
  time,
} from "./shapes.ts";
import type { Box, Canvas, Drawing, Marks, Variant, View } from "./view.ts";

type Kind = "work" | "refill" | "call" | "kernel" | "wakeup" | "steal" | "idle";

const kinds: Record<string, Kind> = {
  useful: "work",
  tlb_refill: "refill",
  cache_refill: "refill",
  predictor: "refill",
  wakeup: "wakeup",
  steal: "steal",
  idle: "idle",
};

type Owner = Pick<TaskState, "colour" | "background">;

/** The fill, and the colour of words on it. Background tasks are pale, so that the others stand out. */
function paint(kind: Kind, { colour, background }: Owner, palette: Palette): [string, string] {
  const { fill, onFill } = taskColor(palette, colour);
  const paints: Record<Kind, [string, string]> = {
    work: background ? [mix(palette.paper, fill, 0.3), palette.ink] : [fill, onFill],
    refill: [mix(palette.paper, fill, background ? 0.15 : 0.45), palette.ink],
    call: [fill, onFill],
    kernel: [palette.ink, palette.paper],
    wakeup: [mix(palette.paper, palette.faint, 0.7), palette.ink],
    steal: [palette.bad, palette.paper],
    idle: [palette.panel, palette.muted],
  };
  return paints[kind];
}

function* segments(lane: number[], columns: number) {
  for (let at = 0; at < lane.length; at += 4) {
    const [from = 0, task = -1, cause = 0, call = -1, to = columns] = lane.slice(at, at + 5);
    yield { from, to, task, cause, call };
  }
}

interface Block {
  from: number;
  to: number;
  task: number;
  kind: Kind;
  words: string[];
}

/** Joins a lane's causes into what a reader would name: a call, a switch, a turn. */
function blocks(lane: number[], timeline: Timeline, causeNames: string[], tasks: Named[]): Block[] {
  const joined: Block[] = [];
  for (const { from, to, task, cause, call } of segments(lane, timeline.columns)) {
    const causeName = causeNames[cause] ?? "";
    const callName = causeName === "migration" ? undefined : timeline.calls[call];
    const kind = kinds[causeName] ?? (callName ? "call" : "kernel");
    const name = timeline.tasks[task]?.name ?? "";
    const words = {
      work: [name, shortName(timeline.tasks[task], tasks)],
      refill: ["refill"],
      call: [`${name} ${callName}`, callName ?? "", callName?.slice(0, 1) ?? ""],
      kernel: [causeName === "migration" ? "move" : "kernel"],
      wakeup: ["wake-up", "wake"],
      steal: ["stolen"],
      idle: [],
    }[kind];
    const last = joined.at(-1);
    const same = last?.kind === kind && last.task === task && last.words[0] === words[0];
    if (same || (last?.kind === "kernel" && kind === "kernel")) {
      last.to = to;
      if (last.task !== task) last.words = ["switch"];
    } else joined.push({ from, to, task, kind, words });
  }
  return joined;
}

/** Refill and ticks cut a turn into many blocks. Only the widest of each kind is labelled. */
function labelled(lane: Block[]): Set<Block> {
  const widest = new Map<string, Block>();
  let turn = 0;
  for (const [index, block] of lane.entries()) {
    if (block.task !== lane[index - 1]?.task) turn++;
    const recurs = block.kind === "work" || block.kind === "refill";
    const key = recurs ? `${turn} ${block.kind}` : String(index);
    const best = widest.get(key);
    if (!best || block.to - block.from > best.to - best.from) widest.set(key, block);
  }
  return new Set(widest.values());
}

/** The room that a label leaves in its block, so that neighbours do not run together. */
const LETTER_MARGIN = 4;
const WORD_MARGIN = 12;

function fits(label: string, width: number) {
  const margin = label.length > 2 ? WORD_MARGIN : LETTER_MARGIN;
  return textWidth(label, { bold: true }) + margin < width;
}

/** The lanes depend only on the window, so stepping within it draws them once. */
const drawnLanes = new WeakMap<Timeline, { key: string; marks: Marks }>();

function drawLanes(
  timeline: Timeline,
  plot: Box,
  pitch: number,
  { palette, outline, selected }: Canvas,
): Marks {
  const key = `${plot.w} ${palette.scheme}`;
  const known = drawnLanes.get(timeline);
  if (known?.key === key) return known.marks;
  const layers = new Map<string, string>();
  const h = pitch > 6 ? pitch * 0.8 : pitch;
  const scale = plot.w / timeline.columns;
  const tasks = [...selected.final.tasks, ...Object.values(timeline.tasks)];
  const words = timeline.lanes.map((lane, core) => {
    const y = core * pitch;
    const marks: Marks[] = [
      plot.x > 0 &&
        (pitch >= 13 || core % Math.ceil(16 / pitch) === 0) &&
        text(
          plot.x - 6,
          y + Math.max(h, 12) / 2,
          plot.x > 30 ? `core ${core}` : core,
          palette.muted,
          { anchor: "end" },
        ),
    ];
    const joined = blocks(lane, timeline, outline.causes, tasks);
    const named = labelled(joined);
    for (const block of joined) {
      const { from, to, task, kind, words } = block;
      if (kind === "idle") continue;
      const [fill, ink] = paint(
        kind,
        timeline.tasks[task] ?? { colour: 0, background: 0 },
        palette,
      );
      // The kernel's time is drawn lower, so that it differs by more than colour.
      const inset = kind === "work" || kind === "refill" || pitch < 12 ? 0 : h * 0.17;
      const box = {
        x: plot.x + from * scale,
        y: y + inset,
        w: (to - from) * scale,
        h: h - 2 * inset,
      };
      const gap = box.w > 8 && pitch >= 12 ? 1 : 0;
      layers.set(fill, (layers.get(fill) ?? "") + boxPath({ ...box, w: box.w - gap }));
      const label = named.has(block) && words.find((word) => fits(word, box.w));
      if (label && box.h >= 14)
        marks.push(
          text(box.x + box.w / 2, y + h / 2, label, ink, { anchor: "middle", bold: true }),
        );
    }
    return marks;
  });
  const grounds = timeline.lanes
    .map((_, core) => boxPath({ x: plot.x, y: core * pitch, w: plot.w, h }))
    .join("");
  const marks = [
    path(grounds, palette.panel),
    [...layers].map(([fill, d]) => path(d, fill)),
    words,
  ];
  drawnLanes.set(timeline, { key, marks });
  return marks;
}

function drawVariant({ timeline, state }: Variant, width: number, canvas: Canvas): Drawing {
  const { palette, outline } = canvas;
  if (!timeline) return { height: 0, marks: [] };
  const cores = timeline.lanes.length;
  const pitch = Math.max(
    3,
    Math.min(
      cores === 1 ? 60 : canvas.variants.length > 1 ? 30 : 44,
      (canvas.variants.length > 1 ? 130 : 220) / cores,
    ),
  );
  const left = cores === 1 ? 0 : width < 500 ? 22 : 52;
  const plot = { x: left, y: 0, w: width - left, h: cores * pitch - (pitch > 6 ? pitch * 0.2 : 0) };
  const span = timeline.to_ns - timeline.from_ns;
  const timeAt = (x: number) => timeline.from_ns + (span * (x - plot.x)) / plot.w;
  const now =
    plot.x + plot.w * Math.min(Math.max((state.cursor_ns - timeline.from_ns) / span, 0), 1);
  const tell = (x: number, y: number) => {
    const core = Math.floor(y / pitch);
    const column = ((x - plot.x) / plot.w) * timeline.columns;
    const found = [...segments(timeline.lanes[core] ?? [], timeline.columns)].find(
      ({ to }) => column < to,
    );
    if (!found) return;
    const [label, meaning] = causes[outline.causes[found.cause] ?? "idle"];
    const task = timeline.tasks[found.task];
    return `Core ${core} at ${time(timeAt(x))}${task ? `, ${task.name}` : ""}. ${label}: ${meaning}`;
  };
  return {
    height: plot.h + 2,
    tips: [{ ...plot, text: tell, time: timeAt }],
    marks: part("timeline", [
      drawLanes(timeline, plot, pitch, canvas),
      rect({ ...plot, x: now, w: width - now }, palette.paper, { opacity: 0.62 }),
      !state.finished &&
        moving(
          Math.min(Math.max(now, 1), width - 1),
          0,
          line(0, -3, 0, plot.h + 3, palette.accent, { width: 2 }),
        ),
    ]),
  };
}

function drawAxis({ from_ns, to_ns, lanes }: Timeline, width: number, palette: Palette): Drawing {
  const left = lanes.length === 1 ? 0 : width < 500 ? 22 : 52;
  // Far into a run, ticks count from the window's start, since three digits could not tell them apart.
  const origin = from_ns > 5 * (to_ns - from_ns) ? from_ns : 0;
  const marks = ticks(from_ns - origin, to_ns - origin, width / 110).map((value) => {
    const x = left + ((width - left) * (value + origin - from_ns)) / (to_ns - from_ns);
    const words =
      origin && value ? `+${time(value)}` : origin ? time(origin) : value ? time(value) : "0";
    return [
      line(x, 0, x, 4, palette.faint),
      text(x, 13, words, palette.muted, {
        anchor: x < left + 24 ? "start" : x > width - 28 ? "end" : "middle",
      }),
    ];
  });
  return { height: 22, marks };
}

type Swatch = [fill: string, label: string];

export const timeline: View = (canvas) => {
  const { palette, width, variants, selected } = canvas;
  const seen = (kind: string) =>
    variants.some(({ final }) =>
      Object.entries(final.ledger_ns).some(([cause, ns]) => ns > 0 && kinds[cause] === kind),
    );
  const owners = variants.flatMap(({ final }) => [
    ...final.tasks,
    ...final.groups.filter(
      ({ name, count }) => count > 1 && !final.tasks.some((task) => task.name === `${name}1`),
    ),
  ]);
  const tasks = new Map(
    owners.map((task) => {
      const group = stemOf(task.name);
      const alike = owners.every(
        (other) => stemOf(other.name) !== group || other.colour === task.colour,
      );
      return [
        alike ? group : task.name,
        paint(task.ledger_ns.useful ? "work" : "call", task, palette)[0],
      ];
    }),
  );
  const plain: Owner = { colour: 0, background: 0 };
  const swatch = (kind: Kind, label: string): Swatch[] =>
    kind === "kernel" || seen(kind) ? [[paint(kind, plain, palette)[0], label]] : [];
  const key = legend(
    [
      ...(tasks.size <= 8
        ? [...tasks].map(([name, fill]): Swatch => [fill, name])
        : swatch("work", "tasks, a colour each")),
      ...swatch("refill", "refill"),
      ...swatch("kernel", "kernel"),
      ...swatch("wakeup", "wake-up"),
      ...swatch("steal", "stolen"),
    ],
    width,
    palette,
  );
  const lanes = eachVariant(canvas, Infinity, (variant, each) =>
    drawVariant(variant, each, canvas),
  );
  return arrange(
    [
      { height: 1, marks: [] },
      lanes,
      ...(selected.timeline ? [drawAxis(selected.timeline, width, palette)] : []),
      key,
    ],
    1,
    0,
    2,
  );
};
