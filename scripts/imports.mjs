// Prints the linker's options that make the core export all that a shared library imports from it.
// Usage: imports.mjs LIBRARY
import { readFileSync } from "node:fs";

/** The core exports the first two anyway, and wasm/library.ts chooses the others. */
const provided = ["memory", "__indirect_function_table", "__memory_base", "__table_base"];

const library = new WebAssembly.Module(readFileSync(process.argv[2]));
for (const { name } of WebAssembly.Module.imports(library))
  if (!provided.includes(name)) console.log(`-Wl,--export=${name}`);
