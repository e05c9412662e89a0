// The client with the calls that only the page makes, which are a library apart (mk/web.mk).
// Importing it starts the core, which overlaps that with the page's own start.
import { connect } from "./client.ts";

declare const PACKED_PAGE_WASM: string;

connect().then((post) => post({ packedLibrary: PACKED_PAGE_WASM }));

export * from "./client.ts";
