/** A subclass adds its private fields to `target`, even one that is frozen or is a proxy. */
class OnAnyObject {
  /** @param {object} target */
  constructor(target) {
    // biome-ignore lint/correctness/noConstructorReturn: this is how a private field is added to an existing object
    return target;
  }
}

module.exports = { OnAnyObject };
