// Prints a TypeScript type for each definition in a schema.
// Usage: types.mjs SCHEMA
import { compileFromFile } from "json-schema-to-typescript";

const [schema] = process.argv.slice(2);
const types = await compileFromFile(schema, {
  bannerComment: `// Generated from ${schema}.`,
  unreachableDefinitions: true,
  // An object that the schema leaves open is typed by its known fields, so a misspelling is caught.
  additionalProperties: false,
});
process.stdout.write(types);
