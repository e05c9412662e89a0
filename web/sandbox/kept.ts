// What the sandbox keeps in the browser's storage.
//
// Each tab keeps its bench: the one or two drafts that are open. Besides that, every draft that has
// been typed in or loaded stays on a shelf until the reader deletes it, so that no link, file or
// other tab can take it away. Traces have their own shelf, and are written only once.
import { keepWork, Shelf } from "../shared/storage.ts";
import { Store } from "../shared/store.ts";
import { type Draft, newKey } from "./draft.ts";

/** A draft with only the key of each trace. */
type KeptDraft = Omit<Draft, "traces"> & { traces: Record<string, string> };
type Shelved = KeptDraft & { time: number };

export interface Bench<D = Draft> {
  drafts: D[];
  /** The second draft is kept while it is not shown. */
  comparing: boolean;
  editing: number;
  sweep: { knob: string; measure: string };
}

function withKeys({ traces, ...draft }: Draft): KeptDraft {
  const keys = Object.entries(traces).map(([name, { key }]) => [name, key]);
  return { ...draft, traces: Object.fromEntries(keys) };
}

const areAlike = (a: KeptDraft, b: KeptDraft) =>
  a.text === b.text && String(Object.values(a.traces)) === String(Object.values(b.traces));

export class Kept {
  private readonly work = new Store<Bench<KeptDraft> | undefined>(undefined);
  private readonly traces = new Shelf<string>("sandbox-traces");
  readonly shelf = new Shelf<Shelved>("sandbox-drafts");

  /** The bench as it was left, if it was. */
  async open(): Promise<Bench | undefined> {
    await Promise.all([keepWork("sandbox", this.work), this.shelf.ready, this.traces.ready]);
    this.dropUnusedTraces();
    const bench = this.work.value;
    return bench && { ...bench, drafts: bench.drafts.map((draft) => this.withTexts(draft)) };
  }

  keep(bench: Bench) {
    for (const { key, text } of bench.drafts.flatMap(({ traces }) => Object.values(traces)))
      if (!this.traces.items.value.has(key)) this.traces.put(key, text);
    const before = this.work.value?.drafts ?? [];
    const drafts = bench.drafts.map(withKeys);
    this.work.value = { ...bench, drafts };

    for (const draft of drafts)
      if (!draft.origin && !this.keyOf(draft))
        this.shelf.put(newKey(), { ...draft, time: Date.now() });
    // An edit takes the place of the version before it. A draft that was replaced stays.
    for (const [index, old] of before.entries()) {
      const wasEdited = drafts[index]?.id === old.id && !this.isOpen(old);
      const key = wasEdited && this.keyOf(old);
      if (key) this.shelf.remove(key);
    }
  }

  /** The drafts on the shelf that are not open, newest first. */
  earlier() {
    return [...this.shelf.items.value]
      .filter(([, draft]) => !this.isOpen(draft))
      .map(([key, { time, ...draft }]) => ({ key, time, draft: this.withTexts(draft) }))
      .sort((a, b) => b.time - a.time);
  }

  delete(key: string) {
    this.shelf.remove(key);
    this.dropUnusedTraces();
  }

  private isOpen(draft: KeptDraft) {
    return this.work.value?.drafts.some((open) => areAlike(open, draft));
  }

  private keyOf(draft: KeptDraft) {
    return [...this.shelf.items.value].find(([, shelved]) => areAlike(shelved, draft))?.[0];
  }

  private withTexts({ traces, ...draft }: KeptDraft): Draft {
    const found = Object.entries(traces).flatMap(([name, key]) => {
      const text = this.traces.items.value.get(key);
      return text === undefined ? [] : [[name, { key, text }]];
    });
    return { ...draft, traces: Object.fromEntries(found) };
  }

  private dropUnusedTraces() {
    const drafts = [...this.shelf.items.value.values(), ...(this.work.value?.drafts ?? [])];
    const used = new Set(drafts.flatMap(({ traces }) => Object.values(traces)));
    for (const key of this.traces.items.value.keys()) if (!used.has(key)) this.traces.remove(key);
  }
}
