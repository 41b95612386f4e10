// Between paths and file URLs, without loading `url` for the plain names that nearly all modules have.

const { isWindows } = require('internal/path/native');

const PLAIN = /^[\w./@+-]*$/;

/** @param {string} path absolute and normal @returns {string} */
const toUrl = (path) => (PLAIN.test(path) && !isWindows() ? `file://${path}` : require('url').pathToFileURL(path).href);

/** @param {string} url @returns {string} */
const toPath = (url) =>
  url.startsWith('file:///') && PLAIN.test(url.slice(7)) && !isWindows()
    ? url.slice(7)
    : require('url').fileURLToPath(url);

/** @param {string} text @param {string} [base] @returns {UrlFields | undefined} */
function parseUrl(text, base) {
  const { URL } = require('url');
  return URL.canParse(text, base) ? new URL(text, base) : undefined;
}

/** How messages name a module. @param {string} url */
const displayName = (url) => (url.startsWith('file:') ? toPath(url) : url);

/** The base for code that has no file. */
const cwdUrl = () => toUrl(require('path').join(process.cwd(), '/'));

module.exports = { PLAIN, cwdUrl, displayName, parseUrl, toPath, toUrl };
