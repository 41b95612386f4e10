const fatalReport = (/** @type {unknown} */ error) => `${require('internal/util/inspect').inspect(error)}\n`;

module.exports = { fatalReport };
