/** Named byte strings in one buffer: a 4-byte length, a JSON index of `[offset, length]`, then the bytes. */
export class Table {
  readonly #index: Map<string, [number, number]>;
  readonly #contents: Uint8Array;

  constructor(packed: Uint8Array) {
    const end = 4 + new DataView(packed.buffer, packed.byteOffset).getUint32(0, true);
    this.#index = new Map(JSON.parse(new TextDecoder().decode(packed.subarray(4, end))));
    this.#contents = packed.subarray(end);
  }

  static pack(entries: Map<string, Uint8Array>): Uint8Array {
    let size = 0;
    const places = [...entries].map(([name, { length }]) => {
      size += length;
      return [name, [size - length, length]] as const;
    });
    const index = new TextEncoder().encode(JSON.stringify(places));
    const packed = new Uint8Array(4 + index.length + size);
    new DataView(packed.buffer).setUint32(0, index.length, true);
    packed.set(index, 4);
    for (const [name, [offset]] of places) packed.set(entries.get(name) as Uint8Array, 4 + index.length + offset);
    return packed;
  }

  get names(): string[] {
    return [...this.#index.keys()];
  }

  get(name: string): Uint8Array | undefined {
    const place = this.#index.get(name);
    return place && this.#contents.subarray(place[0], place[0] + place[1]);
  }
}
