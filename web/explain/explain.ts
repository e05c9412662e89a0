// <switchlab-explain>: paste another tool's output, and learn whether its switches matter.
import { html, LitElement, nothing } from "lit";
import type { Explanation } from "../../build/generated/explanation.ts";
import { type Handle, open } from "../../wasm/client.ts";
import "../charts/chart.ts";
import { define, emit } from "../shared/define.ts";
import { readBlob } from "../shared/files.ts";
import { chosenMachine, ownResults } from "../shared/machine.ts";
import { baseStyles, ThemeController } from "../theme.ts";
import { examples } from "./examples.ts";
import { report } from "./report.ts";
import { styles } from "./styles.ts";

/** A text box lays out all that it holds, which for a long log would freeze the page. */
const MOST_BYTES_SHOWN = 100_000;

export class SwitchlabExplain extends LitElement {
  static styles = [baseStyles, styles];
  readonly theme = new ThemeController(this);

  private input: Blob | undefined;
  private name = "";
  private placeholder = "";
  private outcome: Explanation | Error | undefined;
  private price: Promise<Handle> | undefined;
  private turn = 0;
  private edited = false;
  private stops: (() => void)[] = [];

  /** Explains a file or a text, as if the reader had dropped it here. */
  async show(source: string | Blob, name = "") {
    const input = new Blob([source]);
    const fits = input.size <= MOST_BYTES_SHOWN;
    const explained = this.explain(input, name);
    this.edited = false;
    this.placeholder = fits ? "" : `${name || "The pasted text"} is too long to show here.`;
    const [text] = await Promise.all([
      fits ? readBlob(input).catch(() => "") : "",
      this.updateComplete,
    ]);
    const box = this.renderRoot.querySelector("textarea");
    if (box && this.input === input) box.value = text;
    await explained;
  }

  connectedCallback() {
    super.connectedCallback();
    const reprice = () => {
      this.forgetPrice();
      this.explain(this.input, this.name, false);
    };
    this.stops = [ownResults.subscribe(reprice), chosenMachine.subscribe(reprice)];
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    for (const stop of this.stops) stop();
    this.forgetPrice();
  }

  private forgetPrice() {
    this.price?.then((handle) => handle.close(), Boolean);
    this.price = undefined;
  }

  private async explain(input: Blob | undefined, name: string, isNew = true) {
    const turn = ++this.turn;
    this.input = input;
    this.name = name;
    const machine = typeof chosenMachine.value === "string" ? chosenMachine.value : undefined;
    this.price ??= open("explain_open", { machine }, ownResults.value?.text);
    const outcome =
      input &&
      (await this.price
        .then(async (price) => price.call<Explanation>("explain_text", {}, await readBlob(input)))
        .catch((error: Error) => error));
    if (turn !== this.turn) return;
    this.outcome = outcome;
    this.requestUpdate();
    if (!isNew || !outcome) return;
    if (outcome instanceof Error) emit(this, "switchlab-unread", { name, input });
    else if (outcome.benchmark.length)
      emit(this, "switchlab-benchmark", { name, points: outcome.benchmark });
  }

  private typed(event: Event) {
    const { value } = event.target as HTMLTextAreaElement;
    this.placeholder = "";
    this.edited = value !== "";
    this.explain(value.trim() ? new Blob([value]) : undefined, "");
  }

  /** What arrives replaces an example, a file or an earlier paste, since weighing two unrelated reports
   * together would mislead. Only a short text, into a box being edited, is left to the browser. */
  private receive(event: Event, data: DataTransfer | null) {
    const [file] = data?.files ?? [];
    const text = data?.getData("text") ?? "";
    if (!file && (!text || (this.edited && text.length <= MOST_BYTES_SHOWN))) return;
    event.preventDefault();
    this.show(file ?? text, file?.name);
  }

  private choose(event: Event) {
    const input = event.target as HTMLInputElement;
    const [file] = input.files ?? [];
    if (file) this.show(file, file.name);
    input.value = "";
  }

  private result() {
    const { outcome, name } = this;
    if (!(outcome instanceof Error)) return outcome ? report(outcome) : nothing;
    const { message } = outcome;
    return html`<p class="error" role="alert">
      ${name ? `${name}: ${message}` : message.charAt(0).toUpperCase() + message.slice(1)}
    </p>`;
  }

  render() {
    const summary = this.outcome && "summary" in this.outcome ? this.outcome.summary : "";
    return html`
      <h1>Do those switches matter?</h1>
      <p class="intro">
        Run <code>nproc; vmstat 1 10</code> for a machine, <code>pidstat -wut 1 5</code> for its threads or
        <code>/usr/bin/time -v COMMAND</code> for one program, and paste what it prints.
      </p>
      <textarea
        aria-label="A tool's output"
        placeholder=${
          this.placeholder ||
          "Paste or drop it here, prompts and all.\n\nSeveral tools are weighed together, and separate runs are shown side by side. It also reads sar, dstat, typeperf, perf, lmbench, macOS time -l, and files from /proc and cgroups."
        }
        wrap="off"
        spellcheck="false"
        autocapitalize="off"
        @input=${this.typed}
        @paste=${(event: ClipboardEvent) => this.receive(event, event.clipboardData)}
        @dragover=${(event: DragEvent) => event.preventDefault()}
        @drop=${(event: DragEvent) => this.receive(event, event.dataTransfer)}
      ></textarea>
      <div class="row">
        <label class="button">
          Open a file<input class="visually-hidden" type="file" @change=${this.choose}>
        </label>
        <span class="muted small">or try</span>
        ${examples.map(
          ({ title, text }) =>
            html`<button type="button" @click=${() => this.show(text)}>${title}</button>`,
        )}
      </div>
      <p class="visually-hidden" role="status">${summary}</p>
      ${this.result()}`;
  }
}

define("switchlab-explain", SwitchlabExplain);
