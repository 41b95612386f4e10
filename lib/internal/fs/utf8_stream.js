class Utf8Stream {
  constructor() {
    throw require('internal/errors').unsupported('fs.Utf8Stream');
  }
}

module.exports = { Utf8Stream };
