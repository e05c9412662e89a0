// One figure's link to the core: runs its scene, and fetches the frame for whatever step is wanted.

import type { ChartSpec, Frame, Outline, Timeline } from "../../build/generated/frame.ts";
import type { FinishedCurve, FinishedScene, Progress } from "../../build/generated/job.ts";
import { type Handle, open, wasCancelled } from "../../wasm/client.ts";
import { isTimed } from "../views/axis.ts";
import type { Shot } from "../views/view.ts";
import { canNameKnob } from "./attributes.ts";
import { withFewerSettings } from "./source.ts";

/** What to run: a built-in scene or a scenario's text, and its settings. */
export interface Source {
  scene?: string | undefined;
  scenario?: string | Blob | undefined;
  /** `seed` and `machine`. */
  knobs: Record<string, string | object>;
  /** Those that name one of the scene's knobs set it. */
  attributes: Record<string, string>;
  /** Views in place of the scene's own. */
  views?: string[] | undefined;
}

/** Runs the scene once for each stop of a knob. `which` is `{chart: 0}` or `{plan}` (curve.h). */
export async function sweep(
  { scenario, ...source }: Source,
  which: object,
  signal: AbortSignal,
  onProgress?: (progress: number) => void,
) {
  const curve = await open("curve_open", { ...source, ...which }, scenario);
  try {
    const options = { signal, onProgress: (reply: Progress) => onProgress?.(reply.progress) };
    return (await curve.run<FinishedCurve>("curve_run", {}, options)).chart;
  } finally {
    curve.close();
  }
}

const COLUMNS = 900;
const NARROWEST_WINDOW_NS = 20;
/** A step is near a click if it is within this share of the timeline's width. */
const NEAR_SHARE = 1 / 16;

const longestRun = ({ histories }: Outline) =>
  Math.max(1, ...histories.map((history) => history.elapsed_ns));

/** A scene that has been run, and can be looked at anywhere. */
export class Recording {
  private timelines: { key: string; value: Promise<Timeline[]> } | undefined;

  private constructor(
    private readonly handle: Handle,
    readonly outline: Outline,
  ) {}

  static async make(
    { scenario, ...source }: Source,
    signal?: AbortSignal,
    onProgress?: (progress: number) => void,
  ) {
    const handle = await open("scene_open", source, scenario);
    try {
      const options = { signal, onProgress: (reply: Progress) => onProgress?.(reply.progress) };
      const { outline } = await handle.run<FinishedScene>("scene_run", {}, options);
      const clash = outline.knobs.find(({ name }) => !canNameKnob(name));
      if (clash)
        throw new Error(`knobs: "${clash.name}" means something else in a web page. Rename it.`);
      return new Recording(handle, outline);
    } catch (error) {
      handle.close();
      throw error;
    }
  }

  /** Each level of `zoom` halves the timeline's window, which moves a whole window at a time. */
  async shot(grain: string, step: number, zoom = 0): Promise<Shot> {
    const { outline } = this;
    const frame = await this.handle.call<Frame>("scene_frame", { grain, step });
    const state = frame.variants[outline.selected];
    const view = state?.views.find(isTimed);
    if (!state || !view) return { shows: "run", outline, frame };
    const whole = longestRun(outline);
    const span = Math.min(whole, Math.max(1, (view.window_ns || whole) / 2 ** zoom));
    const from_ns = Math.min(Math.floor(state.cursor_ns / (0.8 * span)) * 0.8 * span, whole - span);
    const key = `${from_ns} ${span}`;
    if (this.timelines?.key !== key)
      this.timelines = {
        key,
        value: this.handle.call("scene_timelines", {
          from_ns,
          to_ns: from_ns + span,
          columns: COLUMNS,
        }),
      };
    return { shows: "run", outline, frame, timelines: await this.timelines.value };
  }

  /** The step nearest to a time, in another grain if this one has none within the tolerance. */
  nearest(grain: string, time_ns: number, tolerance_ns: number) {
    const request = { grain, time_ns, tolerance_ns };
    return this.handle.call<Pick<Frame, "grain" | "step">>("scene_nearest", request);
  }

  /** The next switch's step, or with `where`, the step in the grain `{to}`. */
  locate(grain: string, step: number, where: object = {}) {
    return this.handle.call<number>("scene_locate", { grain, step, ...where });
  }

  /** `onProgress` may throw, to stop. */
  async captions(
    grain: string,
    first: number,
    last: number,
    onProgress?: (progress: number) => void,
  ) {
    const captions: string[] = [];
    for (let step = first; step <= last; step = first + captions.length) {
      onProgress?.(captions.length / (last - first + 1));
      const more = await this.handle.call<string[]>("scene_captions", {
        grain,
        step,
        count: last - step + 1,
      });
      if (!more.length) break;
      captions.push(...more);
    }
    return captions;
  }

  /** The selected variant's timeline, as a file that Perfetto opens. */
  trace() {
    return this.handle.call<string>("scene_trace");
  }

  close() {
    this.handle.close();
  }
}

/** Runs the first of these that can be run. */
async function firstToRun(sources: Source[], signal: AbortSignal) {
  for (const source of sources) {
    const recording = await Recording.make(source, signal).catch(() => undefined);
    if (recording) return recording;
  }
  return undefined;
}

export class Player {
  recording: Recording | undefined;
  shot: Shot | undefined;
  /** While one has `progress`, its `spec` is still that of the run before. */
  charts: { spec?: ChartSpec; progress?: number }[] = [];
  /** Kept once no chart of this run has `progress`. */
  chartsDone: Promise<unknown> = Promise.resolve();
  error = "";
  /** Set while a run is taking longer than one slice. */
  progress: number | undefined;
  /** Where the reader wants to be. `shot` follows. */
  readonly wanted = { grain: "", step: 0, zoom: 0 };
  range: [first: number, last: number] = [0, Infinity];
  /** A refused setting normally leaves no picture, and so no knob to correct it with. If this is set,
   * the scene is run without that setting, and shown with the error. */
  forgiving = false;

  private loading = new AbortController();
  private readonly pending = new Set<Promise<unknown>>();
  private following = false;

  constructor(private readonly changed: () => void) {}

  get grain() {
    const grains = (this.recording ?? this.shot)?.outline.grains;
    return grains?.find(({ name }) => name === this.wanted.grain) ?? grains?.[0];
  }

  get last() {
    return Math.min(this.range[1], this.grain?.steps ?? Infinity);
  }

  get first() {
    return Math.min(this.range[0], this.last);
  }

  get step() {
    return Math.min(Math.max(this.wanted.step, this.first), this.last);
  }

  /** False once `shot` shows what is wanted, or `error` says why not. */
  get busy() {
    return this.pending.size > 0;
  }

  get settled() {
    return Promise.all(this.pending);
  }

  /** The old picture stays until the new one is ready. A reader at the end stays at the end. */
  load(source: Source | Promise<Source>, withCharts: boolean) {
    this.loading.abort();
    this.loading = new AbortController();
    const { signal } = this.loading;
    const report = (progress: number) => {
      this.progress = progress;
      this.changed();
    };
    this.track(async () => {
      let refusal = "";
      const recording = await Recording.make(await source, signal, report).catch(async (error) => {
        if (!this.forgiving || this.shot || wasCancelled(error)) throw error;
        const nearest = await firstToRun(withFewerSettings(await source), signal);
        if (!nearest) throw error;
        refusal = error.message;
        return nearest;
      });
      if (signal.aborted) return recording.close();
      if (this.wanted.step > this.first && this.wanted.step === this.last)
        if (this.shot?.frame.step === this.last) this.wanted.step = Infinity;
      this.recording?.close();
      this.recording = recording;
      this.error = refusal;
      this.progress = undefined;
      const length = withCharts && !refusal ? recording.outline.charts : 0;
      this.charts = Array.from({ length }, (_, index) => ({ ...this.charts[index], progress: 0 }));
      this.go({});
      this.chartsDone = Promise.all(
        this.charts.map((_, index) =>
          this.sweepChart(source, index, signal).catch((error) => this.fail(error, signal)),
        ),
      );
    });
  }

  go(wanted: Partial<Player["wanted"]>) {
    Object.assign(this.wanted, wanted);
    if (!this.following) this.track(() => this.follow());
  }

  /** To the next switch, or as Recording.locate's `where` says. */
  goTo(where: { to?: string } = {}) {
    const { recording, grain } = this;
    if (!recording || !grain) return;
    this.track(async () => {
      const step = await recording.locate(grain.name, this.step, where);
      if (recording === this.recording) this.go({ step, grain: where.to ?? grain.name });
    });
  }

  /** To where the timeline was clicked. A range counts steps of one size, so it keeps the grain. */
  goToTime(time_ns: number) {
    const { recording, grain, range } = this;
    const [timeline] = this.shot?.timelines ?? [];
    if (!recording || !grain || !timeline) return;
    const hasRange = range[0] > 0 || range[1] < Infinity;
    const near_ns = NEAR_SHARE * (timeline.to_ns - timeline.from_ns);
    const tolerance_ns = hasRange ? longestRun(recording.outline) : near_ns;
    this.track(async () => {
      const place = await recording.nearest(grain.name, time_ns, tolerance_ns);
      if (recording === this.recording) this.go(place);
    });
  }

  canZoom(by: 1 | -1) {
    const [timeline] = this.shot?.timelines ?? [];
    if (!this.shot || !timeline) return false;
    const span = timeline.to_ns - timeline.from_ns;
    return by > 0 ? span > NARROWEST_WINDOW_NS : span < 0.999 * longestRun(this.shot.outline);
  }

  zoom(by: 1 | -1) {
    if (this.canZoom(by)) this.go({ zoom: this.wanted.zoom + by });
  }

  /** Frees the run. The picture and the place are kept. */
  release() {
    this.loading.abort();
    this.recording?.close();
    this.recording = this.progress = undefined;
  }

  private async sweepChart(source: Source | Promise<Source>, index: number, signal: AbortSignal) {
    const chart = this.charts[index] ?? {};
    const show = (changes: object) => {
      Object.assign(chart, changes);
      this.changed();
    };
    let spec: ChartSpec | undefined;
    try {
      spec = await sweep(await source, { chart: index }, signal, (progress) => show({ progress }));
    } finally {
      if (!signal.aborted) show({ spec, progress: undefined });
    }
  }

  /** Fetches one frame at a time, and skips those that the reader has passed meanwhile. */
  private async follow() {
    this.following = true;
    try {
      for (let shown: unknown[] = []; ; ) {
        const { recording, grain, step } = this;
        const place = [recording, grain, step, this.wanted.zoom];
        if (!recording || !grain || place.every((part, index) => part === shown[index])) return;
        shown = place;
        const shot = await recording.shot(grain.name, step, this.wanted.zoom).catch((error) => {
          if (recording === this.recording) throw error;
        });
        if (!shot || recording !== this.recording) continue;
        this.shot = shot;
        this.changed();
      }
    } finally {
      this.following = false;
    }
  }

  private track(work: () => Promise<void>) {
    const { signal } = this.loading;
    const promise: Promise<unknown> = work()
      .catch((error) => this.fail(error, signal))
      .finally(() => this.pending.delete(promise));
    this.pending.add(promise);
  }

  private fail(error: unknown, signal: AbortSignal) {
    if (wasCancelled(error) || signal.aborted) return;
    this.error = (error as Error).message;
    this.progress = undefined;
    this.changed();
  }
}
