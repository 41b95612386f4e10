// Members of Node's API that minirt lacks. Packages pick these out as they load, just in case, so it is calling a
// function, or reading or setting a value, that throws.

/** A function or class that throws. @param {string} api @param {string} name */
function refusal(api, name) {
  function refuse() {
    throw require('internal/errors').unsupported(api);
  }
  return Object.defineProperty(refuse, 'name', { value: name });
}

/**
 * @template {object} T
 * @param {T} target
 * @param {string} owner what errors call the target
 * @param {string} members functions and classes, then after a bar the other members
 * @returns {T & Fields}
 */
function addRefusals(target, owner, members) {
  const [functions, values = []] = members.split('|').map((names) => names.match(/\S+/g) ?? []);
  for (const name of functions) Reflect.set(target, name, refusal(`${owner}.${name}()`, name));
  for (const name of values) {
    const refuse = refusal(`${owner}.${name}`, name);
    // Not enumerable, so that copying a module's members, as compilers' import helpers do, is not yet a use.
    Object.defineProperty(target, name, { get: refuse, set: refuse, configurable: true });
  }
  return /** @type {T & Fields} */ (target);
}

module.exports = { addRefusals, refusal };
