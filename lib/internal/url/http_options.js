const { validateObject } = require('internal/validators');

/** The options of `http.request` that a URL stands for. @param {unknown} url */
function urlToHttpOptions(url) {
  validateObject(url, 'url', { allowArray: true, allowFunction: true });
  const { protocol, hostname, port, pathname, search, hash, href, username, password } =
    /** @type {Record<string, string>} */ (url);
  return {
    __proto__: null,
    ...url,
    protocol,
    hostname: hostname?.[0] === '[' ? hostname.slice(1, -1) : hostname,
    hash,
    search,
    pathname,
    path: `${pathname || ''}${search || ''}`,
    href,
    ...(port !== '' && { port: Number(port) }),
    ...((username || password) && { auth: `${decodeURIComponent(username)}:${decodeURIComponent(password)}` }),
  };
}

module.exports = { urlToHttpOptions };
