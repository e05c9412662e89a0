// What a view is: a pure function from one step of every variant to plain SVG.
import type { SVGTemplateResult } from "lit";
import type {
  Frame,
  History,
  Outline,
  State,
  Timeline,
  ViewState,
} from "../../build/generated/frame.ts";
import type { Palette } from "../shared/palette.ts";

export interface Box {
  x: number;
  y: number;
  w: number;
  h: number;
}

/** Says what is at a place, in the view's own coordinates. */
export interface Tip extends Box {
  text: string | ((x: number, y: number) => string | undefined);
  /** The simulated time at x, if a click here should go there. */
  time?: (x: number) => number;
}

/** How much of the run a picture may give away: all of it, what has happened up to this step, or
 * only what the question gives, with empty places for the rest. */
export type Shows = "run" | "past" | "blank";

/** Everything that one picture is drawn from. */
export interface Shot {
  shows: Shows;
  outline: Outline;
  frame: Frame;
  timelines?: Timeline[] | undefined;
}

/** A view that is drawn only when the core has sent its detail. */
export type WithDetail<Asked extends { now?: unknown }> = Asked & Required<Pick<Asked, "now">>;

export interface Variant<Asked = ViewState> {
  state: State;
  final: State;
  history: History;
  timeline: Timeline | undefined;
  view: Asked;
}

export interface Canvas<Asked = ViewState> {
  width: number;
  palette: Palette;
  shows: Shows;
  outline: Outline;
  variants: Variant<Asked>[];
  selected: Variant<Asked>;
}

/** The height must be the same at every step. */
export interface Drawing {
  height: number;
  marks: Marks;
  tips?: Tip[];
}

export type Marks = SVGTemplateResult | Marks[] | object | false | undefined | "" | 0;
export type View<Asked = ViewState> = (canvas: Canvas<Asked>) => Drawing;
