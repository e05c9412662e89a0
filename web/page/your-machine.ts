// The "Your machine" section: how to measure, the box for the file, then one machine or a class.
import "../machine/class.ts";
import "./box.ts";
import "./machine-control.ts";
import { css, html, LitElement, nothing, type PropertyValues } from "lit";
import type { ClassElement } from "../machine/class.ts";
import type { MachineElement } from "../machine/machine.ts";
import { choices, partStyles } from "../machine/parts.ts";
import { define } from "../shared/define.ts";
import type { NamedFile } from "../shared/files.ts";
import { ownResults } from "../shared/machine.ts";
import type { Route } from "../shared/route.ts";
import { baseStyles, ThemeController } from "../theme.ts";
import { readersSystem, type System, systems } from "./commands.ts";
import { classFiles, receive } from "./intake.ts";

const [ONE, MANY] = ["One machine", "The class"];

class YourMachine extends LitElement {
  static properties = {
    route: { attribute: false },
    system: { state: true },
    view: { state: true },
  };
  declare route: Route;
  declare private system: System;
  declare private view: string;

  readonly theme = new ThemeController(this);
  private readonly own = ownResults.redraws(this);
  private readonly arriving = classFiles.redraws(this);
  private shownResults: unknown;
  private class: ClassElement | undefined;

  static styles = [
    baseStyles,
    partStyles,
    css`
      .intro { max-width: 720px; }
      .steps { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 380px), 1fr)); gap: 12px 48px; margin-top: 20px; }
      .steps h2 { margin-bottom: 10px; font: 600 var(--body) var(--sans); }
      .steps p { margin-bottom: 6px; }
      .results { min-height: min(100vh, 900px); margin-top: 28px; padding-top: 28px; border-top: 1px solid var(--rule); }
    `,
  ];

  constructor() {
    super();
    this.system = readersSystem();
    this.view = ONE;
  }

  protected willUpdate(changed: PropertyValues) {
    if (changed.has("route") && this.route.params.has("chart")) this.view = ONE;
    if (this.own.value !== this.shownResults) this.show(ONE);
    this.shownResults = this.own.value;
    if (this.arriving.value.length === 0) return;
    this.class ??= document.createElement("switchlab-class") as ClassElement;
    this.class.add(this.arriving.value);
    this.arriving.value = [];
    this.show(MANY);
  }

  protected updated(changed: PropertyValues) {
    const chart = changed.has("route") && this.route.params.get("chart");
    if (chart) this.renderRoot.querySelector<MachineElement>("switchlab-machine")?.reveal(chart);
  }

  private async show(view: string) {
    this.view = view;
    await this.updateComplete;
    this.renderRoot.querySelector(".results")?.scrollIntoView();
  }

  private closeClass() {
    this.class = undefined;
    this.view = ONE;
  }

  render() {
    const { before, commands } = systems[this.system];
    const chooseSystem = (name: string) => {
      this.system = name as System;
    };
    return html`<h1>Your machine against the model</h1>
      <p class="intro muted">
        The probe times bare switches and the memory system apart. The simulator is fitted to those,
        and then predicts, without looking, what they cost together.
      </p>
      <div class="steps">
        <div>
          <h2>1. Measure: about 20 seconds</h2>
          ${choices("Your system", Object.keys(systems), this.system, chooseSystem)}
          <p class="muted small">${before}</p>
          <pre>${commands}</pre>
        </div>
        <div>
          <h2>2. Open switchlab-results.json</h2>
          <switchlab-box></switchlab-box>
        </div>
      </div>
      <div class="results">
        ${this.class ? choices("View", [ONE, MANY], this.view, (view) => this.show(view)) : nothing}
        <switchlab-machine linked ?hidden=${this.view !== ONE}>
          <switchlab-machine-control slot="controls"></switchlab-machine-control>
        </switchlab-machine>
        <div
          ?hidden=${this.view !== MANY}
          @switchlab-open=${({ detail }: CustomEvent<NamedFile>) => receive([detail])}
          @switchlab-close=${this.closeClass}
        >${this.class}</div>
      </div>`;
  }
}

define("switchlab-your-machine", YourMachine);
