// Every step as text, under the knobs.
import { css, html, LitElement, nothing } from "lit";
import { formatValue } from "../../wasm/format.ts";
import { define, emit } from "../shared/define.ts";
import type { Recording } from "./recording.ts";

const PAGE = 200;

/** The captions around the current step, a page at a time. Choosing one fires `switchlab-go`. */
class TranscriptElement extends LitElement {
  static properties = {
    recording: {},
    grain: {},
    step: {},
    first: {},
    last: {},
    captions: { state: true },
  };
  declare recording: Recording | undefined;
  declare grain: string;
  declare step: number;
  declare first: number;
  declare last: number;
  declare private captions: { start: number; lines: string[] } | undefined;
  private fetched: unknown[] = [];

  override createRenderRoot() {
    return this;
  }

  override willUpdate() {
    const start = this.first + Math.floor((this.step - this.first) / PAGE) * PAGE;
    const wanted = [this.recording, this.grain, start, this.last];
    if (wanted.every((value, index) => value === this.fetched[index])) return;
    this.fetched = wanted;
    this.recording?.captions(this.grain, start, Math.min(start + PAGE - 1, this.last)).then(
      (lines) => {
        if (this.fetched === wanted) this.captions = { start, lines };
      },
      () => {}, // The run was replaced, and another fetch is on its way.
    );
  }

  override render() {
    const { start = 0, lines = [] } = this.captions ?? {};
    const go = (step: number, words: string) =>
      html`<button class="quiet" aria-current=${step === this.step} @click=${() => emit(this, "switchlab-go", step)}>${words}</button>`;
    return html`${start > this.first ? go(start - 1, "Earlier steps") : nothing}
      <ol start=${start}>${lines.map((line, index) => html`<li>${go(start + index, line)}</li>`)}</ol>
      ${start + PAGE <= this.last ? go(start + PAGE, `Later steps, up to ${formatValue(this.last)}`) : nothing}`;
  }
}

export const transcriptStyles = css`
  switchlab-transcript { display: block; max-height: 320px; overflow: auto; font-size: var(--small); }
  switchlab-transcript ol { margin: 6px 0; padding-left: 4.5em; color: var(--muted); }
  switchlab-transcript button.quiet { min-height: 26px; padding-block: 1px; color: var(--ink); text-align: start; vertical-align: top; }
  switchlab-transcript button.quiet[aria-current="true"] { background: var(--panel); font-weight: 600; }
`;

define("switchlab-transcript", TranscriptElement);
