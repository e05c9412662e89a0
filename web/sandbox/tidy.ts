// JSON as a person would lay it out.

const LINE = 58;

/** JSON with each value on one line where it fits. */
export function tidy(value: unknown, indent = ""): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const isList = Array.isArray(value);
  const [open, close] = isList ? "[]" : "{}";
  const members = Object.entries(value).map(
    ([key, member]) => (isList ? "" : `${JSON.stringify(key)}: `) + tidy(member, `${indent}  `),
  );
  const inline = members.join(", ");
  const fits = indent.length + inline.length < LINE && !inline.includes("\n");
  if (fits) return open + inline + close;
  return `${open}\n${members.map((member) => `${indent}  ${member}`).join(",\n")}\n${indent}${close}`;
}
