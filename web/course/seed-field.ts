// <switchlab-seed>: the reader's seed, on a page that has no figure to set it in.
import { css, html, LitElement } from "lit";
import { valueIn } from "../figure/controls.ts";
import { define } from "../shared/define.ts";
import { baseStyles, ThemeController } from "../theme.ts";
import { offerSeed, ownSeed } from "./settings.ts";

class SeedField extends LitElement {
  static properties = { problem: { state: true } };
  declare private problem: string;

  readonly theme = new ThemeController(this);
  private readonly seed = ownSeed.redraws(this);

  static styles = [
    baseStyles,
    css`
      :host { margin: 0 0 16px; padding: 10px 16px; border-radius: 8px; background: var(--panel); font-size: var(--small); }
      label { font-weight: 600; }
      input { width: 7em; margin-left: 8px; }
      .problem { color: var(--bad); }
    `,
  ];

  private async offer(event: Event) {
    this.problem = await offerSeed(valueIn(event).trim()).then(
      () => "",
      (error: Error) => error.message,
    );
  }

  override render() {
    const { value } = this.seed;
    return html`<div class="row">
      <label>Your seed<input type="text" inputmode="numeric" placeholder="1" .value=${value} @input=${this.offer}></label>
      <span role="status" class=${this.problem ? "problem" : "muted"}>${this.problem || `Every lesson runs with seed ${value || 1}.`}</span>
    </div>`;
  }
}

define("switchlab-seed", SeedField);
