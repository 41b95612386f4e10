// The life of one connection in an agent's pool: lent to a request, idle, or gone.

const { countOn, shelve, takeAt } = require('internal/http/shelves');

/**
 * @typedef {import('internal/http/agent').Pool} Pool
 * @typedef {import('internal/http/agent').Request} Request
 * @typedef {import('internal/http/agent').Socket} Socket
 * @typedef {import('internal/http/agent').Target} Target
 */

/** @this {Socket} */
function leaveOnIdleError() {
  this.destroy();
  this.emit('agentRemove');
}

/** Counts a new connection as in use, and follows it until it closes or is taken away. @param {Pool} pool @param {Socket} socket @param {Target} target */
function enrol(pool, socket, target) {
  const name = pool.getName(target);
  const returned = () => pool.emit('free', socket, target);
  const expired = () => pool.freeSockets[name]?.includes(socket) && socket.destroy();
  const gone = () => {
    pool.totalSocketCount--;
    pool.removeSocket(socket, target);
  };
  // As after an upgrade, when the socket lives on with another owner.
  const takenAway = () => {
    gone();
    socket.off('free', returned).off('close', gone).off('timeout', expired).off('agentRemove', takenAway);
  };
  socket.on('free', returned).on('close', gone).on('timeout', expired).on('agentRemove', takenAway);
  pool.totalSocketCount++;
  shelve(pool.sockets, name, socket);
}

/** @param {Pool} pool @param {Socket} socket @param {Request} request */
function lend(pool, socket, request) {
  const { timeout } = request;
  request.onSocket(socket);
  if (timeout !== undefined && timeout !== (pool.options.timeout || 0)) socket.setTimeout(timeout);
}

/** @param {Pool} pool @param {string} name @returns {Socket | undefined} */
function takeIdle(pool, name) {
  const socket = takeAt(pool.freeSockets, name, pool.scheduling === 'lifo' ? -1 : 0);
  return socket?.destroyed ? takeIdle(pool, name) : socket;
}

/** @param {Pool} pool @param {string} name @param {Socket} socket one that still counts as in use */
function mayIdle(pool, name, socket) {
  const idle = countOn(pool.freeSockets, name);
  const spare = Math.min(
    pool.maxFreeSockets - (idle + 1),
    pool.maxSockets - (idle + countOn(pool.sockets, name)),
    pool.maxTotalSockets - pool.totalSocketCount,
  );
  return spare >= 0 && pool.keepAlive && socket._httpMessage?.shouldKeepAlive && pool.keepSocketAlive(socket);
}

/** A request is done with its connection. @this {Pool} @param {Socket} socket @param {Target} target */
function takeBack(socket, target) {
  const name = this.getName(target);
  const next = socket.writable ? takeAt(this.requests, name, 0) : undefined;
  if (next !== undefined) {
    lend(this, socket, next);
  } else if (socket.writable && mayIdle(this, name, socket)) {
    socket._httpMessage = null;
    this.removeSocket(socket, target);
    shelve(this.freeSockets, name, socket.once('error', leaveOnIdleError));
  } else {
    socket.destroy();
  }
}

module.exports = { enrol, leaveOnIdleError, lend, takeBack, takeIdle };
