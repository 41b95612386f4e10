function checksum(text) {
  const table = Int32Array.from({ length: 256 }, (_, byte) => {
    let value = byte;
    for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
    return value;
  });
  let crc = -1;
  for (let index = 0; index < text.length; index++) crc = table[(crc ^ text.charCodeAt(index)) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}
module.exports = checksum('The quick brown fox jumps over the lazy dog. '.repeat(22_000));
