const { unsupported } = require('internal/errors');
const { Interface, isObject, toLimits, toUnsigned } = require('internal/webassembly/errors');
const { Span } = require('internal/webassembly/span');
const { conventions } = require('internal/webassembly/store');

const { MAX_PAGES, PAGE_BITS } = conventions;
const PAGE = 2 ** PAGE_BITS;

class MemoryState {
  /** @type {object | undefined} */
  object;
  span = new Span();
  /** No module can use a shared memory, but programs make one in order to get this. @type {SharedArrayBuffer | undefined} */
  shared;

  /** @param {{ minimum: number, maximum?: number }} limits @param {string} api */
  constructor({ minimum, maximum }, api, isShared = false) {
    this.maximum = maximum;
    if (isShared) this.shared = new SharedArrayBuffer(minimum * PAGE);
    else if (this.grow(minimum) < 0) throw new RangeError(`${api}: could not allocate memory`);
  }

  get size() {
    return (this.shared?.byteLength ?? this.span.count) / PAGE;
  }

  /** Returns the old size, or -1. @param {number} pages */
  grow(pages) {
    const { size } = this;
    const bytes = (size + pages) * PAGE;
    return size + pages <= (this.maximum ?? MAX_PAGES) && this.span.resize(bytes, bytes) ? size : -1;
  }
}

class Memory {
  /** @param {unknown} descriptor */
  constructor(descriptor) {
    const api = 'WebAssembly.Memory()';
    if (!isObject(descriptor)) throw new TypeError(`${api}: Argument 0 must be a memory descriptor`);
    if (`${descriptor.address ?? 'i32'}` !== 'i32') throw unsupported('A WebAssembly.Memory with 64-bit addresses');
    const limits = toLimits(descriptor, api, MAX_PAGES, MAX_PAGES);
    const isShared = Boolean(descriptor.shared);
    if (isShared && limits.maximum === undefined)
      throw new TypeError(`${api}: If shared is true, maximum property should be defined.`);
    memories.attach(this, new MemoryState(limits, api, isShared));
  }

  /** @param {unknown} delta */
  grow(delta) {
    const state = memories.stateOf(this, 'grow()');
    const pages = toUnsigned(delta, 'WebAssembly.Memory.grow(): Argument 0');
    if (state.size + pages > (state.maximum ?? MAX_PAGES))
      throw new RangeError('WebAssembly.Memory.grow(): Maximum memory size exceeded');
    if (state.shared !== undefined) throw unsupported('Growing a shared WebAssembly.Memory');
    const size = state.grow(pages);
    if (size < 0) throw new RangeError('WebAssembly.Memory.grow(): Unable to grow instance memory');
    return size;
  }

  get buffer() {
    const { shared, span } = memories.stateOf(this, 'buffer');
    return shared ?? span.buffer;
  }
}

/** @type {InstanceType<typeof Interface<MemoryState>>} */
const memories = new Interface(Memory);

module.exports = { Memory, MemoryState, memories };
