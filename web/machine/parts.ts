// Small pieces that the machine view's elements share.
import { css, html, nothing } from "lit";
import { chosenSample, samples } from "../shared/machine.ts";

/** A row of buttons, one of them pressed. Nothing if there is no choice to make. */
export function choices(
  label: string,
  names: string[],
  chosen: string,
  choose: (name: string) => void,
) {
  if (names.length < 2) return nothing;
  return html`<div class="choices" role="group" aria-label=${label}>
    ${names.map((name) => html`<button aria-pressed=${name === chosen} @click=${() => choose(name)}>${name}</button>`)}
  </div>`;
}

/** The buttons that choose which recorded sample is shown. */
export function sampleChoices() {
  const choose = (chosen: string) => {
    chosenSample.value = samples.find(({ title }) => title === chosen);
  };
  const titles = samples.map(({ title }) => title);
  return choices("Sample machine", titles, chosenSample.value?.title ?? "", choose);
}

export const partStyles = css`
  .choices { display: flex; flex-wrap: wrap; gap: 4px; margin-bottom: 12px; }
  .choices button { min-height: 30px; padding: 3px 11px; border-color: var(--rule); border-radius: 15px; }
  .sentence { font-size: var(--lead); line-height: 1.42; }
  .caveat { padding-left: 12px; border-left: 2px solid var(--accent); font-size: var(--small); }
  .caveat.mild { border-color: var(--faint); color: var(--muted); }
  .eyebrow {
    margin: 0 0 4px;
    color: var(--accent);
    font-size: var(--tiny);
    font-weight: 600;
    letter-spacing: 0.06em;
    text-transform: uppercase;
  }
  button.link {
    min-height: 0;
    padding: 0;
    border: 0;
    background: none;
    color: var(--accent);
    font-size: inherit;
    text-align: start;
    text-decoration: underline;
    text-underline-offset: 0.18em;
  }
  /* A picture with its words in the margin, or beneath it where there is no room. */
  :host { container-type: inline-size; }
  .spread { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px 48px; }
  @container (min-width: 860px) {
    .spread { grid-template-columns: minmax(0, 1fr) 320px; }
  }
  @container (max-width: 480px) {
    .sentence { font-size: var(--body); }
    h2 { font-size: var(--lead); }
    h1 { font-size: var(--heading); }
  }
`;
