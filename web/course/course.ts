// <switchlab-course>: the lesson that the route names, with its figure beside its words.
import { html, LitElement, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { unsafeHTML } from "lit/directives/unsafe-html.js";
import type { FigureElement } from "../figure/figure.ts";
import { define } from "../shared/define.ts";
import { download } from "../shared/download.ts";
import { chosenMachine } from "../shared/machine.ts";
import { currentRoute, type Route, replaceRoute, routeLink } from "../shared/route.ts";
import { baseStyles, ThemeController } from "../theme.ts";
import { addressOf, showAddress } from "./address.ts";
import { type Page, pages, parts } from "./outline.ts";
import { courseStyles } from "./styles.ts";

const lessons = pages.filter((page) => page.measured);
const titleOf = (page: Page) => /<h1>(.*?)<\/h1>/.exec(page.html)?.[1] ?? "";

/** The title, the first paragraph and the rest, which a phone puts on either side of the figure. */
function sections({ html: text, name }: Page) {
  const marked = text
    .replace(
      /<a href="part:([^"]*)">(.*?)<\/a>/g,
      '<span class="pointer" tabindex="0" data-parts="$1">$2</span>',
    )
    .replace(new RegExp(`<a href="#${name}\\?`, "g"), `<a class="try" href="#${name}?`);
  const end = marked.indexOf("</p>") + 4;
  return {
    title: unsafeHTML(marked.slice(0, marked.indexOf("<p>"))),
    lead: unsafeHTML(marked.slice(marked.indexOf("<p>"), end)),
    rest: unsafeHTML(marked.slice(end)),
  };
}

class CourseElement extends LitElement {
  static styles = [baseStyles, courseStyles];
  static properties = { route: { attribute: false } };
  declare route: Route;

  readonly theme = new ThemeController(this);
  readonly machine = chosenMachine.redraws(this);
  private shown: Page | undefined;

  private get page() {
    return pages.find(({ name }) => name === this.route.name) ?? (pages[0] as Page);
  }

  private get figure() {
    return this.renderRoot.querySelector<FigureElement>("switchlab-figure");
  }

  override updated(changed: Map<string, unknown>) {
    const { page, figure } = this;
    if (!changed.has("route")) return figure?.removeAttribute("machine"); // The reader chose another.
    // "#course" returns to wherever the reader was.
    if (figure && (page !== this.shown || this.route.name === page.name))
      showAddress(figure, this.route.params);
    if (this.shown === page) {
      figure?.scrollIntoView({
        block: figure.getBoundingClientRect().top < 0 ? "start" : "nearest",
      });
    } else if (this.shown) {
      scrollTo(0, 0);
      this.renderRoot.querySelector<HTMLElement>("article")?.focus({ preventScroll: true });
    }
    this.shown = page;
    document.title = `${this.renderRoot.querySelector("h1")?.textContent} · Switchlab`;
  }

  private remember() {
    const { figure, page } = this;
    const params = figure && addressOf(figure);
    if (params && !this.hidden && (params.size || currentRoute().name === page.name))
      replaceRoute(page.name, params);
  }

  private point(event: Event) {
    const leaving = event.type === "pointerout" || event.type === "focusout";
    const parts = (event.target as Element).closest<HTMLElement>(".pointer")?.dataset.parts;
    if (parts && this.figure) this.figure.highlight = leaving ? "" : parts.replaceAll("+", " ");
  }

  override willUpdate() {
    if (this.shown && this.route.name === "course")
      this.route = {
        name: this.shown.name,
        params: this.figure ? addressOf(this.figure) : new URLSearchParams(),
      };
  }

  override render() {
    const { page } = this;
    const at = pages.indexOf(page);
    const neighbour = (other: Page | undefined, words: string) =>
      other
        ? html`<a href=${routeLink(other.name)}><span class="small muted">${words}</span>${unsafeHTML(titleOf(other))}</a>`
        : html`<span></span>`;
    const lost = this.route.name && this.route.name !== "course" && this.route.name !== page.name;
    return html`${this.renderContents(page)}
      ${lost ? html`<p class="error" role="alert">There is no lesson “${this.route.name.slice(0, 40)}”, so here is the first.</p>` : nothing}
      ${keyed(page, page.measured ? this.renderLesson(page, page.measured) : html`<article class="prose plain" tabindex="-1">${unsafeHTML(page.html)}</article>`)}
      <nav class="onward" aria-label="Previous and next">${neighbour(pages[at - 1], "Previous")}${neighbour(pages[at + 1], "Next")}</nav>`;
  }

  private renderContents(current: Page) {
    const number = (page: Page) => (page.measured ? `${lessons.indexOf(page) + 1}. ` : "");
    const choose = (event: Event) =>
      location.assign(routeLink((event.target as HTMLSelectElement).value));
    return html`<nav class="contents" aria-label="Lessons">
      ${parts.map(
        (part) => html`<div><span>${part.title}</span>
          ${part.pages.map((page) => html`<a href=${routeLink(page.name)} aria-current=${page === current ? "page" : nothing}>${page.short}</a>`)}</div>`,
      )}
      <select aria-label="Lesson" @change=${choose}>
        ${parts.map(
          (part) => html`<optgroup label=${part.title}>
            ${part.pages.map((page) => html`<option value=${page.name} .selected=${page === current}>${number(page)}${page.short}</option>`)}</optgroup>`,
        )}
      </select></nav>`;
  }

  private renderLesson(page: Page, [chart, words]: [string, string]) {
    const { title, lead, rest } = sections(page);
    const { listing } = page;
    const openSandbox = (event: Event) => {
      const params = this.figure ? addressOf(this.figure) : new URLSearchParams();
      (event.currentTarget as HTMLAnchorElement).href = routeLink("sandbox", {
        from: page.name,
        ...Object.fromEntries(params),
      });
    };
    return html`<article class="lesson" tabindex="-1" @pointerover=${this.point} @pointerout=${this.point} @focusin=${this.point} @focusout=${this.point}>
      <header>${title}</header>
      <div class="prose lead">${lead}</div>
      <switchlab-figure scene=${page.name} @switchlab-step=${this.remember} @switchlab-change=${this.remember}></switchlab-figure>
      <div class="prose rest">${rest}
        <p class="links"><a href=${routeLink("machine", { chart })}>On your machine: ${words}</a>
          <a href=${routeLink("sandbox", { from: page.name })} @click=${openSandbox}>Edit this scene in the sandbox</a></p></div>
      ${
        listing
          ? html`<section class="listing"><div class="row"><h2>${listing.title}</h2>
              <button @click=${() => navigator.clipboard.writeText(listing.code)}>Copy</button>
              <button @click=${() => download(listing.file, listing.code)}>Save ${listing.file}</button></div>
            <pre tabindex="0" role="region" aria-label=${listing.file}><code>${listing.code}</code></pre></section>`
          : nothing
      }</article>`;
  }
}

define("switchlab-course", CourseElement);
