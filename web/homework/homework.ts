// <switchlab-homework>: `switchlab problems` for a lecturer with no toolchain. It draws from the
// built-in scene that is chosen, or from the text of a `scenario`.
import { css, html, LitElement, nothing, type PropertyValues } from "lit";
import type { Problem, ProblemSet } from "../../build/generated/problems.ts";
import { call, type Handle } from "../../wasm/client.ts";
import { formatValue } from "../../wasm/format.ts";
import { valueIn } from "../figure/controls.ts";
import { drawProblems } from "../figure/problems.ts";
import { define, emit } from "../shared/define.ts";
import { download, fileName } from "../shared/download.ts";
import { unbroken } from "../shared/units.ts";
import { baseStyles, ThemeController } from "../theme.ts";
import { type DrawnChoice, drawnChoices } from "./choices.ts";

const PREVIEWED = 3;

const formats = [
  { format: "moodle", label: "Moodle XML", ending: "-moodle.xml" },
  { format: "qti", label: "QTI for Canvas", ending: "-qti.zip" },
  { format: "csv", label: "CSV", ending: ".csv" },
  { format: "json", label: "JSON", ending: ".json" },
  { format: "text", label: "text", ending: ".txt" },
];

const bytesOf = (hex: string) =>
  Uint8Array.from({ length: hex.length / 2 }, (_, at) =>
    Number.parseInt(hex.slice(2 * at, 2 * at + 2), 16),
  );

const renderProblem = ({ question, answer, working }: Problem) =>
  html`<li><p>${unbroken(question)}</p>
    <details><summary>Answer and working</summary>
      ${[answer, ...working].map((line) => html`<p>${unbroken(line)}</p>`)}</details></li>`;

class HomeworkElement extends LitElement {
  static properties = {
    scene: {},
    scenario: { attribute: false },
    scenes: { state: true },
    choices: { state: true },
    count: { state: true },
    seed: { state: true },
    fixed: { state: true },
    drawn: { state: true },
    error: { state: true },
  };
  declare scene: string;
  declare scenario: string | undefined;
  declare private scenes: string[];
  declare private choices: DrawnChoice[];
  declare private count: string;
  declare private seed: string;
  /** The knobs that are not to be drawn. */
  declare private fixed: Record<string, string>;
  /** Absent while the set is being drawn, so that nothing stale can be saved. */
  declare private drawn: { handle: Handle; set: ProblemSet } | undefined;
  declare private error: string;

  readonly theme = new ThemeController(this);
  private drawing = new AbortController();

  static styles = [
    baseStyles,
    css`
      :host { font-size: var(--small); }
      .fields { align-items: end; gap: 10px 16px; margin-bottom: 14px; }
      label { display: grid; gap: 2px; max-width: 100%; color: var(--muted); }
      label input { width: 6.5em; }
      [role="status"], .error { margin: 14px 0 8px; }
      ol { margin: 0; padding-left: 1.6em; overflow-wrap: anywhere; }
      li { margin-bottom: 12px; }
      li p { margin: 0; }
      summary { width: fit-content; padding-block: 2px; color: var(--muted); }
    `,
  ];

  constructor() {
    super();
    this.scenes = [];
    this.choices = [];
    this.count = "30";
    this.seed = "1";
    this.fixed = {};
  }

  override connectedCallback() {
    super.connectedCallback();
    call<string[]>("problems_scenes").then((scenes) => {
      this.scenes = scenes;
    });
    if (this.hasUpdated) this.draw();
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.release();
  }

  override willUpdate(changed: PropertyValues) {
    if (changed.has("scene") || changed.has("scenario")) this.fixed = {};
    if (["count", "seed", "fixed"].some((name) => changed.has(name))) this.draw();
  }

  private release() {
    this.drawing.abort();
    this.drawn?.handle.close();
    this.drawn = undefined;
  }

  private async draw() {
    this.release();
    this.drawing = new AbortController();
    const { signal } = this.drawing;
    const { scene, scenario, count, seed, fixed } = this;
    const source = scenario === undefined ? { scene } : { scenario };
    this.error = "";
    try {
      const choices = await drawnChoices(source);
      signal.throwIfAborted();
      this.choices = choices;
      this.drawn = await drawProblems({ ...source, count, seed, set: fixed }, signal);
    } catch (error) {
      if (!signal.aborted) this.error = (error as Error).message;
    }
  }

  private async save({ format, ending }: (typeof formats)[number]) {
    if (!this.drawn) return;
    const { handle, set } = this.drawn;
    const hex = await handle.call<string>("problems_write", { format });
    const name = fileName(`${set.scene} seed ${set.seed}`);
    download(name + ending, new Blob([bytesOf(hex)]), "application/octet-stream");
  }

  private renderSceneField() {
    if (this.scenario !== undefined) return nothing;
    const names = new Set([this.scene, ...this.scenes].sort());
    const choose = (event: Event) => {
      this.scene = valueIn(event);
      emit(this, "switchlab-change", { name: "scene", value: this.scene });
    };
    return html`<label>Scene<select @change=${choose}>
      ${[...names].map((name) => html`<option .selected=${name === this.scene}>${name}</option>`)}</select></label>`;
  }

  private renderChoice({ name, label, options }: DrawnChoice) {
    const fix = (event: Event) => {
      const { [name]: _old, ...others } = this.fixed;
      this.fixed = valueIn(event) ? { ...others, [name]: valueIn(event) } : others;
    };
    return html`<label>${label}<select @change=${fix}>
      ${[["", "Any"], ...options].map(([value, words]) => html`<option value=${value} .selected=${value === (this.fixed[name] ?? "")}>${words}</option>`)}</select></label>`;
  }

  private renderNumberField(label: string, name: "count" | "seed") {
    const edit = (event: Event) => {
      this[name] = valueIn(event);
    };
    return html`<label>${label}<input type="text" inputmode="numeric" .value=${this[name]} @input=${edit} /></label>`;
  }

  private get status() {
    const count = this.drawn?.set.problems.length;
    if (count === undefined) return this.error ? "" : "Drawing the problems…";
    if (count <= PREVIEWED) return "The set:";
    return `The first ${PREVIEWED} of ${formatValue(count)} problems, no two of them the same:`;
  }

  override render() {
    const { drawn, error } = this;
    return html`<div class="row fields">
        ${this.renderSceneField()}${this.renderNumberField("Problems", "count")}${this.renderNumberField("Seed", "seed")}
        ${this.choices.map((choice) => this.renderChoice(choice))}</div>
      <div class="row">${formats.map((each) => html`<button ?disabled=${!drawn} @click=${() => this.save(each)}>Save ${each.label}</button>`)}</div>
      ${error ? html`<p class="error" role="alert">${error}</p>` : nothing}
      <p class="muted" role="status">${this.status}</p>
      <ol>${drawn?.set.problems.slice(0, PREVIEWED).map(renderProblem)}</ol>`;
  }
}

define("switchlab-homework", HomeworkElement);
