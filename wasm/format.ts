// Numbers as the core writes them. This runs in the page's own thread (wasm/format.c says why).
import type { Unit } from "../build/generated/frame.ts";

/** The module in hexadecimal, which a server compresses better than base64. */
declare const FORMAT_WASM: string;

type Formats = Record<Unit, (value: number) => number> & { memory: WebAssembly.Memory };

const decoder = new TextDecoder();
let formats: Formats | undefined;

function instantiate(): Formats {
  const bytes = Uint8Array.from(FORMAT_WASM.match(/../g) ?? [], (byte) => parseInt(byte, 16));
  return new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports as Formats;
}

/** 1,234; 4.82 µs; 1.5 MiB; 12.3%; 1.25×. */
export function formatValue(value: number, unit: Unit = "count"): string {
  formats ??= instantiate();
  const text = new Uint8Array(formats.memory.buffer, formats[unit](value));
  return decoder.decode(text.subarray(0, text.indexOf(0)));
}

export const wholePercent = (fraction: number) =>
  formatValue(Math.round(100 * fraction) / 100, "fraction");
