function glob() {
  throw require('internal/errors').unsupported('fs.glob');
}

module.exports = { glob };
