// The picture on screen: slides what has moved, dims what the prose is not pointing at, and says
// what is under the pointer.
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Palette } from "../shared/palette.ts";
import { drawPicture, svgOf } from "../views/picture.ts";
import type { Drawing, Shot } from "../views/view.ts";

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** The core refuses a scenario that no view could draw, so an exception here is never the author's. */
function renderFault(error: Error) {
  console.error("Switchlab could not draw a step.", error);
  return html`<p class="error" role="alert">Switchlab could not draw this step. The fault is in Switchlab, not in the scenario: ${error.message}</p>`;
}

/** A part stays lit if it is named, holds one that is, or lies within one. */
function dimAllBut(names: string[], root: ParentNode) {
  const parts = [...root.querySelectorAll<SVGElement>("[data-part]")];
  const named = parts.filter((part) => names.includes(part.dataset.part ?? ""));
  for (const part of parts) {
    const lit = named.some((other) => other.contains(part) || part.contains(other));
    part.classList.toggle("dimmed", named.length > 0 && !lit);
  }
}

export class Stage {
  private drawing: Drawing | undefined;
  private pointer: { x: number; y: number } | undefined;
  private readonly places = new WeakMap<Element, string>();

  constructor(
    private readonly redraw: () => void,
    private readonly seek: (time_ns: number) => void,
  ) {}

  render(shot: Shot, width: number, palette: Palette, progress: number | undefined) {
    const point = (event: PointerEvent) => {
      const box = (event.currentTarget as Element).getBoundingClientRect();
      const scale = width / box.width; // Slides are scaled by CSS.
      this.pointer = {
        x: (event.clientX - box.left) * scale,
        y: (event.clientY - box.top) * scale,
      };
      this.redraw();
    };
    const leave = (event: PointerEvent) => {
      if (event.pointerType === "touch") return;
      this.pointer = undefined;
      this.redraw();
    };
    const click = () => {
      const time = this.pointer && this.tip()?.time?.(this.pointer.x);
      if (time !== undefined) this.seek(time);
    };
    const picture = guard([shot, width, palette], () => {
      try {
        this.drawing = drawPicture(shot, width, palette);
        return svgOf(this.drawing, width, shot.frame.caption || shot.outline.title || "Figure");
      } catch (error) {
        this.drawing = undefined;
        return renderFault(error as Error);
      }
    });
    return html`<div class="picture ${this.tip()?.time ? "seeks" : ""}" @pointermove=${point} @pointerdown=${point} @pointerleave=${leave} @click=${click}>
      ${picture}${this.renderTip(width)}
      ${progress === undefined ? nothing : html`<progress aria-label="Simulating" value=${progress}></progress>`}</div>`;
  }

  /** Call after each render. */
  animate(root: ParentNode, duration: number, highlight: string) {
    const still = prefersStillness();
    let moved = 0;
    for (const element of root.querySelectorAll("[data-moves]")) {
      const to = element.getAttribute("transform")?.replace(/\((.*) (.*)\)/, "($1px, $2px)") ?? "";
      const from = this.places.get(element);
      this.places.set(element, to);
      if (!from || from === to || still) continue;
      const timing = {
        duration,
        delay: (duration / 12) * moved++,
        easing: "ease-in-out",
        fill: "backwards",
      } as const;
      element.animate({ transform: [from, to] }, timing);
    }
    dimAllBut(highlight.split(" "), root);
  }

  forgetPointer() {
    this.pointer = undefined;
  }

  private tip() {
    const { x = -1, y = -1 } = this.pointer ?? {};
    return this.drawing?.tips?.findLast(
      (tip) => x >= tip.x && x < tip.x + tip.w && y >= tip.y && y < tip.y + tip.h,
    );
  }

  private renderTip(width: number) {
    const tip = this.tip();
    if (!tip || !this.pointer) return nothing;
    const { x, y } = this.pointer;
    const words = typeof tip.text === "string" ? tip.text : tip.text(x, y);
    const across = (100 * x) / width;
    const place = `left:${across}%;top:${y + 20}px;translate:${-across}%`;
    return words ? html`<div class="tip" role="tooltip" .style=${place}>${words}</div>` : nothing;
  }
}
