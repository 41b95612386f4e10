/** @typedef {(error?: Error) => void} Done */
/** @typedef {{ write(data: string | Uint8Array, encoding?: string, callback?: Done): boolean }} Outlet */

/** Stands in for the socket of a message that has none yet, or whose turn on it has not come. */
class Backlog {
  /** @type {{ data: string | Uint8Array, encoding: string | undefined, callback: Done | undefined }[]} */
  writes = [];
  size = 0;
  #owner;
  /** Told of each change in size. @type {((growth: number) => void) | undefined} */
  watcher;

  /** @param {{ writableHighWaterMark: number }} owner */
  constructor(owner) {
    this.#owner = owner;
  }

  /** @type {Outlet['write']} */
  write(data, encoding, callback) {
    this.writes.push({ data, encoding, callback });
    this.#grow(data.length);
    return this.size < this.#owner.writableHighWaterMark;
  }

  /** @param {Outlet & { cork(): void, uncork(): void }} socket @returns {boolean} whether that left it room */
  pourInto(socket) {
    socket.cork();
    const answers = this.writes.splice(0).map((each) => socket.write(each.data, each.encoding, each.callback));
    socket.uncork();
    this.#grow(-this.size);
    return answers.at(-1) === true;
  }

  /** @param {number} growth */
  #grow(growth) {
    this.size += growth;
    this.watcher?.(growth);
  }
}

module.exports = { Backlog };
