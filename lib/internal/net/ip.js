const OCTET = '(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)';
const IPV4 = new RegExp(`^(?:${OCTET}\\.){3}${OCTET}$`);

/** @param {unknown} text */
const isIPv4 = (text) => IPV4.test(/** @type {string} */ (text));

/** @param {unknown} value */
function isIPv6(value) {
  const text = `${value}`;
  const match = text.includes(':') && /^([\da-f:.]+)(?:%[\da-z.:-]+)?$/i.exec(text);
  if (!match) return false;
  const lastGroup = match[1].slice(match[1].lastIndexOf(':') + 1);
  const address = isIPv4(lastGroup) ? `${match[1].slice(0, -lastGroup.length)}0:0` : match[1];
  const halves = address.split('::');
  const groups = halves.flatMap((half) => (half === '' ? [] : half.split(':')));
  if (!groups.every((group) => /^[\da-f]{1,4}$/i.test(group))) return false;
  return halves.length === 1 ? groups.length === 8 : halves.length === 2 && groups.length < 8;
}

/** @param {unknown} text */
const isIP = (text) => (isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0);

module.exports = { isIP, isIPv4, isIPv6 };
