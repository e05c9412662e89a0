// The one control that runs every figure on the fitted machine, or on a preset.

import { css, html, LitElement } from "lit";
import { live } from "lit/directives/live.js";
import type { Presets } from "../../build/generated/presets.ts";
import { call } from "../../wasm/client.ts";
import { ReportController } from "../machine/report.ts";
import { define } from "../shared/define.ts";
import { chosenSample, ownResults } from "../shared/machine.ts";
import { baseStyles, ThemeController } from "../theme.ts";
import { isFit, machineChoice } from "./reader.ts";

const FITTED = "fitted";

class MachineControl extends LitElement {
  static properties = { presets: { state: true } };
  declare private presets: Presets | undefined;

  readonly theme = new ThemeController(this);
  private readonly chosen = machineChoice.redraws(this);
  private readonly own = ownResults.redraws(this);
  private readonly sample = chosenSample.redraws(this);
  private readonly comparison = new ReportController(
    this,
    () => this.own.value ?? this.sample.value,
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

  /** The fit of the results on screen as a choice, or empty until there is one. */
  private get fitted() {
    const machine = this.comparison.state?.findings?.machine;
    return machine ? JSON.stringify(machine) : "";
  }

  private choose({ target }: Event) {
    const { value } = target as HTMLSelectElement;
    this.chosen.value = value === FITTED ? this.fitted : value;
  }

  render() {
    const choice = this.chosen.value;
    const current = isFit(choice) && choice === this.fitted ? FITTED : choice;
    const options = [
      { name: "", title: "Each scene's own machine" },
      {
        name: FITTED,
        title: this.own.value ? "Your machine, as fitted" : "The sample's machine, as fitted",
      },
      // Another tab's results may have been chosen, or these may still be being fitted.
      ...(isFit(current) ? [{ name: current, title: JSON.parse(current).name }] : []),
      ...(this.presets ?? []),
    ];
    return html`<label>Run the course's figures on
      <select @change=${this.choose}>
        ${options.map(
          ({ name, title }) =>
            html`<option value=${name} .selected=${live(name === current)} ?disabled=${name === FITTED && !this.fitted}>${title}</option>`,
        )}
      </select>
    </label>`;
  }
}

define("switchlab-machine-control", MachineControl);
