// A ruled table of short figures, whose empty cells leave room to write in.
import type { Palette } from "../shared/palette.ts";
import { rect, text, textWidth } from "./shapes.ts";
import type { Box, Drawing, Marks } from "./view.ts";

export const ROW_HEIGHT = 24;

export interface Cell {
  words: string;
  ground?: string | undefined;
  ink?: string | undefined;
  bold?: boolean;
}

export interface Row {
  cells: Cell[];
  /** It is the one that this step is about. */
  marked?: boolean;
}

/** How wide a cell must be for the longest of these. */
export const roomFor = (words: string[]) =>
  10 + Math.max(...words.map((each) => textWidth(each, { mono: true })));

export function drawCell(
  { words, ground, ink, bold = false }: Cell,
  box: Box,
  palette: Palette,
): Marks {
  const style = { anchor: "middle", mono: true, bold } as const;
  return [
    rect(box, ground ?? "none", { stroke: palette.rule }),
    words && text(box.x + box.w / 2, box.y + box.h / 2, words, ink ?? palette.ink, style),
  ];
}

export const drawMark = (box: Box, palette: Palette) =>
  rect(box, "none", { stroke: palette.ink, width: 2, radius: 2 });

export interface Column {
  heading: string;
  width: number;
}

/** The columns are stretched alike to fill the width. */
export function drawGrid(columns: Column[], rows: Row[], width: number, palette: Palette): Drawing {
  const spare =
    (width - 2 - columns.reduce((sum, column) => sum + column.width, 0)) / columns.length;
  let right = 1;
  const spans = columns.map((column) => {
    const x = right;
    right += column.width + spare;
    return { ...column, x, w: right - x };
  });
  const top = (row: number) => 20 + row * ROW_HEIGHT;
  const marked = rows.findIndex((row) => row.marked);
  return {
    height: top(rows.length) + 1,
    marks: [
      spans.map(({ heading, x, w }, column) => [
        text(x + w / 2, 9, heading, palette.muted, { anchor: "middle" }),
        rows.map(({ cells }, row) =>
          drawCell(cells[column] ?? { words: "" }, { x, y: top(row), w, h: ROW_HEIGHT }, palette),
        ),
      ]),
      marked >= 0 && drawMark({ x: 1, y: top(marked), w: width - 2, h: ROW_HEIGHT }, palette),
    ],
  };
}
