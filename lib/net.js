const { attemptTimeout: _, ...defaults } = require('internal/net/defaults');

module.exports = { ...require('internal/net/ip'), ...defaults };
