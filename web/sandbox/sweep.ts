// <switchlab-sweep>: runs a figure's scene at each stop of one knob, and charts one result.
import { css, html, LitElement, nothing } from "lit";
import type { ChartSpec, Outline, Unit } from "../../build/generated/frame.ts";
import { wasCancelled } from "../../wasm/client.ts";
import type { FigureElement } from "../figure/figure.ts";
import { sweep } from "../figure/player.ts";
import { define } from "../shared/define.ts";
import { baseStyles, ThemeController } from "../theme.ts";

const measures: Record<string, [value: string, unit: Unit]> = {
  "Elapsed time": ["elapsed_ns", "ns"],
  "Useful share of the cores": ["ledger_ns.useful / elapsed_ns / cores", "fraction"],
  "Kernel time": ["system_ns", "ns"],
  Refill: ["refill_ns", "ns"],
  Switches: ["totals.switches", "count"],
  "TLB misses": ["totals.tlb_misses", "count"],
  "Mean wait for a core": ["totals.mean_wait_ns", "ns"],
  "Median sample": ["samples.median_ns", "ns"],
  "99th percentile sample": ["samples.p99_ns", "ns"],
};

class SweepElement extends LitElement {
  static properties = {
    figures: {},
    outlines: {},
    knob: { state: true },
    measure: { state: true },
    chart: { state: true },
    status: { state: true },
  };
  /** Each figure is a line. Their outlines change whenever they are run again. */
  declare figures: FigureElement[];
  declare outlines: (Outline | undefined)[];
  declare private knob: string;
  declare private measure: string;
  declare private chart: ChartSpec | undefined;
  declare private status: string | number | undefined;

  readonly theme = new ThemeController(this);
  private running: AbortController | undefined;
  private swept: unknown[] = [];

  static styles = [
    baseStyles,
    css`switchlab-chart { margin-top: 10px; } label { font-size: var(--small); }`,
  ];

  constructor() {
    super();
    this.knob = "";
    this.measure = "Elapsed time";
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.running?.abort();
  }

  private get knobs() {
    return this.outlines[0]?.knobs.filter(({ stops }) => stops.length) ?? [];
  }

  override willUpdate() {
    if (!this.knobs.some(({ name }) => name === this.knob)) this.knob = "";
    const inputs = [this.knob, this.measure, ...this.outlines];
    if (
      inputs.length === this.swept.length &&
      inputs.every((input, index) => input === this.swept[index])
    )
      return;
    this.swept = inputs;
    this.running?.abort();
    this.status = undefined;
    if (this.knob) this.run();
    else this.chart = undefined;
  }

  private async run() {
    this.running = new AbortController();
    const { signal } = this.running;
    const [value, unit] = measures[this.measure] ?? [];
    const line = async (figure: FigureElement, index: number) => {
      const label = this.figures.length > 1 ? ["First", "Second"][index] : this.measure;
      const plan = {
        title: `${this.measure} against ${this.knob}`,
        knob: this.knob,
        y: { label: this.measure, unit },
        series: [{ label, value: `{${value}}` }],
      };
      return sweep(await figure.source(), { plan }, signal, (progress) =>
        Object.assign(this, { status: progress }),
      );
    };
    try {
      const charts = await Promise.all(this.figures.map(line));
      if (signal.aborted || !charts[0]) return;
      this.chart = { ...charts[0], series: charts.flatMap((chart) => chart.series) };
      this.status = undefined;
    } catch (error) {
      if (wasCancelled(error) || signal.aborted) return;
      this.running.abort();
      this.chart = undefined;
      this.status = (error as Error).message;
    }
  }

  override render() {
    const choose = (property: string) => (event: Event) =>
      Object.assign(this, { [property]: (event.target as HTMLSelectElement).value });
    return html`<div class="row">
        <label>Sweep <select name="knob" @change=${choose("knob")}><option value="">no knob</option>
          ${this.knobs.map(({ name, label }) => html`<option value=${name} .selected=${name === this.knob}>${label}</option>`)}</select></label>
        <label>and chart <select name="measure" @change=${choose("measure")}>${Object.keys(measures).map((label) => html`<option>${label}</option>`)}</select></label>
        ${typeof this.status === "number" ? html`<progress aria-label="Sweeping" value=${this.status}></progress>` : nothing}
      </div>
      ${typeof this.status === "string" ? html`<p class="error" role="alert">${this.status}</p>` : nothing}
      ${this.chart ? html`<switchlab-chart .spec=${this.chart}></switchlab-chart>` : nothing}`;
  }
}

define("switchlab-sweep", SweepElement);
