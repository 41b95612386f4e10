const inspector = require('inspector');
const { promisify } = require('internal/util/promisify');

class Session extends inspector.Session {}
Object.assign(Session.prototype, { post: promisify(inspector.Session.prototype.post) });

module.exports = Object.defineProperties(
  {},
  {
    ...Object.getOwnPropertyDescriptors(inspector),
    Session: { value: Session, writable: true, enumerable: true, configurable: true },
  },
);
