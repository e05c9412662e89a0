// What lies under the knobs: the question, and every step as text.
import { css, html, LitElement, nothing } from "lit";
import { formatValue } from "../../wasm/format.ts";
import { define, emit } from "../shared/define.ts";
import { unbroken } from "../shared/units.ts";
import type { Recording } from "./player.ts";

/** Asks for a prediction before it shows the answer, and again whenever the question changes. */
class QuestionElement extends LitElement {
  static properties = { question: {}, answer: {}, revealed: { state: true } };
  declare question: string;
  /** Empty if the page's author hides it. */
  declare answer: string;
  declare private revealed: string;

  // Styled by the figure, whose shadow root this is in.
  override createRenderRoot() {
    return this;
  }

  override render() {
    const key = this.question + this.answer;
    const reveal = () => {
      this.revealed = key;
    };
    // Not a form, which a sandboxed frame would refuse to submit.
    return html`<p><b>Predict.</b> ${unbroken(this.question)}</p>
      ${
        this.answer
          ? html`<div class="row">
              <input type="text" aria-label="Your prediction" placeholder="Your prediction" autocomplete="off"
                @keydown=${({ key }: KeyboardEvent) => key === "Enter" && reveal()} />
              <button @click=${reveal}>Reveal</button></div>
            <p class="answer" role="status">${this.revealed === key ? unbroken(this.answer) : nothing}</p>`
          : nothing
      }`;
  }
}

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

export const panelStyles = css`
  switchlab-question { display: block; margin-top: 14px; padding: 12px 16px; border-radius: 8px; background: var(--panel); font-size: var(--small); }
  switchlab-question p { overflow-wrap: anywhere; margin: 0; }
  switchlab-question b { color: var(--accent); }
  switchlab-question .row { margin-top: 8px; flex-wrap: nowrap; }
  switchlab-question input { min-width: 0; }
  switchlab-question button { flex: none; }
  switchlab-question .answer:not(:empty) { margin-top: 10px; font-weight: 500; }
  switchlab-transcript { display: block; max-height: 320px; overflow: auto; font-size: var(--small); }
  switchlab-transcript ol { margin: 6px 0; padding-left: 4.5em; color: var(--muted); }
  switchlab-transcript button.quiet { min-height: 26px; padding-block: 1px; color: var(--ink); text-align: start; vertical-align: top; }
  switchlab-transcript button.quiet[aria-current="true"] { background: var(--panel); font-weight: 600; }
`;

define("switchlab-question", QuestionElement);
define("switchlab-transcript", TranscriptElement);
