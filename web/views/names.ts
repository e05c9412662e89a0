// A task's name where there is room for only a letter or two. Every view shortens it the same way.

export interface Named {
  name: string;
}

/** "Hog12" is the stem "Hog" and the number "12". */
export const stemOf = (name: string) => name.replace(/(\D)\d+$/, "$1");

function sharedLength(a: string[], b: string[]) {
  const differs = a.findIndex((letter, index) => letter !== b[index]);
  return differs < 0 ? a.length : differs;
}

/** The initial, the letter that tells the stem from those like it, and the number: Pong2 is Po2. */
function abbreviate(name: string, stems: string[]) {
  const stem = stemOf(name);
  const letters = [...stem];
  const others = stems.filter((other) => other !== stem);
  const shared = Math.max(0, ...others.map((other) => sharedLength(letters, [...other])));
  const telling = shared > 0 ? (letters[shared] ?? "") : "";
  return `${letters[0] ?? ""}${telling}${name.slice(stem.length)}`;
}

function shortenAll(tasks: Named[]) {
  const names = [...new Set(tasks.map(({ name }) => name))];
  const stems = [...new Set(names.map(stemOf))];
  const shorts = new Map(names.map((name) => [name, abbreviate(name, stems)]));
  const uses = new Map<string, number>();
  for (const short of shorts.values()) uses.set(short, (uses.get(short) ?? 0) + 1);
  for (const [name, short] of shorts) if (uses.get(short) !== 1) shorts.set(name, name);
  return shorts;
}

const shortened = new WeakMap<Named[], Map<string, string>>();

/** No other of these tasks has the same short name. With no task, it is empty. */
export function shortName(task: Named | undefined, tasks: Named[]) {
  if (!shortened.has(tasks)) shortened.set(tasks, shortenAll(tasks));
  return shortened.get(tasks)?.get(task?.name ?? "") ?? "";
}
