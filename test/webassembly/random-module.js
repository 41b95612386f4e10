// Valid modules that use every supported feature, always end, and often trap.
import { ModuleBuilder } from '../../runtime/engine/wasm/builder.ts';
import { Code, expression } from '../../runtime/engine/wasm/code.ts';
import { INSTRUCTIONS } from '../../runtime/engine/wasm/instructions.ts';
import { seeded } from '../support/values.js';

const NUMBERS = ['i32', 'i64', 'f32', 'f64'];
const CROSSING = [...NUMBERS, 'i32', 'i32', 'funcref', 'externref'];
const ALL = [...CROSSING, 'v128'];
const TYPED = Object.values(INSTRUCTIONS).filter(({ type }) => type !== undefined);
const PLAIN = TYPED.filter(({ immediate, width }) => width === 0 && /^(none|lane)$/.test(immediate));
const ACCESSES = TYPED.filter(({ width }) => width > 0);
const PAGE = 65_536;
const TABLE_SIZE = 8;

class FunctionWriter {
  constructor(world, { params, results }) {
    Object.assign(this, world);
    this.code = new Code(params.length);
    this.results = results;
    this.locals = params.map((type, index) => ({ type, index }));
    for (const type of [...this.types, 'i32']) this.locals.push({ type, index: this.code.local(type) });
    this.labels = [{ label: this.code.outermost, types: results }];
    this.handlers = [];
  }

  write() {
    this.spend().i32_eqz();
    this.code.if(() => this.values(this.results, 0).return());
    this.statements(4);
    return this.values(this.results, 3);
  }

  /** Pushes whether any steps are left. */
  spend() {
    const { code, steps } = this;
    return code.global_get(steps).i32(1).i32_sub().global_set(steps).global_get(steps).i32(0).i32_gt_s();
  }

  oneOf(choices, ...args) {
    this.random.pick(choices)(...args);
    return this.code;
  }

  local(type) {
    return this.random.pick(this.locals.filter((local) => local.type === type)).index;
  }

  within(label, types, write) {
    this.labels.push({ label, types });
    write();
    this.labels.pop();
    return this.code;
  }

  values(types, depth) {
    for (const type of types) this.value(type, depth);
    return this.code;
  }

  statements(depth) {
    for (let count = 1 + this.random.below(4); count > 0; count--) this.statement(depth);
    return this.code;
  }

  small(limit) {
    return this.code.i32(this.random.below(30) === 0 ? this.random.pick([limit, -1]) : this.random.below(limit));
  }

  nearEdge() {
    const { below, pick } = this.random;
    return pick([0, 0, 0, 100, 3000, PAGE - 64, PAGE - 40, below(6) === 0 ? pick([PAGE, -40]) : 9]) + below(32);
  }

  constant(type) {
    const { code } = this;
    const { below, pick } = this.random;
    if (type === 'i32') return code.i32(this.nearEdge());
    if (type === 'i64') return code.i64(BigInt(below(2 ** 32)) << BigInt(below(40)));
    if (type === 'v128') return code.v128_const(Uint8Array.from({ length: 16 }, () => below(256)));
    if (type === 'funcref' && below(5) > 0) return code.ref_func(below(this.functions.length));
    return type.endsWith('ref') ? code.ref_null(type) : code[`${type}_const`](pick([0, -0, 1.5, -7, 1e10, Infinity]));
  }

  address(depth) {
    const { code } = this;
    const local = () => code.get(this.local('i32'));
    const fresh = () => this.constant('i32').tee(this.local('i32'));
    const masked = () => this.value('i32', depth).i32(0xffff).i32_and();
    return this.oneOf([local, local, local, fresh, () => this.constant('i32'), masked]);
  }

  access({ name, type }, depth) {
    const { below, pick } = this.random;
    this.address(depth);
    this.values(type.params.slice(1), depth)[name](below(60) ? below(24) : pick([9000, PAGE, 2 ** 32 - 2]), 0);
  }

  /** The host is free to choose the bits of a NaN. */
  settle(name, type) {
    const { code } = this;
    const shape = /^f(32x4|64x2|32|64)/.exec(name)?.[0];
    if (shape === undefined || type === 'i32') return;
    const local = code.local(type);
    if (type === 'v128') code.tee(local).get(local).get(local)[`${shape}_eq`]().v128_and();
    else code.tee(local)[`${type}_const`](3).get(local).get(local)[`${type}_eq`]().select();
  }

  call(signature, depth, prefix = '') {
    const { below, pick } = this.random;
    const index = this.functions.indexOf(pick(this.functions.filter(({ type }) => type === signature.type)));
    this.values(signature.params, depth);
    if (below(3) > 0) return this.code[`${prefix}call`](index);
    return (below(8) > 0 ? this.code.i32(index) : this.small(TABLE_SIZE))[`${prefix}call_indirect`](signature.type);
  }

  value(type, depth) {
    const { code, random } = this;
    const inner = depth - 1;
    const giving = (list) => list.filter((entry) => `${(entry.type.results ? entry.type : entry).results}` === type);
    const global = this.globals.find((entry) => entry.type === type);
    const leaves = [() => this.constant(type), () => code.get(this.local(type)), () => code.global_get(global.index)];
    if (depth <= 0) return this.oneOf(leaves);
    const choices = [
      ...leaves,
      () => this.value(type, inner).tee(this.local(type)),
      () => this.values([type, type, 'i32'], inner).select_typed(type),
      () => this.structure([type], inner),
      ...giving(this.functions).map((signature) => () => this.call(signature, inner)),
    ];
    if (type === 'funcref' || type === 'externref')
      choices.push(() => this.small(TABLE_SIZE).table_get(this.tables[type]));
    if (type === 'i32') {
      choices.push(() =>
        this.oneOf([
          () => code.memory_size(),
          () => code.i32(random.below(2)).memory_grow(),
          () => code.table_size(1),
          () => this.value('externref', inner).i32(random.below(3)).table_grow(1),
          () => this.value(random.pick(['funcref', 'externref']), inner).ref_is_null(),
        ]),
      );
    }
    if (!type.endsWith('ref')) {
      const compute = () => {
        const { name, type: signature } = random.pick(giving(PLAIN));
        this.values(signature.params, inner)[name](random.below(2));
        this.settle(name, type);
      };
      const load = () => this.access(random.pick(giving(ACCESSES)), inner);
      choices.push(compute, compute, compute, compute, load, load, load);
    }
    return this.oneOf(choices);
  }

  structure(results, depth) {
    const { code, random } = this;
    const params = random.below(4) === 0 ? [random.pick(this.types)] : [];
    const type = this.builder.type(params, results);
    const arm = (label, taken = params, types = results) =>
      this.within(label, types, () => {
        for (const one of taken.toReversed()) code.set(this.local(one));
        this.statements(depth);
        this.values(results, depth);
      });
    const loop = (again) => {
      for (const one of params) code.set(this.local(one));
      this.statements(depth);
      this.values(params, 0);
      this.spend().i32(0).global_get(this.steps).i32(3).i32_and().select().br_if(again);
      for (const _ of params) code.drop();
      this.values(results, depth);
    };
    const attempt = () => {
      const label = code.open('try', type);
      arm(label);
      if (random.below(5) === 0) return code.delegate(random.pick(this.labels).label);
      this.handlers.push(label);
      for (const tag of this.tags.filter(() => random.below(2))) {
        code.catch(tag.index);
        arm(label, tag.params);
      }
      if (random.below(2)) arm(code.catch_all() && label, []);
      this.handlers.pop();
      return code.end();
    };
    const table = () => {
      const tag = random.pick([...this.tags, { params: [] }]);
      const withReference = random.below(2) === 0;
      const payload = withReference ? [...tag.params, 'exnref'] : tag.params;
      const done = code.open('block', type);
      const caught = code.open('block', this.builder.type(params, payload));
      arm(code.openTryTable([{ tag: tag.index, label: caught, withReference }], type));
      code.end().br(done).end();
      arm(done, payload).end();
    };
    this.values(params, depth);
    return this.oneOf([
      () => code.block((label) => arm(label), type),
      () => code.loop(loop, type),
      () => this.value('i32', depth).i32(1).i32_and().if(arm, arm, type),
      this.types.includes('exnref') ? table : attempt,
    ]);
  }

  /** Leaves, or throws, only some of the time. */
  jump(depth) {
    const { code, random } = this;
    const { label, types } = random.pick(this.labels);
    const alike = this.labels.filter((other) => `${other.types}` === `${types}`).map((other) => other.label);
    const tag = random.pick(this.tags);
    const tail = random.pick(this.functions.filter(({ results }) => `${results}` === `${this.results}`));
    const raise = () => this.values(tag.params, depth).throw(tag.index);
    const again = () =>
      this.types.includes('exnref') ? code.get(this.local('exnref')).throw_ref() : code.unreachable();
    const leave = () => {
      this.oneOf([
        () => this.values(types, depth).br(label),
        () =>
          this.values([...types, 'i32'], depth)
            .i32(3)
            .i32_and()
            .br_table(alike, label),
        () => this.values(this.results, depth).return(),
        () => this.call(tail, depth, 'return_'),
        raise,
        raise,
        this.handlers.length > 0 ? () => code.rethrow(random.pick(this.handlers)) : again,
      ]);
      if (random.below(3) === 0) this.statement(depth);
    };
    if (random.below(2)) return this.value('i32', 1).i32(3).i32_and().i32_eqz().if(leave);
    this.values([...types, 'i32'], depth)
      .i32(1)
      .i32_and()
      .br_if(label);
    for (const _ of types) code.drop();
  }

  statement(depth) {
    const { code, random } = this;
    const inner = depth - 1;
    const type = random.pick(this.types);
    const range = (limit) => {
      this.small(limit);
      this.small(2);
      return this.small(3);
    };
    const store = () => this.access(random.pick(ACCESSES.filter(({ type }) => type.results.length === 0)), inner);
    const bulk = [
      () => this.address(0).get(this.local('i32')).i32(random.below(40)).memory_copy(),
      () => this.address(0).i32(random.below(256)).i32(random.below(40)).memory_fill(),
      () => range(PAGE).memory_init(random.below(8) ? 1 : 0),
      () => range(TABLE_SIZE).table_init(1, 0),
      () => range(TABLE_SIZE).table_copy(...random.pick([Array(2).fill(0), Array(2).fill(1)])),
      () => this.small(TABLE_SIZE) && this.value('externref', inner).i32(random.below(3)).table_fill(1),
      () => this.small(TABLE_SIZE) && this.value('externref', inner).table_set(1),
      () => this.small(TABLE_SIZE) && this.value('funcref', inner).table_set(0),
      () => (random.below(8) ? code.nop() : code[random.pick(['data_drop', 'elem_drop'])](1)),
    ];
    const simple = [
      store,
      store,
      store,
      () => this.constant('i32').set(this.local('i32')),
      () => this.value(type, inner).set(this.local(type)),
      () => this.value(type, inner).global_set(this.globals.find((global) => global.type === type).index),
      () => this.oneOf(bulk),
    ];
    const nested = [
      () => this.structure([], inner),
      () => this.structure([type, 'i32'], inner).set(this.local('i32')).set(this.local(type)),
      () => this.jump(inner),
      () => this.jump(inner),
      () => {
        const signature = random.pick(this.functions);
        this.call(signature, inner);
        for (const result of signature.results.toReversed()) code.set(this.local(result));
      },
    ];
    this.oneOf(depth > 0 ? [...simple, ...nested] : simple);
  }
}

/** `withTryTable` chooses the later of the two ways to handle exceptions, which Node 20 lacks. */
export function randomModule(seed, withTryTable = false) {
  const random = seeded(Math.imul(seed, 0x9e3779b1) >>> 0);
  const builder = new ModuleBuilder();
  const { module } = builder;
  const several = (types, most) => Array.from({ length: random.below(most + 1) }, () => random.pick(types));
  const signature = (params, results) => ({ params, results, type: builder.type(params, results) });
  const constant = (value) => expression((code) => code.i32(value));
  const types = withTryTable ? [...ALL, 'exnref'] : ALL;
  const functions = [signature(['i32', 'externref'], ['externref']), signature(['i32'], ['i32'])];
  builder.importFunction('host', 'wrap', functions[0].params, functions[0].results);
  builder.importFunction('host', 'meddle', functions[1].params, functions[1].results);
  builder.import('host', 'memory', { kind: 'memory', type: { minimum: 1, maximum: 3 } });
  const steps = builder.importGlobal('host', 'steps', 'i32', true);
  const zero = (type) => (code) =>
    type.endsWith('ref') ? code.ref_null(type) : code[`${type}_const`](type === 'v128' ? new Uint8Array(16) : 0);
  const globals = [...new Set(types)].map((type) => ({
    type,
    index: builder.global({ value: type, mutable: true }, expression(zero(type))),
  }));
  const tags = [several(CROSSING, 2), several(ALL, 3)].map((params, index) => ({ params, index }));
  module.tags.push(...tags.map(({ params }) => builder.type(params, [])));
  module.tables.push(...['funcref', 'externref'].map((element) => ({ element, minimum: TABLE_SIZE, maximum: 12 })));
  while (functions.length < 7) functions.push(signature(several(CROSSING, 3), several(CROSSING, 2)));
  const items = functions.map((_, index) => index);
  module.elements.push({ mode: { index: 0, offset: constant(0) }, type: 'funcref', items });
  module.elements.push({
    mode: 'passive',
    type: 'funcref',
    items: [3, 2, 1, 4].map((index) => expression((code) => code.ref_func(index))),
  });
  const bytes = () => Uint8Array.from({ length: 64 }, () => random.pick([0, 0, 0, random.below(256)]));
  module.data.push({ mode: { index: 0, offset: constant(0) }, bytes: bytes() }, { mode: 'passive', bytes: bytes() });
  module.dataCount = 2;

  const world = { random, builder, types, functions, globals, tags, steps, tables: { funcref: 0, externref: 1 } };
  for (const entry of functions.slice(2)) {
    const index = builder.declare(entry.params, entry.results);
    builder.define(index, new FunctionWriter(world, entry).write());
    builder.export(`f${index}:${entry.params}`, index);
  }
  for (const { type, index } of globals) if (CROSSING.includes(type)) builder.export(`global ${type}`, index, 'global');
  builder.export('functions', 0, 'table');
  builder.export('values', 1, 'table');
  builder.export('tag', 0, 'tag');
  return builder.finish().slice();
}

/** Runs on either side. Two instances share a memory and call each other. Gives all that can be seen of them. */
export function observe(bytes, steps = 150) {
  const module = new WebAssembly.Module(bytes);
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 3 });
  let wrapped = 0;
  const host = {
    memory,
    steps: new WebAssembly.Global({ value: 'i32', mutable: true }),
    wrap: (number, value) => ({ id: `${wrapped++}/${number}/${value?.id?.length}` }),
    meddle(number) {
      if (number % 7 === 0) throw new Error(`thrown ${number}`);
      if (number % 11 === 0 && memory.buffer.byteLength < 100_000) memory.grow(1);
      return number ^ 5;
    },
  };
  const both = [0, 1].map(() => new WebAssembly.Instance(module, { host }).exports);
  for (const index of [3, 5]) both[0].functions.set(index, both[1].functions.get(index));
  // V8 has two wordings for each of these traps.
  const trapOf = ({ message }) =>
    message.replace(/.*(signature|null func).*/, 'signature').replace('element segment', 'table index is');
  const show = (value) => {
    if (Array.isArray(value)) return value.map(show).join();
    if (typeof value === 'function') return `function ${value.name}`;
    if (value instanceof WebAssembly.Exception) return `exception ${both.map(({ tag }) => value.is(tag))}`;
    if (value instanceof Error) return `${value.name} ${trapOf(value)}`;
    return `${value?.id ?? value}`;
  };
  const seen = [];
  for (let round = 0; round < 4; round++) {
    const exports = both[round & 1];
    const samples = { i32: [5, 65_500, 200, 65_530][round], i64: 1n << 40n, funcref: null, externref: { id: 'given' } };
    for (const name of Object.keys(exports).filter((name) => name.includes(':'))) {
      const types = name.split(':')[1].split(',');
      host.steps.value = steps;
      try {
        seen.push(show(exports[name](...types.map((type) => (type in samples ? samples[type] : 2.5)))));
      } catch (error) {
        seen.push(show(error));
      }
    }
    for (const name of Object.keys(exports)) if (name.startsWith('global')) seen.push(show(exports[name].value));
    for (const table of [exports.functions, exports.values])
      seen.push(show(Array.from({ length: table.length }, (_, index) => table.get(index))));
    const parts = [new Int32Array(memory.buffer, 0, 1024), new Int32Array(memory.buffer, 65_280).subarray(0, 128)];
    seen.push(memory.buffer.byteLength, ...parts.map((part) => part.join()));
  }
  return seen;
}
