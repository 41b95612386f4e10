/**
 * A property's bucket was the low bits of its atom, and an integer key is its own atom. So keys a power of two apart,
 * such as packed coordinates, all shared a bucket.
 *
 * In C: wherever a shape's table is indexed, an integer key first has a hash of its upper bits added. Neighbours stay
 * neighbours, and names keep their buckets.
 */
import { matchAll } from '../pattern.ts';
import type { WatModule } from '../wat.ts';

/** The table lies below the shape, so a bucket's number is complemented. */
const BUCKET = '(i32.xor (i32.and *a *b) (i32.const -1))';
const SITES = 35;

export const test = ['test/engine/growth.test.js', 'integer keys a power of two apart do not collide'];

export function apply(module: WatModule): void {
  let sites = 0;
  for (const name of module.names) {
    for (const pattern of [
      `(i32.shl ${BUCKET} (i32.const 2))`,
      `(i32.shl (local.tee ?kept ${BUCKET}) (i32.const 2))`,
    ]) {
      const count = matchAll(module.body(name), pattern).length;
      if (count > 0) module.patch(name, pattern, pattern.replace('i32.and', 'call $bucketOf'), count);
      sites += count;
    }
  }
  if (sites !== SITES) throw new Error(`${sites} places find a bucket, not ${SITES}`);
  // The atom and the mask come in either order. Only the atom of an integer is negative.
  module.add(`
    (func $bucketOf (param $a i32) (param $b i32) (result i32)
      (if (result i32) (i32.ge_s (i32.or %a %b) (i32.const 0)) (then (i32.and %a %b)) (else (call $bucketOfInteger %a %b))))
    (func $bucketOfInteger (param $a i32) (param $b i32) (result i32) (local $atom i32)
      (local.set $atom (select %a %b (i32.lt_s %a %b)))
      (i32.and (i32.xor (i32.xor %a %b) %atom)
        (i32.add %atom (i32.wrap_i64 (i64.shr_u
          (i64.mul (i64.extend_i32_u (i32.shr_u %atom (i32.const 6))) (i64.const 0x9e3779b97f4a7c15)) (i64.const 32))))))`);
}
