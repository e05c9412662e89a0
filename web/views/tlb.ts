// A TLB, the access that it is answering, the page walk on a miss, and each turn's misses so far.
import type { Batch, State, TlbEntry, TlbView } from "../../build/generated/frame.ts";
import { type Palette, sizes, taskColor } from "../shared/palette.ts";
import { shortName } from "./names.ts";
import {
  appearing,
  arrange,
  arrow,
  badge,
  boxPath,
  count,
  draining,
  eachVariant,
  line,
  part,
  path,
  pill,
  rect,
  text,
  textWidth,
  time,
} from "./shapes.ts";
import type { Box, Drawing, Marks, Tip, Variant, View, WithDetail } from "./view.ts";

type ShownTlb = WithDetail<TlbView>;

const TAG_WIDTH = 17;
const LABEL_WIDTH = 78;

const hex = (frame = 0) => (frame % 256).toString(16).padStart(2, "0");
const counted = (value: number, noun: string, plural = `${noun}s`) =>
  `${count(value)} ${value === 1 ? noun : plural}`;

function drawHeader({ state, view }: Variant<ShownTlb>, width: number, palette: Palette): Drawing {
  const { event, totals } = state;
  const task = state.tasks[view.now.task];
  const accessed = event.name === "access";
  const verdict = (words: string, color: string) =>
    appearing(
      `${totals.accesses} ${totals.switches}`,
      pill(width - 1, 46, words, palette.paper, color),
    );
  const wrong = totals.wrong_translations ? `${count(totals.wrong_translations)} wrong, ` : "";
  return {
    height: 58,
    marks: [
      text(0, 10, state.label || "TLB", palette.ink, {
        size: sizes.body,
        bold: true,
        fit: width / 2,
      }),
      text(
        width,
        10,
        wrong + counted(totals.tlb_misses, "miss", "misses"),
        wrong ? palette.bad : palette.ink,
        { size: sizes.small, anchor: "end", bold: true },
      ),
      line(0, 26, width, 26, palette.ink),
      part("access", [
        task && badge(11, 46, task, state.tasks, palette, 22),
        text(
          30,
          46,
          accessed
            ? `reads page ${event.page}`
            : event.name === "switch_space"
              ? "is switched in"
              : "is running",
          palette.ink,
          { size: sizes.small },
        ),
        accessed &&
          (event.wrong
            ? verdict(`hit: ${event.owner}'s frame!`, palette.bad)
            : event.walked
              ? verdict("miss", palette.bad)
              : verdict("hit", palette.good)),
        event.name === "switch_space" &&
          (event.count
            ? verdict(`${count(event.count)} flushed`, palette.bad)
            : verdict("all kept", palette.good)),
      ]),
    ],
  };
}

function tagOf({ tag }: TlbEntry, { kernel }: State) {
  if (tag === -1) return "G";
  return kernel.tagging === "none" ? "" : String(tag);
}

function ownerOf(entry: TlbEntry, { tasks }: State, palette: Palette) {
  const task = tasks[entry.task ?? -1];
  if (task) return { name: shortName(task, tasks), ...taskColor(palette, task.colour) };
  const { muted, rule, ink, paper } = palette;
  return { name: "k", fill: muted, tint: rule, text: ink, onFill: paper };
}

/** An entry of a large TLB shows only whose it is. */
function drawTile(entry: TlbEntry, box: Box, state: State, palette: Palette): Marks {
  const { name, fill, onFill } = ownerOf(entry, state, palette);
  const style = { anchor: "middle", bold: true } as const;
  const fits = box.h >= 14 && textWidth(name, style) < box.w;
  return [
    rect(box, fill, { radius: 2 }),
    fits && text(box.x + box.w / 2, box.y + box.h / 2, name, onFill, style),
  ];
}

function drawEntry(
  entry: TlbEntry,
  box: Box,
  state: State,
  strong: boolean,
  palette: Palette,
): Marks {
  const owner = ownerOf(entry, state, palette);
  const middle = box.y + box.h / 2;
  const tag = tagOf(entry, state);
  const indent = tag ? TAG_WIDTH : 0;
  return [
    rect(box, strong ? owner.fill : owner.tint, { radius: 4, stroke: owner.fill }),
    tag && [
      rect({ ...box, w: indent }, owner.fill, { radius: 4 }),
      text(box.x + indent / 2, middle, tag, owner.onFill, { anchor: "middle", bold: true }),
    ],
    text(
      box.x + (box.w + indent) / 2,
      middle,
      `${owner.name} ${entry.page}→${hex(entry.frame)}`,
      strong ? owner.onFill : owner.text,
      { anchor: "middle", mono: true },
    ),
  ];
}

function explain(entry: TlbEntry, old: TlbEntry | undefined, state: State) {
  if (entry.tag === undefined)
    return old?.tag === undefined ? "An empty entry." : "Just emptied by the flush.";
  const owner = state.tasks[entry.task ?? -1]?.name ?? "the kernel";
  const why =
    entry.tag === -1
      ? "It is global, so it survives a change of address space."
      : state.kernel.tagging === "none"
        ? "It has no tag, so it matches whoever is running."
        : `It matches only while tag ${entry.tag} is loaded.`;
  return `Page ${entry.page} of ${owner} is in frame ${hex(entry.frame)}, as a page walk found. ${why}`;
}

function drawEntries({ state, view }: Variant<ShownTlb>, width: number, palette: Palette): Drawing {
  const { entries } = view.now;
  const roomy = entries.length <= 32;
  const [pad, top, gap] = [6, 26, roomy ? 4 : 2];
  // A small TLB shows every frame number at any width, so that an export shows what a screen does.
  const longestOwner = Math.max(...state.tasks.map((task) => shortName(task, state.tasks).length));
  const entryWidth = TAG_WIDTH + textWidth(`${"A".repeat(longestOwner)} 255→ff`, { mono: true });
  const abreast = Math.floor((width - 2 * pad + gap) / (entryWidth + gap));
  const columns = roomy
    ? Math.max(1, Math.min(entries.length, abreast, 4))
    : Math.ceil(Math.sqrt((entries.length * width) / 170));
  const w = (width - 2 * pad + gap) / columns - gap;
  const h = roomy ? 24 : w;
  const tips: Tip[] = [];
  const cells = entries.map((entry, index) => {
    const box = {
      x: pad + (index % columns) * (w + gap),
      y: top + Math.floor(index / columns) * (h + gap),
      w,
      h,
    };
    const old = view.before?.entries[index];
    const used = state.event.name === "access" && entry.slot === state.event.slot;
    const flushed = entry.tag === undefined && old?.tag !== undefined;
    const identity = `${entry.task} ${entry.page} ${entry.tag}`;
    const draw = (held: TlbEntry, strong: boolean) =>
      roomy ? drawEntry(held, box, state, strong, palette) : drawTile(held, box, state, palette);
    tips.push({ ...box, text: explain(entry, old, state) });
    return [
      rect(box, palette.paper, {
        radius: roomy ? 4 : 2,
        stroke: flushed ? palette.bad : palette.rule,
        dashed: flushed,
      }),
      flushed && draining(state.totals.tlb_flushes, draw(old, false)),
      entry.tag !== undefined && appearing(identity, draw(entry, used)),
      used &&
        rect({ x: box.x - 1, y: box.y - 1, w: w + 2, h: h + 2 }, "none", {
          radius: 5,
          stroke: palette.ink,
          width: 2,
        }),
    ];
  });
  const key = `${state.kernel.tagging === "none" ? "" : "tag, "}owner, page → frame`;
  const height = top + pad + Math.ceil(entries.length / columns) * (h + gap) - gap;
  return {
    height,
    tips,
    marks: part("entries", [
      rect({ x: 0, y: 0, w: width, h: height }, palette.panel, { radius: 8 }),
      text(pad + 2, 14, "TLB", palette.ink, { bold: true }),
      roomy && text(width - pad - 2, 14, key, palette.muted, { anchor: "end" }),
      cells,
    ]),
  };
}

function drawWalk({ state, view }: Variant<ShownTlb>, width: number, palette: Palette): Drawing {
  const { event } = state;
  const walks = event.name === "access" && event.walked === 1;
  const color = taskColor(palette, state.tasks[view.now.task]?.colour ?? 0);
  const pitch = Math.min(52, (width - LABEL_WIDTH - 60) / 4);
  const ink = walks ? color.fill : palette.rule;
  // Four levels of table, each indexed by nine bits of the page number.
  const tables = [27, 18, 9, 0].map((shift, level) => {
    const x = LABEL_WIDTH + level * pitch;
    return [
      rect({ x, y: 1, w: 20, h: 24 }, walks ? color.tint : "none", { stroke: ink, radius: 2 }),
      walks && rect({ x, y: 1 + 6 * (Math.floor(event.page / 2 ** shift) % 4), w: 20, h: 6 }, ink),
      level < 3 && arrow(x + 22, 13, x + pitch - 2, 13, ink, 1.2),
    ];
  });
  return {
    height: 26,
    tips: [
      {
        x: 0,
        y: 0,
        w: width,
        h: 26,
        text: "On a miss, the hardware reads each level of the running task's page table in turn.",
      },
    ],
    marks: part("walk", [
      text(0, 13, "Page walk", walks ? palette.ink : palette.muted, { bold: walks }),
      walks ? appearing(state.totals.accesses, tables) : tables,
      text(
        width,
        13,
        walks ? `+${time(event.tlb_ns)}` : "none",
        walks ? palette.bad : palette.muted,
        { anchor: "end", bold: walks },
      ),
    ]),
  };
}

function drawTags({ state, view }: Variant<ShownTlb>, width: number, palette: Palette): Drawing {
  const { holders, task: running, generation } = view.now;
  const pitch = Math.min(48, (width - LABEL_WIDTH) / holders.length);
  const pcid = state.kernel.tagging === "pcid";
  const tips: Tip[] = [];
  const slots = holders.map((holder, index) => {
    const task = state.tasks[holder];
    const color = taskColor(palette, task?.colour ?? 0);
    const box = { x: LABEL_WIDTH + index * pitch, y: 1, w: pitch - (pitch > 24 ? 5 : 2), h: 22 };
    const on = task !== undefined && holder === running;
    const words = [pitch > 36 ? index + 1 : "", shortName(task, state.tasks)].join(" ").trim();
    tips.push({
      ...box,
      text: `Tag ${index + 1} is ${task ? `${task.name}'s` : "free"}${pcid ? "" : ` in generation ${generation}`}.`,
    });
    return [
      rect(box, on ? color.fill : task ? color.tint : "none", {
        radius: 4,
        stroke: task ? color.fill : palette.rule,
      }),
      text(box.x + box.w / 2, 12, words, on ? color.onFill : task ? color.text : palette.muted, {
        anchor: "middle",
        bold: true,
      }),
    ];
  });
  const label = holders.length ? (pcid ? "PCID slots" : "ASIDs") : "Tags";
  return {
    height: 24,
    tips,
    marks: part("tags", [
      text(0, 12, label, palette.muted),
      slots,
      !holders.length && text(LABEL_WIDTH, 12, "none: any entry matches anyone", palette.muted),
    ]),
  };
}

/** A column for each turn: solid for its misses, pale for its hits. */
function drawTurns(
  { state, view, history }: Variant<ShownTlb>,
  width: number,
  palette: Palette,
): Drawing {
  const { batches } = history;
  const [top, tall] = [20, 36];
  const pitch = width / Math.max(batches.length, 1);
  const most = Math.max(1, ...batches.map((batch) => batch.accesses));
  const shapes = new Map<string, string>();
  const add = (fill: string, box: Box) => shapes.set(fill, (shapes.get(fill) ?? "") + boxPath(box));
  const sofar = (batch: Batch) => {
    if (batch.first <= state.totals.batches) return batch;
    return batch.first === state.totals.batches + 1 ? view.now : { accesses: 0, walks: 0 };
  };
  const letters = batches.map((batch, index) => {
    const task = state.tasks[batch.task];
    const color = taskColor(palette, task?.colour ?? Math.max(batch.task, 0));
    const { accesses, walks } = sofar(batch);
    const column = (value: number) => ({
      x: index * pitch,
      y: top + tall * (1 - value / most),
      w: pitch * (pitch > 4 ? 0.84 : 1),
      h: (tall * value) / most,
    });
    if (accesses < batch.accesses) add(palette.panel, column(batch.accesses));
    add(color.tint, column(accesses));
    add(color.fill, column(walks));
    const name = shortName(task, state.tasks);
    return (
      pitch >= textWidth(name) + 4 &&
      text((index + 0.42) * pitch, top + tall + 10, name, accesses ? color.text : palette.muted, {
        anchor: "middle",
      })
    );
  });
  const order = (fill: string) =>
    fill === palette.panel ? 0 : palette.tasks.some(({ tint }) => tint === fill) ? 1 : 2;
  const tell = (x: number) => {
    const index = Math.floor(x / pitch);
    const batch = batches[index];
    if (!batch) return;
    const { accesses, walks } = sofar(batch);
    const turns =
      batch.last > batch.first ? `Turns ${batch.first} to ${batch.last}` : `Turn ${batch.first}`;
    return `${turns}, ${state.tasks[batch.task]?.name ?? "other tasks"}: ${accesses ? `${count(walks)} of ${count(accesses)} accesses missed` : "still to come"}.`;
  };
  return {
    height: top + tall + 18,
    tips: [{ x: 0, y: top, w: width, h: tall, text: tell }],
    marks: part("turns", [
      text(0, 8, "Each turn: solid for misses, pale for hits", palette.muted),
      [...shapes].sort(([a], [b]) => order(a) - order(b)).map(([fill, d]) => path(d, fill)),
      letters,
    ]),
  };
}

export const tlb: View<ShownTlb> = (canvas) =>
  eachVariant(
    canvas,
    290,
    (variant, width) =>
      arrange(
        [drawHeader, drawEntries, drawWalk, drawTags, drawTurns].map((draw) =>
          draw(variant, width, canvas.palette),
        ),
        1,
        0,
        8,
      ),
    true,
  );
