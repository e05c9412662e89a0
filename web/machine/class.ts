// <switchlab-class>: many results files as a sortable table, distributions and overlaid curves.
// Opening one machine's own view fires `switchlab-open` with its file.
import type { ChartSpec } from "../../build/generated/frame.ts";
import "../charts/chart.ts";
import { css, html, LitElement, nothing } from "lit";
import type { ClassReport, Submission } from "../../build/generated/class.ts";
import { type Handle, open } from "../../wasm/client.ts";
import { formatValue } from "../../wasm/format.ts";
import { define, emit } from "../shared/define.ts";
import { download } from "../shared/download.ts";
import type { NamedFile } from "../shared/files.ts";
import { unbroken } from "../shared/units.ts";
import { baseStyles, ThemeController } from "../theme.ts";
import { choices, partStyles } from "./parts.ts";

interface Column {
  title: string;
  value(submission: Submission): string | number | null | undefined;
  format?: (value: number) => string;
}

const MAX_OVERLAID = 6;
/** The table grows by this much a frame, up to the size past which the reader must ask. */
const ROWS_A_FRAME = 50;
const ROWS_UNASKED = 500;
/** Files read ahead, so that the core never waits for the disk or for the page. */
const BATCH = 16;

const collator = new Intl.Collator("en", { numeric: true });
const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function columnsOf({ figures }: ClassReport): Column[] {
  return [
    { title: "File", value: ({ path }) => path },
    { title: "Label", value: ({ label }) => label },
    {
      title: "Platform",
      value: ({ arch, platform }) => [arch, platform].filter(Boolean).join(", "),
    },
    ...figures.map(({ name, title, unit }) => ({
      title,
      value: (submission: Submission) => submission.figures?.[name],
      format: (value: number) => formatValue(value, unit === "ns" ? "ns" : "ratio"),
    })),
    {
      title: "Noise",
      value: ({ noise }) => noise,
      format: (value) => formatValue(value, "fraction"),
    },
    { title: "CPU", value: ({ cpu }) => cpu },
    { title: "Skipped", value: ({ skipped }) => skipped?.join(", ") },
  ];
}

/** Blanks go last in either direction. */
function compare(a: ReturnType<Column["value"]>, b: typeof a, direction: number): number {
  const [blankA, blankB] = [a ?? "", b ?? ""].map((value) => Number(value === "")) as [
    number,
    number,
  ];
  if (blankA || blankB) return blankA - blankB;
  return (
    direction * (typeof a === "number" ? a - Number(b) : collator.compare(String(a), String(b)))
  );
}

export class ClassElement extends LitElement {
  static properties = Object.fromEntries(
    ["report", "added", "problem", "sort", "figure", "overlaid", "rowLimit"].map((name) => [
      name,
      { state: true },
    ]),
  );
  declare private report: ClassReport | undefined;
  declare private added: number;
  declare private problem: string | undefined;
  declare private sort: { column: number; direction: number };
  declare private figure: string | undefined;
  /** Each chosen submission's curves, by its row in the report. */
  declare private overlaid: Map<number, ChartSpec[]>;
  declare private rowLimit: number;

  readonly theme = new ThemeController(this);
  private files: NamedFile[] = [];
  private handle: Promise<Handle> | undefined;
  private queue = Promise.resolve();

  static styles = [
    baseStyles,
    partStyles,
    css`
      h2.later { margin-top: 40px; }
      progress { width: 240px; }
      .scroll { max-height: 440px; margin: 12px 0; border-bottom: 1px solid var(--rule); }
      .problems { max-height: 132px; border: 0; }
      .problems p { margin-bottom: 4px; overflow-wrap: anywhere; }
      thead th { position: sticky; top: 0; padding: 0; background: var(--paper); box-shadow: 0 1px var(--ink); }
      thead button { width: 100%; min-width: 84px; padding: 5px 10px; border: 0; border-radius: 0; font-size: var(--tiny); font-weight: 600; line-height: 1.3; text-align: inherit; white-space: normal; outline-offset: -2px; }
      [aria-sort="ascending"] button::after { content: " ↑"; }
      [aria-sort="descending"] button::after { content: " ↓"; }
      td { max-width: 260px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
      td input { width: 16px; height: 16px; margin: 0; vertical-align: middle; }
      .curves { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 420px), 1fr)); gap: 16px 40px; }
      .curves h3 { font: 600 var(--small) var(--sans); }
    `,
  ];

  constructor() {
    super();
    this.added = 0;
    this.sort = { column: 0, direction: 1 };
    this.overlaid = new Map();
    this.rowLimit = ROWS_A_FRAME;
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    this.handle?.then((handle) => handle.close());
  }

  protected updated() {
    const { rowLimit } = this;
    if (rowLimit >= Math.min(ROWS_UNASKED, this.report?.submissions.length ?? 0)) return;
    requestAnimationFrame(() => {
      this.rowLimit = Math.max(this.rowLimit, rowLimit + ROWS_A_FRAME);
    });
  }

  /** Adds to the class. Files given while others are loading wait their turn. */
  add(files: NamedFile[]): Promise<void> {
    this.files = [...this.files, ...files];
    this.requestUpdate();
    this.queue = this.queue
      .then(() => this.load(files))
      .catch((error) => {
        this.problem = error.message;
      });
    return this.queue;
  }

  private async load(files: NamedFile[]) {
    this.handle ??= open("class_open");
    const handle = await this.handle;
    try {
      for (let start = 0; start < files.length; start += BATCH) {
        const batch = files.slice(start, start + BATCH);
        const reads = batch.map(({ read }) => read().catch((error: Error) => error));
        for (const [i, { path }] of batch.entries()) {
          const text = await reads[i];
          if (text instanceof Error)
            await handle.call("class_add", { path, problem: text.message });
          else await handle.call("class_add", { path }, text);
        }
        this.added += batch.length;
      }
    } finally {
      this.report = await handle.call<ClassReport>("class_report");
    }
  }

  private async overlay(row: number, { label, path }: Submission, on: boolean) {
    const without = () => new Map([...this.overlaid].filter(([other]) => other !== row));
    this.overlaid = on ? without().set(row, []) : without();
    if (!on) return;
    try {
      const results = await open("results_open", {}, await this.files[row]?.read());
      const curves = await results.call<ChartSpec[]>("results_curves", { label: label || path });
      results.close();
      if (this.overlaid.has(row)) this.overlaid = new Map(this.overlaid).set(row, curves);
    } catch (error) {
      this.problem = `${path}: ${(error as Error).message}`;
    }
  }

  private renderRow(submission: Submission, row: number, columns: Column[]) {
    const chosen = this.overlaid.has(row);
    const cells = columns.slice(1).map(({ value, format }) => {
      const cell = value(submission);
      return html`<td class=${format ? "number" : ""}>${typeof cell === "number" ? format?.(cell) : cell}</td>`;
    });
    return html`<tr>
      <td><input type="checkbox" aria-label="Overlay ${submission.path}" .checked=${chosen}
        ?disabled=${!chosen && this.overlaid.size >= MAX_OVERLAID}
        @change=${() => this.overlay(row, submission, !chosen)}></td>
      <td title=${submission.path}><button class="link" @click=${() => emit(this, "switchlab-open", this.files[row])}>${submission.path}</button></td>
      ${cells}
    </tr>`;
  }

  private renderTable(report: ClassReport) {
    const columns = columnsOf(report);
    const { column, direction } = this.sort;
    const { value } = columns[column] as Column;
    const rows = [...report.submissions.entries()]
      .filter(([, { status }]) => status === "ok")
      .sort(([, a], [, b]) => compare(value(a), value(b), direction));
    const headings = columns.map(({ title, format }, index) => {
      const sortBy = () => {
        this.sort = { column: index, direction: index === column ? -direction : 1 };
      };
      const order = index !== column ? "none" : direction > 0 ? "ascending" : "descending";
      return html`<th class=${format ? "number" : ""} aria-sort=${order}><button @click=${sortBy}>${unbroken(title)}</button></th>`;
    });
    const showAll = () => {
      this.rowLimit = Infinity;
    };
    return html`<div class="scroll" tabindex="0" role="group" aria-label="Machines">
        <table>
          <thead><tr><th><span class="visually-hidden">Overlay</span></th>${headings}</tr></thead>
          <tbody>${rows.slice(0, this.rowLimit).map(([row, submission]) => this.renderRow(submission, row, columns))}</tbody>
        </table>
      </div>
      <p class="muted small">
        Tick up to ${MAX_OVERLAID} machines to lay their curves over each other, or open a file for its own story.
        ${rows.length > this.rowLimit ? html`<button class="link" @click=${showAll}>Show all ${rows.length} rows</button>` : nothing}
      </p>`;
  }

  private renderCurves() {
    const machines = [...this.overlaid.values()].filter((curves) => curves.length);
    const charts = machines[0]?.map((first, chart) => {
      const series = machines.flatMap(
        (curves, color) => curves[chart]?.series.map((one) => ({ ...one, color })) ?? [],
      );
      if (series.length === 0) return nothing;
      const spec = { ...first, series, legend: series };
      return html`<div><h3>${first.title}</h3><switchlab-chart .spec=${spec}></switchlab-chart></div>`;
    });
    return charts && html`<h2 class="later">Side by side</h2><div class="curves">${charts}</div>`;
  }

  private renderDistribution({ distributions }: ClassReport) {
    const shown = distributions.find(({ name }) => name === this.figure) ?? distributions[0];
    if (!shown) return nothing;
    const choose = (name: string) => {
      this.figure = name;
    };
    return html`<h2 class="later">How do the machines differ?</h2>
      ${choices(
        "Figure",
        distributions.map(({ name }) => name),
        shown.name,
        choose,
      )}
      <div class="spread">
        <switchlab-chart .spec=${shown.spec}></switchlab-chart>
        <p class="sentence">${unbroken(shown.sentence)}</p>
      </div>`;
  }

  render() {
    const { report, files, problem } = this;
    const submissions = report?.submissions ?? [];
    const loading = submissions.length < files.length && !problem;
    const left = submissions.filter(({ status }) => status !== "ok");
    const machines = submissions.length - left.length;
    const save = async () =>
      download(
        "class.csv",
        (await (await this.handle)?.call<string>("class_csv")) ?? "",
        "text/csv",
      );
    const reasons = left.map(
      ({ path, problem, same_samples_as: original }) =>
        html`<p class="caveat"><b>${path}</b>: ${original ? `has the very same samples as ${original}` : problem}</p>`,
    );
    return html`<p class="eyebrow">A class</p>
      <h2 aria-live="polite">
        ${loading ? `Reading ${plural(files.length, "file")}…` : `${plural(machines, "machine")} from ${plural(submissions.length, "file")}`}
      </h2>
      ${loading ? html`<progress aria-label="Files read" .value=${this.added / files.length}></progress>` : nothing}
      ${problem && html`<p class="error" role="alert">${problem}</p>`}
      ${
        report &&
        html`<div class="row">
            <button @click=${save}>Save as CSV</button>
            <button @click=${() => emit(this, "switchlab-close")}>Clear the class</button>
          </div>
          ${left.length ? html`<div class="scroll problems" tabindex="0" role="group" aria-label="Files left out">${reasons}</div>` : nothing}
          ${machines ? this.renderTable(report) : nothing} ${this.renderCurves()} ${this.renderDistribution(report)}`
      }`;
  }
}

define("switchlab-class", ClassElement);
