// The class's files. The browser's storage owns them, and the core's class is kept in step with it,
// whether they were given here, in another tab or on an earlier visit.
import type { ClassReport } from "../../build/generated/class.ts";
import { type Handle, MAX_READ_BYTES, open } from "../../wasm/client.ts";
import { isInFolder, type NamedFile, PASTED } from "../shared/files.ts";
import type { ResultsFile } from "../shared/machine.ts";
import { Shelf } from "../shared/storage.ts";
import { Store } from "../shared/store.ts";

/** A file's contents, or why it could not be read. */
export interface Contents {
  bytes?: ArrayBuffer;
  problem?: string;
}

export interface RosterState {
  report?: ClassReport | undefined;
  reading?: { done: number; total: number } | undefined;
  /** The paths whose contents the last files given took the place of. */
  replaced?: string[];
  problem?: string;
}

/** Files read ahead, so that the core never waits for the disk or for the page. */
const BATCH = 16;

const contentsOf = ({ read }: NamedFile): Promise<Contents> =>
  read()
    .then(async (blob) => ({ bytes: await blob.slice(0, MAX_READ_BYTES).arrayBuffer() }))
    .catch((error: Error) => ({ problem: error.message }));

function areEqual(a: Contents, b: Contents) {
  const [first, second] = [new Uint8Array(a.bytes ?? []), new Uint8Array(b.bytes ?? [])];
  return first.length === second.length && first.every((byte, index) => byte === second[index]);
}

class Roster {
  readonly files = new Shelf<Contents>("class");
  readonly state = new Store<RosterState>({});
  /** What the core has been given, by path. */
  private readonly known = new Map<string, Contents>();
  private handle: Promise<Handle> | undefined;
  private queue = this.files.ready;
  private isCatchingUp = false;

  constructor() {
    this.files.items.subscribe(() => {
      if (this.isCatchingUp) return;
      this.isCatchingUp = true;
      this.enqueue(() => this.catchUp());
    });
  }

  /** A path that is given again takes the place of its earlier file. */
  add(files: NamedFile[]) {
    this.enqueue(async () => {
      const replaced: string[] = [];
      this.update({ replaced: [], problem: "" });
      for (let done = 0; done < files.length; done += BATCH) {
        this.update({ reading: { done, total: files.length } });
        const batch = files.slice(done, done + BATCH);
        const reads = batch.map(contentsOf);
        for (const [index, file] of batch.entries()) {
          const path = file.path === PASTED ? this.nameForPaste() : file.path;
          const contents = (await reads[index]) as Contents;
          const earlier = this.files.items.value.get(path);
          if (earlier && !areEqual(earlier, contents)) replaced.push(path);
          if (await this.tellCore(path, contents)) this.files.put(path, contents);
          else if (earlier) this.files.remove(path);
        }
      }
      this.update({ replaced });
    });
  }

  remove(paths: Iterable<string>) {
    this.update({ replaced: [], problem: "" });
    for (const path of paths) this.files.remove(path);
  }

  async hasFiles() {
    await this.queue;
    return this.files.items.value.size > 0;
  }

  resultsAt(path: string): ResultsFile | undefined {
    const bytes = this.files.items.value.get(path)?.bytes;
    return bytes && { name: path, text: new TextDecoder().decode(bytes) };
  }

  async csv() {
    return (await this.core()).call<string>("class_csv");
  }

  private core() {
    this.handle ??= open("class_open");
    return this.handle;
  }

  private update(changes: RosterState) {
    this.state.value = { ...this.state.value, ...changes };
  }

  private enqueue(work: () => Promise<void>) {
    const complain = (error: Error) => this.update({ problem: error.message });
    this.queue = this.queue
      .then(work)
      .catch(complain)
      .then(() => this.readReport())
      .catch(complain);
  }

  /** Pastes have no path, and one student's must not replace another's. */
  private nameForPaste() {
    let number = 1;
    while (this.files.items.value.has(`${PASTED} ${number}`)) number++;
    return `${PASTED} ${number}`;
  }

  /** Returns whether the file has a row. The others are only listed, and are not kept. */
  private async tellCore(path: string, contents: Contents) {
    const request = { path, in_folder: isInFolder(path), problem: contents.problem };
    const core = await this.core();
    const hasRow = await core.call<boolean>("class_add", request, new Blob([contents.bytes ?? ""]));
    if (hasRow) this.known.set(path, contents);
    else this.known.delete(path);
    return hasRow;
  }

  private async catchUp() {
    this.isCatchingUp = false;
    const files = this.files.items.value;
    const unknown = [...files].filter(([path, contents]) => this.known.get(path) !== contents);
    for (const [done, [path, contents]] of unknown.entries()) {
      if (done % BATCH === 0) this.update({ reading: { done, total: unknown.length } });
      await this.tellCore(path, contents);
    }
    for (const path of this.known.keys()) {
      if (files.has(path)) continue;
      this.known.delete(path);
      await (await this.core()).call("class_remove", { path });
    }
  }

  /** An emptied class starts afresh, without the list of what was passed over. */
  private async readReport() {
    const core = await this.core();
    if (this.known.size > 0) {
      this.update({ report: await core.call<ClassReport>("class_report"), reading: undefined });
      return;
    }
    core.close();
    this.handle = undefined;
    this.state.value = {};
  }
}

let theRoster: Roster | undefined;

/** It reads the browser's storage, so it is made when first needed. */
export function roster() {
  theRoster ??= new Roster();
  return theRoster;
}
