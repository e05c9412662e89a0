// Back, Forward and a reload return to where the reader was on the page. The browser would do that
// by itself, but it tries before the figures and charts have given the page its height.
import { type Route, recordScroll, writeVisit } from "../shared/route.ts";

let stopReturning = () => {};

/** Scrolls as the page grows, until it is there or the reader does something. */
function returnTo(scroll: number) {
  const growth = new ResizeObserver(() => {
    scrollTo(0, scroll);
    if (Math.abs(scrollY - scroll) < 1) growth.disconnect();
  });
  growth.observe(document.body);
  stopReturning = () => growth.disconnect();
}

/** Call it at each new address. */
export function restoreScroll({ visit }: Route) {
  stopReturning();
  if (visit) returnTo(visit.scroll);
  else recordScroll();
}

export function trackScroll() {
  history.scrollRestoration = "manual";
  addEventListener("scroll", recordScroll);
  for (const type of ["wheel", "pointerdown", "keydown"])
    addEventListener(type, () => stopReturning(), { capture: true, passive: true });
  const beforeLink = (event: Event) => {
    if (!event.composedPath().some((node) => node instanceof HTMLAnchorElement)) return;
    recordScroll();
    writeVisit();
  };
  addEventListener("click", beforeLink, { capture: true });
}
