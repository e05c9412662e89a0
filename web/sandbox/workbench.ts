// The sandbox's state: its one or two panes, kept in the browser's storage at every change.
//
// The address only mirrors the first draft, so that it can be shared. It is read when the reader
// follows a link, and not when they reload or go back to an entry in the history that the sandbox
// has already shown, since the address in that may be older than the draft.
import { type Route, replaceRoute } from "../shared/route.ts";
import { type Draft, newKey } from "./draft.ts";
import { type Bench, Kept } from "./kept.ts";
import { draftFromLink, draftFromScene, draftPartOf, linkTo, placeOf, showPlace } from "./link.ts";
import { loadEditor } from "./load-editor.ts";
import { Pane } from "./pane.ts";

type Layout = Omit<Bench, "drafts">;

const AT_END = new URLSearchParams({ step: "end" });

const areEqual = (a: object | undefined, b: object) => JSON.stringify(a) === JSON.stringify(b);

export class Workbench {
  readonly kept = new Kept();
  readonly panes: Pane[] = [];
  layout: Layout = { comparing: false, editing: 0, sweep: { knob: "", measure: "elapsed" } };
  /** Says what became of the draft that a link replaced. */
  notice = "";
  private keptParts: unknown[] = [];

  constructor(
    private readonly root: ShadowRoot,
    private readonly changed: () => void,
  ) {}

  /** The pane that is being edited. */
  get pane() {
    return this.panes[this.layout.editing] as Pane;
  }

  get shown() {
    return this.panes.slice(0, this.layout.comparing ? 2 : 1);
  }

  /** Brings back what was kept. On a first visit there is no pane until a route has been followed. */
  async open() {
    const [bench] = await Promise.all([this.kept.open(), loadEditor()]);
    this.kept.shelf.items.subscribe(this.changed);
    if (!bench) return;
    const { drafts, ...layout } = bench;
    this.layout = layout;
    for (const draft of drafts) this.addPane(draft);
    this.keptParts = this.parts;
  }

  async follow({ params, visit }: Route) {
    const link = draftPartOf(params);
    const [first] = this.panes;
    const isOwn = first && (visit || areEqual(linkTo(first.draft), link));
    try {
      if (!isOwn && Object.keys(link).length > 0) this.takeLinked(await draftFromLink(link));
    } finally {
      if (this.panes.length === 0) this.startWithExample(await draftFromScene(""));
    }
    if (params.size > 0) showPlace(this.first.figure, params);
  }

  showInAddress() {
    const { draft, figure } = this.first;
    replaceRoute("sandbox", { ...linkTo(draft), ...placeOf(figure) });
  }

  arrange(changes: Partial<Layout>) {
    this.layout = { ...this.layout, ...changes };
    this.keep();
  }

  /** Undo brings the old draft back, and so do the earlier drafts if it was the reader's own. */
  replace(draft: Draft) {
    this.pane.editor.change({ ...draft, id: newKey() });
    showPlace(this.pane.figure, AT_END);
  }

  /** The second scenario starts as a copy of the first, and is then kept even while it is hidden. */
  toggleComparing() {
    const { first } = this;
    if (this.panes.length === 1) {
      const { figure } = this.addPane({ ...first.draft, id: newKey() });
      showPlace(figure, new URLSearchParams(placeOf(first.figure)));
    }
    const comparing = !this.layout.comparing;
    this.arrange({ comparing, editing: comparing ? 1 : 0 });
  }

  private get first() {
    return this.panes[0] as Pane;
  }

  /** Each of these is a new object whenever it changes. */
  private get parts() {
    return [this.layout, ...this.panes.map(({ draft }) => draft)];
  }

  private takeLinked(draft: Draft) {
    if (this.panes.length === 0) {
      this.addPane(draft);
      this.keep();
      return;
    }
    const replacesWork = !this.first.draft.origin;
    this.arrange({ editing: 0 });
    this.replace(draft);
    if (replacesWork)
      this.notice = "This is the link's scenario. Your own is under Your earlier drafts.";
  }

  /** There is nothing to keep until the reader changes it. */
  private startWithExample(draft: Draft) {
    this.addPane(draft);
    this.keptParts = this.parts;
  }

  private addPane(draft: Draft) {
    const pane = new Pane(draft, this.root, () => this.keep());
    const editing = this.panes.length;
    // Turning a knob edits that figure's text, which Undo and Save should then act on.
    pane.figure.addEventListener("switchlab-change", () => this.arrange({ editing }));
    this.panes.push(pane);
    return pane;
  }

  /** A pane also reports each step of its figure, which changes nothing that is kept. */
  private keep() {
    const { parts } = this;
    if (parts.some((part, index) => part !== this.keptParts[index])) {
      this.keptParts = parts;
      this.notice = "";
      this.kept.keep({ ...this.layout, drafts: this.panes.map(({ draft }) => draft) });
    }
    this.changed();
  }
}
