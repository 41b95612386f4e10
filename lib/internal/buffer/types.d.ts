/** What `lib` itself uses of a `Buffer`. Its methods check their own arguments. */
interface NodeBuffer extends Uint8Array<ArrayBuffer> {
  toString(encoding?: unknown, start?: number, end?: number): string;
  subarray(start?: number, end?: number): NodeBuffer;
  indexOf(value: unknown, offset?: number): number;
  equals(other: Uint8Array): boolean;
  write(text: string, offset?: number, length?: number, encoding?: string): number;
  readDoubleLE(offset: number): number;
  writeDoubleLE(value: number, offset: number): number;
}

interface BufferClass {
  new (value: unknown): NodeBuffer;
  prototype: NodeBuffer;
  compare(one: Uint8Array, other: Uint8Array): number;
  [Symbol.species]: new (memory: ArrayBuffer) => NodeBuffer;
  alloc(size: number): NodeBuffer;
  allocUnsafe(size: number): NodeBuffer;
  allocUnsafeSlow(size: number): NodeBuffer;
  byteLength(value: unknown, encoding?: unknown): number;
  concat(list: readonly unknown[], length?: number): NodeBuffer;
  from(value: unknown, encodingOrOffset?: unknown, length?: number): NodeBuffer;
  isBuffer(value: unknown): value is NodeBuffer;
  isEncoding(encoding: unknown): encoding is string;
  of(...bytes: number[]): NodeBuffer;
}
