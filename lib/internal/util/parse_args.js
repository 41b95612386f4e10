const { codedError, invalidArgType, invalidArgValue } = require('internal/errors');
const { validateArray, validateBoolean, validateObject, validateString } = require('internal/validators');

/** @typedef {{ type: 'string' | 'boolean', short?: string, multiple?: boolean, default?: unknown }} Option */
/** @typedef {{ kind: 'option', index: number, name: string, rawName: string, value?: string, inlineValue?: boolean }} OptionToken */
/** @typedef {OptionToken | { kind: 'positional' | 'option-terminator', index: number, value?: string }} Token */

/** A polluted `Object.prototype` must not change how arguments are read. @param {unknown} object */
const ownOf = (object) => Object.assign(Object.create(null), object);

/** @param {string} kind @param {string} message */
const refusal = (kind, message) => codedError(TypeError, `ERR_PARSE_ARGS_${kind}`, message);

/** @param {string} name @param {unknown} given @returns {Option} */
function checkedOption(name, given) {
  const path = `options.${name}`;
  validateObject(given, path);
  const option = ownOf(given);
  if (option.type !== 'string' && option.type !== 'boolean')
    throw invalidArgType(`${path}.type`, "('string|boolean')", option.type);
  if ('short' in option) {
    validateString(option.short, `${path}.short`);
    if (option.short.length !== 1) throw invalidArgValue(`${path}.short`, option.short, 'must be a single character');
  }
  if ('multiple' in option) validateBoolean(option.multiple, `${path}.multiple`);
  if (option.default === undefined) return option;
  const validate = option.type === 'string' ? validateString : validateBoolean;
  if (!option.multiple) void validate(option.default, `${path}.default`);
  else {
    validateArray(option.default, `${path}.default`);
    for (const [index, item] of option.default.entries()) void validate(item, `${path}.default[${index}]`);
  }
  return option;
}

/** @param {string[]} args @param {Map<string, Option>} options */
function tokenize(args, options) {
  /** @type {Token[]} */
  const tokens = [];
  const longNames = new Map([...options].reverse().map(([name, { short }]) => [short, name]));
  let index = 0;
  let hasEnded = false;
  /** @param {string} name @param {string} rawName @param {string | undefined} inline */
  const addOption = (name, rawName, inline) => {
    const takesNext = inline === undefined && options.get(name)?.type === 'string' && index + 1 < args.length;
    const value = takesNext ? args[index + 1] : inline;
    const inlineValue = value === undefined ? undefined : !takesNext;
    tokens.push({ kind: 'option', name, rawName, index, value, inlineValue });
    if (takesNext) index++;
  };
  for (; index < args.length; index++) {
    const arg = args[index];
    if (hasEnded || typeof arg !== 'string' || arg.length < 2 || arg[0] !== '-') {
      tokens.push({ kind: 'positional', index, value: arg });
    } else if (arg === '--') {
      hasEnded = true;
      tokens.push({ kind: 'option-terminator', index });
    } else if (arg[1] === '-') {
      const equals = arg.indexOf('=', 3);
      const rawName = equals === -1 ? arg : arg.slice(0, equals);
      addOption(rawName.slice(2), rawName, equals === -1 ? undefined : arg.slice(equals + 1));
    } else {
      for (let at = 1; at < arg.length; at++) {
        const name = longNames.get(arg[at]) ?? arg[at];
        const takesRest = options.get(name)?.type === 'string' && at + 1 < arg.length;
        addOption(name, `-${arg[at]}`, takesRest ? arg.slice(at + 1) : undefined);
        if (takesRest) break;
      }
    }
  }
  return tokens;
}

/** @param {OptionToken} token @param {string} name @param {Option | undefined} option @param {boolean} allowPositionals */
function checkUse({ rawName, value, inlineValue }, name, option, allowPositionals) {
  if (option === undefined) {
    const hint = `. To specify a positional argument starting with a '-', place it at the end of the command after '--', as in '-- ${JSON.stringify(rawName)}`;
    throw refusal('UNKNOWN_OPTION', `Unknown option '${rawName}'${allowPositionals ? hint : ''}`);
  }
  const spelling = `${option.short ? `-${option.short}, ` : ''}--${name}`;
  if (option.type === 'string' && typeof value !== 'string')
    throw refusal('INVALID_OPTION_VALUE', `Option '${spelling} <value>' argument missing`);
  if (option.type === 'boolean' && value !== undefined)
    throw refusal('INVALID_OPTION_VALUE', `Option '${spelling}' does not take an argument`);
  if (inlineValue !== false || /** @type {string} */ (value).length < 2 || /** @type {string} */ (value)[0] !== '-')
    return;
  const example = `'--${name}=-XYZ'${rawName.startsWith('--') ? '' : ` or '${rawName}-XYZ'`}`;
  const lines = [
    `Option '${rawName}' argument is ambiguous.`,
    `Did you forget to specify the option argument for '${rawName}'?`,
    `To specify an option argument starting with a dash use ${example}.`,
  ];
  throw refusal('INVALID_OPTION_VALUE', lines.join('\n'));
}

/** With `-e` or `-p` there is no script's name to skip. */
function programArguments() {
  const isEval = process.execArgv.some((/** @type {string} */ arg) => /^(-e|-p|-pe|--eval|--print)(=|$)/.test(arg));
  return process.argv.slice(isEval ? 1 : 2);
}

/** @param {object} [given] */
function parseArgs(given) {
  const config = ownOf(given);
  const args = config.args ?? programArguments();
  const strict = config.strict ?? true;
  const switches = {
    strict,
    allowPositionals: config.allowPositionals ?? !strict,
    tokens: config.tokens ?? false,
    allowNegative: config.allowNegative ?? false,
  };
  validateArray(args, 'args');
  for (const [name, value] of Object.entries(switches)) validateBoolean(value, name);
  validateObject(config.options ?? {}, 'options');
  const options = new Map(
    Object.entries(config.options ?? {}).map(([name, each]) => [name, checkedOption(name, each)]),
  );

  const tokens = tokenize(/** @type {string[]} */ (args), options);
  const values = Object.create(null);
  const positionals = [];
  for (const token of tokens) {
    if (token.kind === 'positional') {
      if (!switches.allowPositionals) {
        const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
        throw refusal('UNEXPECTED_POSITIONAL', message);
      }
      positionals.push(token.value);
    }
    if (token.kind !== 'option') continue;
    const isNegated = switches.allowNegative && token.name.startsWith('no-') && token.value === undefined;
    if (strict) {
      const isOpposite = switches.allowNegative && !options.has(token.name) && token.name.startsWith('no-');
      const name = isOpposite ? token.name.slice(3) : token.name;
      const option = options.get(name);
      checkUse(token, name, isOpposite && option?.type !== 'boolean' ? undefined : option, switches.allowPositionals);
    }
    if (isNegated) token.name = token.name.slice(3);
    if (token.name === '__proto__') continue;
    const value = token.value ?? !isNegated;
    if (!options.get(token.name)?.multiple) values[token.name] = value;
    else if (token.name in values) values[token.name].push(value);
    else values[token.name] = [value];
  }
  for (const [name, option] of options) {
    if (option.default !== undefined && name !== '__proto__') values[name] ??= option.default;
  }
  return switches.tokens ? { values, positionals, tokens } : { values, positionals };
}

module.exports = { parseArgs };
