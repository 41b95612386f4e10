/** The numbers, names and lists of wasm's binary format. */

const float = new DataView(new ArrayBuffer(8));
const floatBytes = new Uint8Array(float.buffer);
const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
/** Below this, a loop copies faster than a view can be made. */
const SHORT_COPY = 48;

export class ByteWriter {
  #bytes: Uint8Array<ArrayBuffer>;
  /** Lower it to take back what was written. */
  length = 0;

  constructor(capacity = 256) {
    this.#bytes = new Uint8Array(capacity);
  }

  #reserve(count: number): void {
    if (this.length + count <= this.#bytes.length) return;
    const larger = new Uint8Array(Math.max(this.length + count, this.#bytes.length * 2));
    larger.set(this.#bytes);
    this.#bytes = larger;
  }

  byte(value: number): this {
    if (this.length === this.#bytes.length) this.#reserve(1);
    this.#bytes[this.length++] = value;
    return this;
  }

  u32(value: number): this {
    let rest = value >>> 0;
    for (; rest > 0x7f; rest >>>= 7) this.byte(rest | 0x80);
    return this.byte(rest);
  }

  s32(value: number): this {
    let rest = value | 0;
    for (; rest < -0x40 || rest > 0x3f; rest >>= 7) this.byte(rest | 0x80);
    return this.byte(rest & 0x7f);
  }

  s64(value: number | bigint): this {
    if (typeof value === 'number' && value === (value | 0)) return this.s32(value);
    let rest = BigInt.asIntN(64, BigInt(value));
    for (; rest < -0x40n || rest > 0x3fn; rest >>= 7n) this.byte(Number(rest & 0x7fn) | 0x80);
    return this.byte(Number(rest & 0x7fn));
  }

  f32(value: number): this {
    float.setFloat32(0, value, true);
    return this.bytes(floatBytes, 0, 4);
  }

  f64(value: number): this {
    float.setFloat64(0, value, true);
    return this.bytes(floatBytes);
  }

  bytes(source: Uint8Array, start = 0, end = source.length): this {
    this.#reserve(end - start);
    const target = this.#bytes;
    if (end - start > SHORT_COPY) target.set(source.subarray(start, end), this.length);
    else for (let from = start, to = this.length; from < end; ) target[to++] = source[from++] as number;
    this.length += end - start;
    return this;
  }

  sized(source: Uint8Array): this {
    return this.u32(source.length).bytes(source);
  }

  name(text: string): this {
    return this.sized(encoder.encode(text));
  }

  list<T>(items: readonly T[], write: (item: T) => void): this {
    this.u32(items.length);
    for (const item of items) write(item);
    return this;
  }

  /** What has been written, not copied. */
  view(): Uint8Array<ArrayBuffer> {
    return this.#bytes.subarray(0, this.length);
  }
}

/** Whatever is malformed throws a `WebAssembly.CompileError`. Nothing is allocated on the word of a count. */
export class ByteReader {
  readonly source: Uint8Array;
  position = 0;

  constructor(source: Uint8Array) {
    this.source = source;
  }

  get isAtEnd(): boolean {
    return this.position === this.source.length;
  }

  /** Parts of a module are views of it, so the place is the one in the whole module. */
  fail(reason: string): never {
    throw new WebAssembly.CompileError(`${reason} @+${this.source.byteOffset + this.position}`);
  }

  refuse(feature: string): never {
    this.fail(`minirt does not support the WebAssembly feature "${feature}"`);
  }

  byte(): number {
    if (this.position >= this.source.length) this.fail('unexpected end');
    return this.source[this.position++] as number;
  }

  u32(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.byte();
      if (shift === 28 && byte > 0x0f) this.fail('integer too large');
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value >>> 0;
    }
  }

  s32(): number {
    let value = 0;
    for (let shift = 0; shift < 28; shift += 7) {
      const byte = this.byte();
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return (value << (25 - shift)) >> (25 - shift);
    }
    const last = this.byte();
    if (last > 0x07 && (last < 0x78 || last > 0x7f)) this.fail('integer too large');
    return value | (last << 28);
  }

  /** Readers only copy a 64-bit constant, and need no BigInt for that. */
  skipS64(): void {
    for (let count = 0; count < 9; count++) if (this.byte() < 0x80) return;
    const last = this.byte();
    if (last !== 0 && last !== 0x7f) this.fail('integer too large');
  }

  skip(count: number): void {
    if (count > this.source.length - this.position) this.fail('unexpected end');
    this.position += count;
  }

  bytes(count: number): Uint8Array {
    this.skip(count);
    return this.source.subarray(this.position - count, this.position);
  }

  sized(): Uint8Array {
    return this.bytes(this.u32());
  }

  name(): string {
    const bytes = this.sized();
    try {
      return decoder.decode(bytes.slice());
    } catch {
      return this.fail('a name is not valid UTF-8');
    }
  }

  list<T>(what: string, limit: number, read: () => T): T[] {
    const count = this.u32();
    if (count > limit) this.fail(`${count} ${what} exceed the limit of ${limit}`);
    const items: T[] = [];
    while (items.length < count) items.push(read());
    return items;
  }
}
