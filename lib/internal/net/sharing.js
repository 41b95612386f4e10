/**
 * A server's hold on an address, whether its own or one that a cluster's primary keeps for it.
 * @typedef {object} Listener
 * @property {number} [id] the host's number for it
 * @property {() => unknown} address
 * @property {(hasRef: boolean) => void} setRef
 * @property {() => void} close
 * @property {(room: number) => void} [setRoom] tells a primary how many more connections the server takes
 * @property {(error: unknown, handle: InstanceType<typeof import('internal/net/stream_handle').StreamHandle>) => void} [onconnection]
 */

/** @typedef {{ close(callback?: () => void): void, emit(event: string, ...args: unknown[]): unknown }} Owner */

/**
 * How a worker of a cluster gets addresses from its primary. Both are undefined in any other process.
 * @type {{
 *   listen?: (options: object, owner: Owner, done: (error: Error | undefined, listener: Listener) => void) => void,
 *   bind?: (options: object, owner: Owner, done: (error: Error | undefined, id: number, release: () => void) => void) => void,
 * }}
 */
const sharing = {};

module.exports = { sharing };
