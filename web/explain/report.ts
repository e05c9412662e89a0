// Draws an explanation: the verdict, the findings, and beside them what was read.
import { html, nothing } from "lit";
import { styleMap } from "lit/directives/style-map.js";
import type { ChartSpec, Series } from "../../build/generated/frame.ts";
import { formatValue } from "../../wasm/format.ts";
import { routeLink } from "../shared/route.ts";
import type { BenchmarkPoint, Explanation, Finding } from "./explanation.ts";

const width = (share: number) => styleMap({ width: `${100 * share}%` });

function coreBar({ estimate }: Explanation) {
  const { cores_low: low, cores_high: high } = estimate ?? {};
  if (low == null || high == null) return nothing;
  const cores = Math.max(1, Math.ceil(high));
  return html`<div class="gauge" aria-hidden="true">
    <div class="bar">
      <i class="least" style=${width(low / cores)}></i>
      <i class="most" style=${width((high - low) / cores)}></i>
    </div>
    <div class="scale">
      <span><i class="key least"></i>low <i class="key most"></i>high estimate</span>
      <span>${cores === 1 ? "one whole core" : `${formatValue(cores)} cores`}</span>
    </div>
  </div>`;
}

function splitBar({ voluntary_share: share }: Explanation) {
  if (share === null) return nothing;
  return html`<div class="gauge">
    <div class="bar thin">
      <i class="voluntary" style=${width(share)}></i>
      <i class="involuntary" style=${width(1 - share)}></i>
    </div>
    <div class="scale">
      <span><i class="key voluntary"></i>${formatValue(share, "fraction")} voluntary</span>
      <span><i class="key involuntary"></i>${formatValue(1 - share, "fraction")} involuntary</span>
    </div>
  </div>`;
}

const sceneName = (link: string) => link.slice(1).split("?")[0];

const finding = ({ level, title, text, command, link }: Finding) => html`
  <li class=${level}>
    ${level === "look" ? html`<span class="flag">Worth a look</span>` : nothing}
    <h4>${title}</h4>
    <p>${text} ${link && html`<a href=${link}>See it in the ${sceneName(link)} scene.</a>`}</p>
    ${command && html`<p class="next"><span>Run next</span><code>${command}</code></p>`}
  </li>`;

const findingList = (heading: string, findings: Finding[]) =>
  findings.length ? html`<h3>${heading}</h3><ul>${findings.map(finding)}</ul>` : nothing;

const busiest = ({ busiest: tasks }: Explanation) =>
  tasks.length
    ? html`<table class="tasks">
        <caption>Busiest tasks, in switches a second</caption>
        <thead>
          <tr><th>Task</th><th class="number">Voluntary</th><th class="number">Involuntary</th></tr>
        </thead>
        <tbody>
          ${tasks.map(
            (task) => html`<tr>
              <th scope="row">${task.name} <span class="muted">${task.id}</span></th>
              <td class="number">${formatValue(task.voluntary_per_s)}</td>
              <td class="number">${formatValue(task.involuntary_per_s)}</td>
            </tr>`,
          )}
        </tbody>
      </table>`
    : nothing;

function ringChart(points: BenchmarkPoint[]) {
  const series = new Map<number, Series>();
  for (const point of points) {
    if (point.unit !== "switch") continue;
    const label = `${formatValue(point.bytes, "bytes")} each`;
    if (!series.has(point.bytes)) series.set(point.bytes, { label, points: [] });
    series.get(point.bytes)?.points.push({ x: point.tasks, y: point.ns });
  }
  const spec: ChartSpec = {
    title: "lat_ctx: one switch and its refill",
    x: { label: "Processes in the ring", log: true },
    y: { label: "One switch", unit: "ns" },
    series: [...series.values()],
  };
  return series.size ? html`<switchlab-chart .spec=${spec}></switchlab-chart>` : nothing;
}

function overlayLink({ unit }: BenchmarkPoint) {
  const link = routeLink("machine", { chart: unit === "switch" ? "lat-ctx" : "pingpong" });
  return html`<a href=${link}>See it beside the probe's figures.</a>`;
}

export function report(explanation: Explanation) {
  const { tool, basis, summary, estimate, findings, read, benchmark } = explanation;
  const isLimit = ({ level }: Finding) => level === "limit";
  return html`
    <div class="verdict">
      <h2>${summary}</h2>
      ${coreBar(explanation)} ${ringChart(benchmark)}
      <p class="muted small">
        ${estimate?.text}
        ${estimate?.source === "assumed" ? html`<a href="#machine">Measure your own machine.</a>` : nothing}
        ${benchmark[0] && overlayLink(benchmark[0])}
      </p>
    </div>
    <div class="columns">
      <div class="findings">
        ${findingList(
          "What it suggests",
          findings.filter((item) => !isLimit(item)),
        )}
        ${findingList("What it cannot show", findings.filter(isLimit))}
      </div>
      <div class="read">
        <h3>What was read</h3>
        <p class="muted small">From ${tool}${basis && `: ${basis}`}.</p>
        ${splitBar(explanation)}
        <dl>${read.map(({ label, text }) => html`<div><dt>${label}</dt><dd>${text}</dd></div>`)}</dl>
        ${busiest(explanation)}
      </div>
    </div>`;
}
