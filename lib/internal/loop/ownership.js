// Programs need not finish with a hash, a cipher or a FileHandle, so the host's half is freed when the guest's is dropped.

const { close } = require('internal/loop/resources');
const { looseRef } = require('internal/loose_ref');

const loop = internalBinding('loop');

/**
 * Weak references, where a registry would do for most programs, because its callbacks wait for a synchronous loop to end.
 * @type {Map<number, { owner: WeakRef<object>, end: (id: number) => void }>}
 */
const owned = new Map();
let isWatching = false;

function closeDropped() {
  for (const [id, { owner, end }] of owned) {
    if (owner.deref() !== undefined) continue;
    owned.delete(id);
    end(id);
  }
}

/** Hears of the engine's own collections, through an object that each of them finds dropped. */
const collections = new FinalizationRegistry(() => {
  isWatching = false;
  closeDropped();
  if (owned.size > 0) watch();
});

function watch() {
  if (!isWatching) collections.register({}, undefined);
  isWatching = true;
}

/**
 * Closes a resource once nothing refers to `owner`.
 * @param {object} owner
 * @param {number} id
 * @param {(id: number) => void} [end] closes it, and must not refer to `owner`
 */
function own(owner, id, end = close) {
  owned.set(id, { owner: looseRef(owner), end });
  watch();
  if (loop.collectIfCrowded()) {
    closeDropped();
    loop.settleGauges();
  }
  return id;
}

/** Closes a resource ahead of its owner's end. @param {number} id */
function release(id) {
  owned.delete(id);
  close(id);
}

module.exports = { own, release };
