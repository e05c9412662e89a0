// The choice of a knob and a result to sweep, and the chart that it gives.
import "../sweep/sweep.ts";
import { html, nothing } from "lit";
import { valueIn } from "../figure/controls.ts";
import { measures } from "../sweep/measures.ts";
import type { Bench } from "./kept.ts";
import type { Pane } from "./pane.ts";

/** Those with stops that every scenario has. */
function sweepableKnobs(panes: Pane[]) {
  const [first = [], ...others] = panes.map(({ outline, working }) =>
    working ? outline?.knobs.filter(({ stops }) => stops.length > 0) : [],
  );
  return first.filter((knob) => others.every((its) => its?.some(({ name }) => name === knob.name)));
}

export function renderSweeper(
  panes: Pane[],
  sweep: Bench["sweep"],
  choose: (sweep: Bench["sweep"]) => void,
) {
  const knobs = sweepableKnobs(panes);
  const [first, second] = panes.map(({ working }) => working);
  if (knobs.length === 0) {
    const what =
      panes.length > 1 ? "both scenarios a knob of the same name" : "the scenario a knob";
    return first
      ? html`<p class="sweeper muted small">Give ${what}, and you can sweep it here.</p>`
      : nothing;
  }
  const isChosen = knobs.some(({ name }) => name === sweep.knob);
  const option = (value: string, label: string, chosen: string) =>
    html`<option value=${value} .selected=${value === chosen}>${label}</option>`;
  return html`<div class="sweeper">
    <div class="row small">
      <label>Sweep <select name="knob" @change=${(event: Event) => choose({ ...sweep, knob: valueIn(event) })}>
        ${option("", "no knob", isChosen ? sweep.knob : "")}${knobs.map(({ name, label }) => option(name, label, sweep.knob))}
      </select></label>
      <label>and chart <select name="measure" @change=${(event: Event) => choose({ ...sweep, measure: valueIn(event) })}>
        ${Object.entries(measures).map(([name, { label }]) => option(name, label, sweep.measure))}
      </select></label>
    </div>
    ${isChosen ? html`<switchlab-sweep .scenario=${first} .versus=${second} .knob=${sweep.knob} .measure=${sweep.measure}></switchlab-sweep>` : nothing}
  </div>`;
}
