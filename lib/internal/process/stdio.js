/** @type {Set<number>} */
const materialised = new Set();

/** Whether the program has had the stream of `fd` in its hands, and so may have changed it. @param {number} fd */
const isMaterialised = (fd) => materialised.has(fd);

/** @param {number} _fd */
const hasColors = (_fd) => false;

module.exports = { hasColors, isMaterialised };
