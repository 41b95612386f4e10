/** The engine's mark for it: see `tools/engine/edits/30-keep-weak-targets.ts`. */
const LOOSE = 0x7f105e00;

const Reference = /** @type {new <T extends object>(target: T, mark: number) => WeakRef<T>} */ (WeakRef);

/**
 * A `WeakRef` that does not keep its target to the end of the turn, for what a long loop must be able to let go of.
 * @template {object} T
 * @param {T} target
 */
const looseRef = (target) => new Reference(target, LOOSE);

module.exports = { looseRef };
