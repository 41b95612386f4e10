const { Socket } = require('internal/dgram/socket');

/** @param {unknown} type @param {unknown} [listener] */
const createSocket = (type, listener) => new Socket(type, listener);

module.exports = { createSocket, Socket };
