// The address bar: `#tlb?processes=7` is the route named tlb, with one parameter.

export interface Route {
  name: string;
  params: URLSearchParams;
}

export function currentRoute(): Route {
  const [, name = "", query] = /^#?([^?]*)\??(.*)/.exec(location.hash) ?? [];
  return { name: name.toLowerCase(), params: new URLSearchParams(query) };
}

export function routeLink(name: string, params: Record<string, string> | URLSearchParams = {}) {
  const query = String(new URLSearchParams(params));
  return `#${name}${query && `?${query}`}`;
}

let pending: ReturnType<typeof setTimeout> | undefined;

/** Records the current state in the address bar, with no navigation and no history entry. */
export function replaceRoute(name: string, params: Record<string, string> | URLSearchParams) {
  // Browsers refuse a flood of changes, as from a dragged slider, so only the last is made.
  const from = location.hash;
  clearTimeout(pending);
  pending = setTimeout(() => {
    if (location.hash === from) history.replaceState(null, "", routeLink(name, params));
  }, 100);
}
