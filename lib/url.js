const { missingArgs } = require('internal/errors');
const { defineLazy } = require('internal/lazy');
const { fileURLToPath, fileURLToPathBuffer, pathToFileURL } = require('internal/url/file_url');
const { urlToHttpOptions } = require('internal/url/http_options');
const { Url, format, parse, resolve, resolveObject } = require('internal/url/legacy');
const { URLSearchParams } = require('internal/url/search_params');
const { URL } = require('internal/url/url');

const binding = internalBinding('url');

/** @param {unknown} domain */
function domainToASCII(domain) {
  if (arguments.length === 0) throw missingArgs('domain');
  return binding.domainToASCII(`${domain}`);
}

/** @param {unknown} domain */
function domainToUnicode(domain) {
  if (arguments.length === 0) throw missingArgs('domain');
  return binding.domainToUnicode(`${domain}`);
}

module.exports = {
  Url,
  parse,
  resolve,
  resolveObject,
  format,
  URL,
  URLSearchParams,
  domainToASCII,
  domainToUnicode,
  pathToFileURL,
  fileURLToPath,
  fileURLToPathBuffer,
  urlToHttpOptions,
};
defineLazy(module.exports, 'URLPattern', () => require('internal/url/pattern').URLPattern);
