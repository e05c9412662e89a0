// The Embed dialog for a chart of measurements against the model.

import { html } from "lit";
import type { ChartSpec } from "../../build/generated/frame.ts";
import { toPng } from "../charts/draw.ts";
import { toCsv } from "../charts/text.ts";
import { openEmbedDialog } from "./dialog.ts";
import { asText } from "./element.ts";
import { tick } from "./fields.ts";
import type { Way } from "./ways.ts";

export interface ShownChart {
  id: string;
  title: string;
  /** Left out where there is only one. */
  variant: string | undefined;
  /** The results file's text. */
  results: string;
  spec(): ChartSpec;
}

export const chartPicture = (spec: () => ChartSpec): Way => ({
  name: "Picture",
  about: "This chart as a PNG, or its numbers as CSV.",
  files: { ".png": () => toPng(spec()), ".csv": () => toCsv(spec()) },
});

export function embedChart(owner: Element, { id, title, variant, results, spec }: ShownChart) {
  openEmbedDialog(owner, {
    title,
    settings: asText({ charts: id, variant, results }),
    stills: [chartPicture(spec)],
    fields: (settings, edit) =>
      html`<fieldset><legend>Show</legend>
        ${tick("Every chart, with the summary", !settings.charts, (on) => edit("charts")(on ? undefined : id))}
        ${tick("Embed", !settings.controls, (on) => edit("controls")(on ? undefined : "none"))}
      </fieldset>`,
  });
}
