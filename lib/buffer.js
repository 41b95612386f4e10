class Buffer extends Uint8Array {
  /** @param {any} bytes @returns {any} */
  static from(bytes) {
    return new Buffer(bytes);
  }
}

module.exports = { Buffer };
