// Dates are read from text as V8 reads them, and name their time zone as V8's do.

const { defineMembers } = require('internal/language/members');

/** The engine's constructor parses with no way in for us, so a function stands in front of it. @param {Realm} global */
function replaceDate(global) {
  const Native = global.Date;
  const { prototype } = Native;
  const { toString: nativeToString, toTimeString: nativeToTimeString } = prototype;
  const parse = (/** @type {string} */ text) => internalBinding('language').parseDate(text);

  /** @param {Date} date @param {string} text */
  function withZoneName(date, text) {
    const time = Date.prototype.getTime.call(date);
    return Number.isNaN(time) ? text : `${text} (${internalBinding('language').timeZoneName(time)})`;
  }

  /** @param {...unknown} args */
  function StandIn(...args) {
    if (new.target === undefined) {
      const now = new Native();
      return withZoneName(now, nativeToString.call(now));
    }
    if (typeof args[0] === 'string' && args.length === 1) args[0] = parse(args[0]);
    return Reflect.construct(Native, args, new.target);
  }
  Object.defineProperties(StandIn, {
    length: { value: Native.length },
    name: { value: Native.name },
    prototype: { value: prototype, writable: false },
  });
  Object.setPrototypeOf(StandIn, global.Function.prototype);
  defineMembers(StandIn, {
    now: Native.now,
    parse: (/** @type {unknown} */ text) => parse(`${text}`),
    UTC: Native.UTC,
  });
  defineMembers(prototype, {
    constructor: StandIn,
    /** @this {Date} */
    toString() {
      return withZoneName(this, nativeToString.call(this));
    },
    /** @this {Date} */
    toTimeString() {
      return withZoneName(this, nativeToTimeString.call(this));
    },
  });
  global.Date = /** @type {typeof StandIn & DateConstructor} */ (StandIn);
}

module.exports = { replaceDate };
