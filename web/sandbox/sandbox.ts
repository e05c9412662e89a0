// <switchlab-sandbox>: a scenario's text beside its figure, and a second pair to compare it with.
import { html, LitElement, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { unsafeHTML } from "lit/directives/unsafe-html.js";
import { call } from "../../wasm/client.ts";
import { addressOf, showAddress } from "../course/address.ts";
import type { FigureElement } from "../figure/figure.ts";
import { define } from "../shared/define.ts";
import { download, fileName } from "../shared/download.ts";
import { readBlob } from "../shared/files.ts";
import { type Route, replaceRoute } from "../shared/route.ts";
import { baseStyles, ThemeController } from "../theme.ts";
import { type Draft, draftOf, parse, type Scenario, tidy, whole, withTrace } from "./draft.ts";
import help from "./help.md";
import starter from "./starter.json" with { type: "json" };
import { sandboxStyles } from "./styles.ts";
import "./sweep.ts";

/** Bars and tables need rows, so they are written in the text instead. */
const offeredViews = [
  "timeline",
  "ledger",
  "samples",
  "cpu",
  "path",
  "tlb",
  "caches",
  "warmth",
  "predictor",
  "programs",
];
/** Longer addresses are cut by mail and chat programs. */
const MAX_LINKED_LENGTH = 6000;

class SandboxElement extends LitElement {
  static styles = [baseStyles, sandboxStyles];
  static properties = {
    route: { attribute: false },
    drafts: { state: true },
    editing: { state: true },
    scenes: { state: true },
    problem: { state: true },
  };
  declare route: Route;
  declare private drafts: Draft[];
  declare private editing: number;
  declare private scenes: string[] | undefined;
  declare private problem: string;

  readonly theme = new ThemeController(this);
  /** The built-in scene that the first draft still is, if it has not been edited. */
  private origin: string | undefined = "";
  /** What the last button replaced, which the text box's own undo cannot bring back. */
  private replaced: Draft[] | undefined;
  private readonly running = new WeakMap<FigureElement, Draft>();

  constructor() {
    super();
    this.drafts = [draftOf(starter)];
    this.editing = 0;
    this.problem = "";
    this.addEventListener("dragover", (event) => event.preventDefault());
    this.addEventListener("drop", (event) => {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      this.load(file);
    });
  }

  private get figures() {
    return [...(this.renderRoot?.querySelectorAll<FigureElement>("switchlab-figure") ?? [])];
  }

  private get draft() {
    return this.drafts[this.editing] as Draft;
  }

  private get figure() {
    return this.figures[this.editing];
  }

  override async firstUpdated() {
    this.scenes = await call<string[]>("scene_names");
  }

  override updated(changed: Map<string, unknown>) {
    if (changed.has("route")) this.follow(new URLSearchParams(this.route.params));
    this.figures.forEach(async (figure, index) => {
      const draft = this.drafts[index];
      if (!draft || this.running.get(figure) === draft) return;
      this.running.set(figure, draft);
      const scenario = Object.keys(draft.traces).length
        ? await whole(draft).catch(() => draft.text)
        : draft.text;
      if (this.running.get(figure) !== draft) return;
      figure.scenario = scenario;
      await figure.settle();
      this.requestUpdate();
    });
  }

  private follow(params: URLSearchParams) {
    const [from, text] = [params.get("from"), params.get("scenario")];
    if (!from && !text && !params.size) return;
    params.delete("from");
    params.delete("scenario");
    this.attempt("The link", async () => {
      if (from || text)
        this.replace(
          draftOf(text ? await parse(text) : await call<Scenario>("scene_source", { scene: from })),
          from ?? undefined,
        );
      if (this.figure) showAddress(this.figure, params);
    });
  }

  private remember() {
    const [figure] = this.figures;
    const [draft] = this.drafts;
    this.requestUpdate();
    if (!figure || !draft || this.hidden) return;
    const params = addressOf(figure);
    const text = draft.text.replace(/\n\s*/g, "");
    const fits = text.length < MAX_LINKED_LENGTH && !Object.keys(draft.traces).length;
    if (this.origin) params.set("from", this.origin);
    if (this.origin === undefined && fits) params.set("scenario", text);
    replaceRoute("sandbox", this.origin !== undefined || fits ? params : {});
  }

  /** Whatever fails, the text stays as it was. */
  private async attempt(subject: string, action: () => Promise<unknown>) {
    this.problem = "";
    await action().catch((error: Error) => {
      this.problem = `${subject}: ${error.message}`;
    });
  }

  private edit(draft: Draft, origin?: string) {
    if (this.editing === 0) this.origin = origin;
    this.problem = "";
    this.drafts = this.drafts.with(this.editing, draft);
  }

  private replace(draft: Draft, origin?: string) {
    this.replaced = this.drafts;
    this.edit(draft, origin);
    if (this.figure) showAddress(this.figure, new URLSearchParams({ step: "end" }));
  }

  private start(select: HTMLSelectElement) {
    const { value: scene } = select;
    select.selectedIndex = 0;
    this.attempt(scene, async () =>
      this.replace(
        draftOf(scene === "starter" ? starter : await call<Scenario>("scene_source", { scene })),
        scene === "starter" ? "" : scene,
      ),
    );
  }

  private load(file: File) {
    this.attempt(file.name, async () => this.replace(draftOf(await parse(await readBlob(file)))));
  }

  private addTrace(file: File) {
    this.attempt(file.name, async () => {
      const draft = await withTrace(this.draft, file.name, await readBlob(file));
      this.replaced = this.drafts;
      this.edit(draft);
    });
  }

  /** The file runs as the figure does: the knobs' positions become their defaults. */
  private save() {
    this.attempt("Cannot save", async () => {
      const scenario = await whole(this.draft);
      for (const knob of scenario.knobs ?? [])
        knob.default = this.figure?.getAttribute(knob.name) ?? knob.default;
      download(
        `${fileName(String(scenario.name ?? "scenario"))}.json`,
        `${tidy(scenario)}\n`,
        "application/json",
      );
    });
  }

  private saveTimeline() {
    this.attempt("Cannot save", async () =>
      download(
        "timeline.json",
        (await this.figure?.player.recording?.trace()) ?? "[]",
        "application/json",
      ),
    );
  }

  private showView(name: string, shown: boolean) {
    this.attempt("Cannot change the views", async () => {
      const scenario = await whole(this.draft);
      const views = (
        Array.isArray(scenario.views) ? scenario.views : ["timeline", "ledger"]
      ).filter((view) => (view?.view ?? view) !== name);
      this.edit(draftOf({ ...scenario, views: shown ? [...views, name] : views }));
    });
  }

  private async compare() {
    const [first] = this.figures;
    this.replaced = this.drafts;
    this.drafts =
      this.drafts.length > 1 ? this.drafts.slice(0, 1) : [this.draft, { ...this.draft }];
    this.editing = this.drafts.length - 1;
    await this.updateComplete;
    if (first && this.figures[1]) showAddress(this.figures[1], addressOf(first));
  }

  private undo() {
    [this.drafts, this.replaced] = [this.replaced ?? this.drafts, undefined];
    this.editing = Math.min(this.editing, this.drafts.length - 1);
    this.origin = undefined;
  }

  override render() {
    const pair = this.drafts.length > 1;
    const outlines = this.figures.map(({ player }) => player.shot?.outline);
    const error = this.figure?.player.error;
    const shown: string[] =
      this.figure?.player.shot?.frame.variants[0]?.views.map(({ view }) => view) ?? [];
    const traces = Object.keys(this.draft.traces);
    return html`<h1>Sandbox</h1>
      ${this.renderTools(pair)}
      ${this.problem ? html`<p class="error" role="alert">${this.problem}</p>` : nothing}
      <div class="bench ${pair ? "pair" : ""}">
        <div class="editor">
          ${pair ? html`<div class="row tabs">${["Edit the first", "Edit the second"].map((label, index) => html`<button aria-pressed=${index === this.editing} @click=${() => Object.assign(this, { editing: index })}>${label}</button>`)}</div>` : nothing}
          <textarea aria-label="Scenario" aria-describedby="verdict" aria-invalid=${Boolean(error)} spellcheck="false" autocapitalize="off" .value=${live(this.draft.text)}
            @input=${(event: Event) => this.edit({ ...this.draft, text: (event.target as HTMLTextAreaElement).value })}></textarea>
          <p id="verdict" class=${error ? "error small" : "muted small"}>${error || `It runs as you type.${traces.length ? ` Traces: ${traces.join(", ")}.` : ""}`}</p>
          <fieldset class="row"><legend>Views</legend>
            ${offeredViews.map((name) => html`<label><input type="checkbox" .checked=${live(shown.includes(name))} @change=${() => this.showView(name, !shown.includes(name))} />${name}</label>`)}
          </fieldset>
          <details><summary>What can I write?</summary>${unsafeHTML(help)}</details>
        </div>
        <div class="figures" @switchlab-step=${this.remember}>
          ${this.drafts.map((_, index) => html`<div>${pair ? html`<h2>${["First", "Second"][index]}</h2>` : nothing}<switchlab-figure step="end"></switchlab-figure></div>`)}
          <switchlab-sweep .figures=${this.figures} .outlines=${outlines}></switchlab-sweep>
        </div>
      </div>`;
  }

  private renderTools(pair: boolean) {
    const chooser = (label: string, take: (file: File) => void) => {
      const chosen = ({ target }: Event) => {
        const input = target as HTMLInputElement;
        if (input.files?.[0]) take(input.files[0]);
        input.value = "";
      };
      return html`<label class="button">${label}<input type="file" class="visually-hidden" @change=${chosen} /></label>`;
    };
    return html`<div class="row tools">
      <select aria-label="Start from a scene" @change=${(event: Event) => this.start(event.target as HTMLSelectElement)}>
        <option>Start from…</option><option value="starter">a simple example</option>${this.scenes?.map((name) => html`<option>${name}</option>`)}</select>
      ${chooser("Load", (file) => this.load(file))}
      <button @click=${this.save}>Save</button>
      ${chooser("Add a memory trace", (file) => this.addTrace(file))}
      <button aria-pressed=${pair} @click=${this.compare}>Compare two</button>
      <button @click=${this.saveTimeline}>Save the timeline for Perfetto</button>
      ${this.replaced ? html`<button class="quiet" @click=${this.undo}>Undo</button>` : nothing}
    </div>`;
  }
}

define("switchlab-sandbox", SandboxElement);
