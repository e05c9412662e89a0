// Files as the reader gives them: chosen, dropped or pasted, alone or in folders.
import { MAX_READ_BYTES } from "../../wasm/client.ts";

export interface NamedFile {
  /** With its folders, so that files of one name stay apart. */
  path: string;
  read(): Promise<string>;
}

/** A FileReader follows a byte-order mark, so UTF-16 from PowerShell opens too. UTF-16 takes two
 * bytes for a character, so twice the limit is read, and the core still sees that it is too long. */
export const readBlob = (blob: Blob) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(blob.slice(0, 2 * (MAX_READ_BYTES + 1)));
  });

const named = (path: string, file: () => File | Promise<File>): NamedFile => ({
  path,
  read: async () => readBlob(await file()),
});

/** What systems leave in folders and archives, such as .DS_Store, is nobody's submission. */
const isLitter = (path: string) => /\/(\.|__MACOSX\/|(Thumbs\.db|desktop\.ini)$)/i.test(path);

const inOrder = (files: NamedFile[]) =>
  files.filter(({ path }) => !isLitter(path)).sort((a, b) => (a.path < b.path ? -1 : 1));

export const chosenFiles = (files: Iterable<File>) =>
  inOrder([...files].map((file) => named(file.webkitRelativePath || file.name, () => file)));

async function filesUnder(entry: FileSystemEntry): Promise<NamedFile[]> {
  if (entry.isFile) {
    const file = () => new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return [named(entry.fullPath.slice(1), file)];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: NamedFile[] = [];
  for (;;) {
    // A folder is listed a hundred entries at a time.
    const entries = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (entries.length === 0) return files;
    files.push(...(await Promise.all(entries.map(filesUnder))).flat());
  }
}

/** Chromium's own way into a folder. The standard one above fails there on a page opened from disk. */
type Handle =
  FileSystemFileHandle | { kind: "directory"; name: string; values(): AsyncIterable<Handle> };
type Item = DataTransferItem & { getAsFileSystemHandle?(): Promise<Handle> };

async function filesOf(handle: Handle, path = handle.name): Promise<NamedFile[]> {
  if (handle.kind === "file") return [named(path, () => handle.getFile())];
  const lists = [];
  for await (const child of handle.values())
    lists.push(await filesOf(child, `${path}/${child.name}`));
  return lists.flat();
}

/** The files of a drop or a paste, or else its text. Call it during the event. */
export async function transferredFiles(transfer: DataTransfer): Promise<NamedFile[]> {
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  if (items.length === 0) return [pasted(transfer.getData("text/plain"))];
  const lists = items.map((item: Item) => {
    const entry = item.webkitGetAsEntry();
    if (!entry?.isDirectory) return chosenFiles([item.getAsFile() as File]);
    return item.getAsFileSystemHandle?.().then(filesOf) ?? filesUnder(entry);
  });
  return inOrder((await Promise.all(lists)).flat());
}

export const pasted = (text: string): NamedFile => ({
  path: "Pasted text",
  read: async () => text,
});
