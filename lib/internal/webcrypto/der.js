/** @param {number} byte */
const hex = (byte) => byte.toString(16).padStart(2, '0');

/** In hex. @param {number} tag @param {string} body in hex */
function derElement(tag, body) {
  const length = body.length / 2;
  const digits = length.toString(16);
  const size = Math.ceil(digits.length / 2);
  return hex(tag) + (length < 128 ? '' : hex(0x80 + size)) + digits.padStart(2 * size, '0') + body;
}

module.exports = { derElement };
