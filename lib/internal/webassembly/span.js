const { conventions } = require('internal/webassembly/store');

const binding = internalBinding('webassembly');

const { transfer } = ArrayBuffer.prototype;

/** The bytes of a memory or a table, and the record from which a module learns where they are and how many. */
class Span {
  #record = new DataView(new ArrayBuffer(conventions.Span.size));
  address = binding.addressOf(this.#record.buffer);
  buffer = new ArrayBuffer(0);
  count = 0;

  /** Detaches the old buffer. Returns false if there is no room. @param {number} byteLength @param {number} count */
  resize(byteLength, count) {
    binding.makeRoom(byteLength - this.buffer.byteLength);
    binding.pin(this.buffer, false);
    try {
      this.buffer = Reflect.apply(transfer, this.buffer, [byteLength]);
      this.setCount(count);
      return true;
    } catch (error) {
      if (error instanceof RangeError) return false;
      throw error;
    } finally {
      binding.pin(this.buffer, true);
      this.#record.setUint32(conventions.Span.address, binding.addressOf(this.buffer), true);
    }
  }

  /** @param {number} count */
  setCount(count) {
    this.count = count;
    this.#record.setUint32(conventions.Span.count, count, true);
  }
}

module.exports = { Span };
