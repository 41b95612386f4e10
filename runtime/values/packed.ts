/** Values on their way between threads. They are bytes, because a waiting guest can only be answered in shared memory. */
import { steadyTime } from '#platform/clock';
import type { Builder } from './builder.ts';
import { HostBuilder } from './host-builder.ts';
import { HostReader } from './host-reader.ts';
import { isPrimitive, type Primitive } from './objects.ts';
import { PackedBuilder } from './packed-builder.ts';
import { Header } from './packed-format.ts';
import { PackedReader } from './packed-reader.ts';
import { Meter, priceOfPrimitive } from './prices.ts';
import { NO_REFERENCES, type References } from './references.ts';
import { tooLarge } from './refusals.ts';
import { buildInSlices, heldMs, nextTurn, SLICE_MS } from './slices.ts';

/** A primitive travels as it is, and so does a list of arguments that are all primitives. */
export type Packed = Uint8Array | Primitive | Primitive[];

/** Small enough that even keys that all have one hash take only a few milliseconds. */
const QUICK_PRICE = 1 << 18;
/** Many small values in a row would hold the loop as one large one does. */
const PRICE_BETWEEN_TURNS = 1 << 22;

/** Long, since only a value that is read in one go is safe from what the host does to it next. */
const FIRST_SLICE_MS = 30;

let priceSinceTurn = 0;

function refuseAbove(maxPrice: number, price: number): void {
  if (price > maxPrice) throw tooLarge('A value that would pass the memory limit');
}

/** Throws as soon as the price passes `maxPrice`. */
export function encode(value: unknown, references: References, maxPrice = Infinity): Uint8Array<ArrayBuffer> {
  const builder = new PackedBuilder();
  const meter = new Meter((spent) => refuseAbove(maxPrice, spent));
  new HostReader(builder, references, meter).read(value);
  return builder.finish(meter.spent);
}

/**
 * The same for a value whose size a guest can choose. One that takes long is read over several turns of the loop, and
 * comes as a promise. `check` gets the price so far around each pause, and throws to give up.
 */
export function encodeInSlices(
  value: unknown,
  references: References,
  maxPrice: number,
  check: (price: number) => void,
): Uint8Array<ArrayBuffer> | Promise<Uint8Array<ArrayBuffer>> {
  const builder = new PackedBuilder();
  const meter = new Meter((spent) => refuseAbove(maxPrice, spent));
  const firstEnd = steadyTime() + FIRST_SLICE_MS;
  let isFirst = true;
  const isTimeUp = () => (isFirst ? heldMs() > FIRST_SLICE_MS || steadyTime() > firstEnd : heldMs() > SLICE_MS);
  const reader = new HostReader(builder, references, meter, isTimeUp);
  reader.read(value);
  if (reader.isDone) return builder.finish(meter.spent);
  isFirst = false;
  return (async () => {
    while (!reader.isDone) {
      check(meter.spent);
      await nextTurn();
      check(meter.spent);
      reader.advance();
    }
    return builder.finish(meter.spent);
  })();
}

export function pack(value: unknown, references: References, maxPrice = Infinity): Packed {
  if (!isPrimitive(value)) return encode(value, references, maxPrice);
  refuseAbove(maxPrice, priceOfPrimitive(value));
  return value;
}

export function packList(args: unknown[], references: References, maxPrice = Infinity): Packed {
  if (!args.every(isPrimitive)) return encode(args, references, maxPrice);
  refuseAbove(maxPrice, priceOfPacked(args));
  return args;
}

export function unpack(packed: Packed, references: References): unknown {
  if (!(packed instanceof Uint8Array)) return packed;
  priceSinceTurn += priceOfPacked(packed);
  return new PackedReader(packed, new HostBuilder(references)).readAll();
}

/** `check` is called after each pause, and throws to give up: no price could bound the time that a value takes. */
export async function unpackInSlices(packed: Packed, references: References, check = () => {}): Promise<unknown> {
  if (!(packed instanceof Uint8Array)) return packed;
  if (priceSinceTurn > PRICE_BETWEEN_TURNS) {
    await nextTurn();
    priceSinceTurn = 0;
    check();
  }
  priceSinceTurn += priceOfPacked(packed);
  return buildInSlices(packed, references, check);
}

/** What it costs the host to hold, packed or unpacked. */
export function priceOfPacked(packed: Packed): number {
  if (packed instanceof Uint8Array)
    return new DataView(packed.buffer, packed.byteOffset).getFloat64(Header.price, true);
  if (!Array.isArray(packed)) return priceOfPrimitive(packed);
  return packed.reduce<number>((sum, item) => sum + priceOfPrimitive(item), 0);
}

/** Whether `unpack` is sure to be brief. If not, and the thread has others to serve, use `unpackInSlices`. */
export const isQuick = (packed: Packed): boolean =>
  !(packed instanceof Uint8Array) || (priceOfPacked(packed) <= QUICK_PRICE && priceSinceTurn <= PRICE_BETWEEN_TURNS);

const nothing = (): null => null;
const NO_BUILDER: Builder<null> = {
  primitive: nothing,
  units: nothing,
  bytes: nothing,
  list: nothing,
  putItem: nothing,
  record: nothing,
  putField: nothing,
  special: (_kind, _head, _count, base) => base?.() ?? null,
  openParts: nothing,
  putPart: nothing,
  closeParts: nothing,
  mark: nothing,
  again: nothing,
};
const UNCOUNTED: References = {
  ...NO_REFERENCES,
  toReference: () => 0,
  // Their content stays with the host until the guest asks for it.
  live: { describe: () => ['ReadableStream', [0]], make: () => ({}) },
};

/** The price of a host value, or of as much of it as passes `maxPrice` or comes before something that cannot cross. */
export function priceOf(value: unknown, maxPrice = Infinity): number {
  if (isPrimitive(value)) return priceOfPrimitive(value);
  const meter = new Meter((spent) => refuseAbove(maxPrice, spent));
  try {
    new HostReader(NO_BUILDER, UNCOUNTED, meter).read(value);
  } catch {
    // The copy itself will report it.
  }
  return meter.spent;
}
