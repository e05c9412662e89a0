// Links a shared library into the running core, by WebAssembly's conventions for dynamic linking.
//
// The library has no memory of its own. It is given a piece of the core's for its data, and the end
// of the core's table for its function pointers. It imports the core's functions by name, and reads
// the addresses of the core's data and functions from a global offset table, or GOT.

export interface Linkable {
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
  /** Returns zeroed memory. */
  bridge_allocate(size: number): number;
}

/** The numbers at the start of a section. Each is in LEB128: seven bits to a byte, lowest first. */
function* numbersIn(section: ArrayBuffer): Generator<number, undefined> {
  let number = 0;
  let weight = 1;
  for (const byte of new Uint8Array(section)) {
    number += (byte & 0x7f) * weight;
    weight *= 0x80;
    if (byte & 0x80) continue;
    yield number;
    number = 0;
    weight = 1;
  }
}

function needsOf(library: WebAssembly.Module) {
  const [section] = WebAssembly.Module.customSections(library, "dylink.0");
  const [_kind, _length, data_bytes = 0, alignmentBits = 0, tableSlots = 0] = numbersIn(
    section as ArrayBuffer,
  );
  return { data_bytes, alignment: 2 ** alignmentBits, tableSlots };
}

const globalOf = (value: number, mutable = false) =>
  new WebAssembly.Global({ value: "i32", mutable }, value);

export async function linkLibrary(core: Linkable, bytes: Promise<ArrayBuffer>) {
  const library = await WebAssembly.compile(await bytes);
  const { data_bytes, alignment, tableSlots } = needsOf(library);
  const table = core.__indirect_function_table;
  const room = core.bridge_allocate(data_bytes + alignment);
  const env = {
    ...core,
    __memory_base: globalOf(Math.ceil(room / alignment) * alignment),
    __table_base: globalOf(table.grow(tableSlots)),
  };

  const data: WebAssembly.ModuleImports = {};
  const functions: WebAssembly.ModuleImports = {};
  for (const { module, name } of WebAssembly.Module.imports(library)) {
    const symbol = Reflect.get(core, name);
    if (module === "GOT.mem") data[name] = globalOf(symbol.value, true);
    if (module === "GOT.func") functions[name] = globalOf(table.grow(1, symbol), true);
  }

  const imports = { env, "GOT.mem": data, "GOT.func": functions };
  const { exports } = await WebAssembly.instantiate(library, imports);
  // These write the addresses that the library's own data holds. Linkers differ in which they export.
  for (const name of ["__wasm_apply_data_relocs", "__wasm_call_ctors"])
    (exports[name] as (() => void) | undefined)?.();
  return exports;
}
