// The one control that runs every figure on the fitted machine, or on a preset.

import { css, html, LitElement } from "lit";
import type { Presets } from "../../build/generated/presets.ts";
import { call } from "../../wasm/client.ts";
import { type Report, ReportController } from "../machine/report.ts";
import { define } from "../shared/define.ts";
import { chosenMachine, ownResults, sampleResults } from "../shared/machine.ts";
import { baseStyles, ThemeController } from "../theme.ts";

const FITTED = "fitted";

class MachineControl extends LitElement {
  static properties = { presets: { state: true } };
  declare private presets: Presets | undefined;

  private followed: Report | undefined;
  readonly theme = new ThemeController(this);
  private readonly chosen = chosenMachine.redraws(this);
  private readonly own = ownResults.redraws(this);
  private readonly comparison = new ReportController(
    this,
    () => this.own.value?.text ?? sampleResults.value,
  );

  static styles = [
    baseStyles,
    css`
      label { display: block; margin-bottom: 12px; font-size: var(--small); font-weight: 600; }
      select { display: block; width: 100%; margin-top: 4px; }
    `,
  ];

  protected async firstUpdated() {
    this.presets = await call("machine_presets");
  }

  private get fitted() {
    return this.comparison.state?.findings?.machine;
  }

  /** A reader who chose the fitted machine goes on to get each new file's. */
  protected updated() {
    const { done } = this.comparison.state ?? {};
    if (!done || this.followed === this.comparison.report) return;
    this.followed = this.comparison.report;
    if (typeof this.chosen.value === "object") this.chosen.value = this.fitted;
  }

  private choose({ target }: Event) {
    const { value } = target as HTMLSelectElement;
    this.chosen.value = value === FITTED ? this.fitted : value || undefined;
  }

  render() {
    const current = typeof this.chosen.value === "object" ? FITTED : (this.chosen.value ?? "");
    const options = [
      { name: "", title: "Each scene's own machine" },
      {
        name: FITTED,
        title: this.own.value ? "Your machine, as fitted" : "The sample's machine, as fitted",
      },
      ...(this.presets ?? []),
    ];
    return html`<label>Run the course's figures on
      <select @change=${this.choose}>
        ${options.map(
          ({ name, title }) =>
            html`<option value=${name} .selected=${name === current} ?disabled=${name === FITTED && !this.fitted}>${title}</option>`,
        )}
      </select>
    </label>`;
  }
}

define("switchlab-machine-control", MachineControl);
