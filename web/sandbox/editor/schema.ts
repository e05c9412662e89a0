// What the schemas allow at a place in a scenario, and which names a template can use.
import frameSchema from "../../../schemas/frame.schema.json" with { type: "json" };
import machineSchema from "../../../schemas/machine.schema.json" with { type: "json" };
import scenarioSchema from "../../../schemas/scenario.schema.json" with { type: "json" };
import { MEMBER } from "./cursor.ts";

interface Schema {
  $ref?: string;
  anyOf?: Schema[];
  description?: string;
  type?: string | string[];
  enum?: unknown[];
  const?: unknown;
  examples?: string[];
  items?: Schema;
  properties?: Record<string, Schema>;
  propertyNames?: Schema;
  additionalProperties?: Schema | boolean;
}

export interface Named {
  name: string;
  description: string | undefined;
}

/** Nearly any field may be computed, and offering that everywhere would bury its own words. */
const COMPUTED = "#/definitions/computed";

/** The schema, and all that it refers to or chooses between. */
function formsOf(schema: Schema, root: object): Schema[] {
  const { $ref, anyOf = [] } = schema;
  if ($ref === COMPUTED) return [];
  const keys = $ref?.split("/").slice(1);
  const target = keys?.reduce((parent, key) => Reflect.get(parent, key), root);
  const others: Schema[] = target ? [target, ...anyOf] : anyOf;
  return [schema, ...others.flatMap((other) => formsOf(other, root))];
}

function memberOf({ items, properties = {}, additionalProperties }: Schema, key: string) {
  if (key === MEMBER) return items;
  if (Object.hasOwn(properties, key)) return properties[key];
  return typeof additionalProperties === "object" ? additionalProperties : undefined;
}

function formsAt(path: string[], start: object, root = start): Schema[] {
  let forms = formsOf(start, root);
  for (const key of path) forms = forms.flatMap((form) => formsOf(memberOf(form, key) ?? {}, root));
  return forms;
}

function scenarioFormsAt(path: string[]) {
  const isMachine = path[0] === "machine" || path[0] === "override";
  const asMachine = isMachine ? formsAt(path.slice(1), machineSchema) : [];
  return [...formsAt(path, scenarioSchema), ...asMachine];
}

const keysOf = (forms: Schema[]) =>
  forms.flatMap(({ properties = {}, propertyNames }) => [
    ...Object.keys(properties),
    ...((propertyNames?.enum ?? []) as string[]),
  ]);

function namedAt(path: string[], find: (path: string[]) => Schema[]): Named[] {
  return [...new Set(keysOf(find(path)))].map((name) => ({
    name,
    description: find([...path, name]).find((form) => form.description)?.description,
  }));
}

export const keysAt = (path: string[]) => namedAt(path, scenarioFormsAt);

export function valuesAt(path: string[]): unknown[] {
  const values = scenarioFormsAt(path).flatMap((form) => {
    if (form.type === "boolean") return [true, false];
    return "const" in form ? [form.const] : (form.enum ?? form.examples ?? []);
  });
  return [...new Set(values)];
}

/** The names of a run's state that can follow `path`. In `tasks.A.name`, A is a list's member. */
export function stateNamesAt(path: string[]): Named[] {
  const find = (keys: string[]) => formsAt(keys, frameSchema.definitions.State, frameSchema);
  const keys: string[] = [];
  for (const key of path) keys.push(find(keys).some(({ items }) => items) ? MEMBER : key);
  return namedAt(keys, find);
}
