import binaryen from 'binaryen';

/** The bytes of a module, from the fields of its text. */
export function assemble(fields) {
  const module = binaryen.parseText(`(module ${fields})`);
  const { All, GC, Strings, CustomDescriptors, CompactImports = 0 } = binaryen.Features;
  module.setFeatures(/struct|\(ref /.test(fields) ? All : All & ~(GC | Strings | CustomDescriptors | CompactImports));
  const bytes = module.emitBinary().slice();
  module.dispose();
  return bytes;
}

/** Guest code for a compiled module. */
export const moduleOf = (fields) => `new WebAssembly.Module(new Uint8Array([${assemble(fields)}]))`;

/** Guest code for the exports of an instance, whose imports from `host` are the given members. */
export const exportsOf = (fields, imports = '') =>
  `new WebAssembly.Instance(${moduleOf(fields)}, { host: { ${imports} } }).exports`;
