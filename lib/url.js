const { missingArgs, unsupported } = require('internal/errors');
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

/** It is not a global, so that a program which looks for one goes on to load its polyfill. */
class URLPattern {
  constructor() {
    throw unsupported('URLPattern');
  }
}

module.exports = {
  Url,
  parse,
  resolve,
  resolveObject,
  format,
  URL,
  URLPattern,
  URLSearchParams,
  domainToASCII,
  domainToUnicode,
  pathToFileURL,
  fileURLToPath,
  fileURLToPathBuffer,
  urlToHttpOptions,
};
