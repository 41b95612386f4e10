/** Turns a guest's module into one that runs in the guest's own memory, under its limits. */
import { Code, expression } from '../engine/wasm/code.ts';
import { type Export, type Import, type Limits, signatureOf } from '../engine/wasm/module.ts';
import { readModule } from '../engine/wasm/read.ts';
import { rewriteBody } from './body.ts';
import { isRoot, lower, type Meter, REFERENCE_BITS } from './conventions.ts';
import { writeInitialiser } from './initialiser.ts';
import { type PlacedGlobal, type PlacedTable, Plan, type Signature } from './plan.ts';
import { Target } from './target.ts';

/** The reader's objects, for a module that is all short entries. */
const READER_BYTES_PER_BYTE = 64;

/** What `lib` needs in order to make an instance. Plain data. */
export interface Description {
  /** An `entry` is the place of the code that calls a function of this type for `lib`. */
  types: (Signature & { entry: number })[];
  imports: Import[];
  exports: Export[];
  /** The bytes of a Uint32Array of their types. */
  functions: Uint8Array;
  tables: PlacedTable[];
  memory: Limits | undefined;
  globals: (Omit<PlacedGlobal, 'initial'> & { isImported: boolean })[];
  tags: number[];
  custom: { name: string; start: number; length: number }[];
  importsOffset: number;
  contextSize: number;
  /** The `entry` that makes a new instance ready. */
  initialiser: number;
  hasRoots: boolean;
}

export interface Rewritten {
  bytes: Uint8Array<ArrayBuffer>;
  description: Description;
  /** What the host holds for as long as it has the module, and needs besides while it compiles one function. */
  hostBytes: number;
  compilerBytes: number;
}

/** An import that is a function of another instance is called there, and any other through `lib`. */
function writeImport(target: Target, type: Signature, index: number): Code {
  const code = new Code(type.params.length + 1);
  const reference = code.local('i64');
  target.context(code).i64_load(target.plan.importsOffset + (index << REFERENCE_BITS));
  target.identity(code.tee(reference)).i64(target.plan.referenceTo(index)).i64_or().i64_eq();
  code.if(() => {
    target.writeCallback(code, target.plan.importCallback(index), type);
    code.return();
  });
  for (const param of code.params) code.get(param);
  target.locate(code.get(reference), type, reference, type.params.length);
  return code[target.hasTailCalls ? 'return_call_indirect' : 'call_indirect'](target.functionType(type));
}

const entryFor = (target: Target, type: Signature): number =>
  target.shared(`entry ${signatureOf(type)}`, ['i32', 'i32'], [], (code, room, index) => {
    const results = type.results.map((result) => code.local(lower(result)));
    target.loadValues(code, type.params);
    code.get(room).get(index).call_indirect(target.functionType(type));
    for (const result of results.toReversed()) code.set(result);
    target.storeValues(code, type.results, results);
  });

function describe({ plan, hasRoots }: Target, entries: Map<Signature, number>, initialiser: number): Description {
  const { module } = plan;
  const holdsRoots = [...plan.functions, ...plan.tags].some(
    ({ params, results }) => params.some(isRoot) || results.some(isRoot),
  );
  return {
    types: plan.types.map((type) => ({ ...type, entry: entries.get(type) ?? 0 })),
    imports: module.imports,
    exports: module.exports,
    functions: new Uint8Array(Uint32Array.from(plan.functions, ({ index }) => index).buffer),
    tables: plan.tables,
    memory: plan.memory,
    globals: plan.globals.map(({ initial, ...global }) => ({ ...global, isImported: initial === undefined })),
    tags: plan.tags.map(({ index }) => index),
    custom: module.custom.map(({ name, bytes }) => ({ name, start: bytes.byteOffset, length: bytes.length })),
    importsOffset: plan.importsOffset,
    contextSize: plan.contextSize,
    initialiser,
    hasRoots: hasRoots || holdsRoots,
  };
}

/** `source` begins its buffer. Throws a `WebAssembly.CompileError` if it is not a module that can be run. */
export function rewrite(source: Uint8Array, meter: Meter): Rewritten {
  let readerBytes = 0;
  const module = readModule(source, (section, length) => {
    if (section !== 'bodies' && section !== 'data') readerBytes += length * READER_BYTES_PER_BYTE;
    meter.require(readerBytes);
    meter.affordPass(readerBytes);
  });
  const plan = new Plan(module);
  const target = new Target(plan, meter);
  const { builder } = target;
  const { functions, importedFunctions } = plan;

  const initialiser = writeInitialiser(target);
  module.bodies.forEach((body, position) => {
    const index = importedFunctions + position;
    target.define(target.functionIndex(index), rewriteBody(target, index, body));
  });
  functions.slice(0, importedFunctions).forEach((type, index) => {
    target.define(target.functionIndex(index), writeImport(target, type, index));
  });

  // The table has the module's functions by their own indices, then the entries, then what the host adds.
  const table = functions.map((_, index) => target.functionIndex(index));
  const entries = new Map([...new Set(functions)].map((type) => [type, table.push(entryFor(target, type)) - 1]));
  const initialise = builder.declare(['i32'], []);
  target.define(initialise, initialiser);
  table.push(target.shared('initialise', ['i32', 'i32'], [], (code, room) => code.get(room).call(initialise)));
  const enter = target.shared('enter', ['i32', 'i32', 'i32'], [], (code, room, index, entry) =>
    code
      .get(room)
      .get(index)
      .get(entry)
      .call_indirect(builder.type(['i32', 'i32'], [])),
  );
  builder.module.tables.push({ element: 'funcref', minimum: table.length });
  const offset = expression((code) => code.i32(0));
  builder.module.elements.push({ mode: { index: 0, offset }, type: 'funcref', items: table });
  builder.export('enter', enter);
  builder.export('table', 0, 'table');

  const { hostBytes, compilerBytes } = target;
  return {
    bytes: builder.finish(),
    description: describe(target, entries, table.length - 1),
    hostBytes,
    compilerBytes,
  };
}
