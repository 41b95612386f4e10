/**
 * The arguments that may reach each function and method of the host's `crypto`. Further arguments and unknown options
 * are dropped, as Node ignores them. A primitive of the wrong type goes through, for the host to word the error.
 */
import { codedError, unsupported } from '../../runtime/core/errors.ts';
import { createHasher, hostCrypto } from '../../runtime/platform/native.ts';
import type { FunctionName, ObjectMaker } from './allowed.ts';
import { admitKey, isKnownCurve, isKnownKeyType, type Key, type KeyUse, requireEncoding, requireUse } from './keys.ts';

/** Gives what the host is to get in place of `value`, or throws. */
type Rule = (value: unknown, name: string) => unknown;
/** By name, in order. */
type Signature = Record<string, Rule>;
type Fields = Record<string, unknown>;

const MAX_INT32 = 2 ** 31 - 1;
/** Of anything that OpenSSL may read as a number, a name or a key. */
const MAX_PARAMETER_BYTES = 1 << 20;

const isBytes = (value: unknown): value is ArrayBufferView | ArrayBuffer =>
  ArrayBuffer.isView(value) || value instanceof ArrayBuffer;
const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
const isKey = (value: unknown): value is Key => hostCrypto.isKey(value);

const invalidValue = (name: string, value: unknown): Error =>
  codedError(
    TypeError,
    'ERR_INVALID_ARG_VALUE',
    `The property '${name}' is invalid. Received ${hostCrypto.show(value)}`,
  );

/** A primitive or bytes, of any size. An object is never right, so only its kind is kept. */
const data: Rule = (value, name) => {
  if (typeof value !== 'object' || value === null || isBytes(value)) return value;
  if (Array.isArray(value) || isFields(value)) return Array.isArray(value) ? [] : {};
  throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', `The "${name}" argument must not be a key or a certificate`);
};

/** Several versions of Node let larger integers through to code that asserts an int32. */
function refuseAboveInt32(value: unknown, name: string, least: number): void {
  if (!Number.isInteger(value) || (value as number) <= MAX_INT32) return;
  const message = `The value of "${name}" is out of range. It must be >= ${least} && <= ${MAX_INT32}. Received ${value}`;
  throw codedError(RangeError, 'ERR_OUT_OF_RANGE', message);
}

const parameter: Rule = (value, name) => {
  refuseAboveInt32(value, name, 0);
  const isLong =
    typeof value === 'bigint'
      ? BigInt.asIntN(MAX_PARAMETER_BYTES * 8, value) !== value
      : (isBytes(value) ? value.byteLength : typeof value === 'string' ? value.length : 0) > MAX_PARAMETER_BYTES;
  if (isLong) throw codedError(RangeError, 'ERR_OSSL_BN_BIGNUM_TOO_LONG', `${name}: bignum too long`);
  return data(value, name);
};

const positive: Rule = (value, name) => {
  refuseAboveInt32(value, name, 1);
  return parameter(value, name);
};

/** For the few numbers that the host takes in full. */
const wide: Rule = (value, name) => (typeof value === 'number' ? value : parameter(value, name));

const parameters = (names: string): Signature => Object.fromEntries(names.split(' ').map((name) => [name, parameter]));

const options =
  (fields: Signature): Rule =>
  (value, name) => {
    if (!isFields(value)) return parameter(value, name);
    const known = Object.entries(fields).filter(([field]) => Object.hasOwn(value, field));
    return Object.fromEntries(known.map(([field, rule]) => [field, rule(value[field], `${name}.${field}`)]));
  };

const secret: Rule = (value, name) => {
  if (!isKey(value)) return data(value, name);
  if (value.type === 'secret') return value;
  const message = `Invalid key object type ${value.type}, expected secret.`;
  throw codedError(TypeError, 'ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE', message);
};

const keyObject: Rule = (value, name) => (isKey(value) ? value : parameter(value, name));
const certificate: Rule = (value, name) => (hostCrypto.isCertificate(value) ? value : parameter(value, name));

const curve: Rule = (value, name) => {
  if (
    typeof value === 'string' &&
    !isKnownCurve(value) &&
    (hostCrypto.call('getCurves', []) as string[]).includes(value)
  )
    throw unsupported(`The curve ${value}`);
  // The host takes the name of any object that OpenSSL knows for a curve's.
  return typeof value === 'string' && !isKnownCurve(value) ? 'unknown' : parameter(value, name);
};

const format: Rule = (value, name) => {
  if (typeof value === 'string' && !['pem', 'der', 'jwk'].includes(value)) throw invalidValue(name, value);
  return parameter(value, name);
};

const encoding = options({ format, ...parameters('type cipher passphrase encoding') });
const jwk = options(parameters('kty crv alg n e d p q dp dq qi x y pub priv'));

const keyFields: Signature = {
  key: (value, name) => (isKey(value) ? value : jwk(value, name)),
  format,
  ...parameters('type passphrase encoding'),
};

/** A key in any of the forms that Node takes. */
function keySource(fields: Signature): Rule {
  const described = options(fields);
  return (value, name) => (isKey(value) ? value : described(value, name));
}

/** The host gets only a key that has been read and admitted, never the text or bytes of one. */
function keyFor(use: KeyUse, reader: 'createPrivateKey' | 'createPublicKey', more: Signature = {}): Rule {
  const source = keySource({ ...keyFields, ...more });
  return (value, name) => {
    const given = source(value, name);
    const fields = isFields(given) ? given : { key: given };
    // Each function has words of its own for no key at all.
    if (!given) return given;
    const key = isKey(fields.key) ? fields.key : admitKey(hostCrypto.call(reader, [given]) as Key);
    requireUse(key, use);
    return isFields(given)
      ? { ...Object.fromEntries(Object.keys(more).map((field) => [field, given[field]])), key }
      : key;
  };
}

let hostReadsContext: boolean | undefined;

function probeContext(): boolean {
  let isRead = false;
  const { privateKey: key } = hostCrypto.call('generateKeyPairSync', ['ed448']) as { privateKey: object };
  const get = () => {
    isRead = true;
  };
  hostCrypto.call('sign', [null, new Uint8Array(1), Object.defineProperty({ key }, 'context', { get })]);
  return isRead;
}

/** An older Node ignores the option, and so makes or accepts a signature that means something else. */
const context: Rule = (value, name) => {
  if (hostCrypto.toBytes(value).length > 0) {
    hostReadsContext ??= probeContext();
    if (!hostReadsContext) throw codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'Context parameter is unsupported');
  }
  return parameter(value, name);
};

const party: Rule = (value, name) => {
  if (!isKey(value)) throw invalidValue(name, data(value, name));
  return value;
};

const dsaEncoding: Rule = (value, name) => {
  if (value === undefined || value === 'der' || value === 'ieee-p1363') return value;
  throw invalidValue(name, data(value, name));
};

const signing = { ...parameters('padding saltLength'), dsaEncoding, context };
const signingKey = keyFor('sign', 'createPrivateKey', signing);
const verifyingKey = keyFor('sign', 'createPublicKey', signing);

const wrongType = (name: string, expected: string): Error =>
  codedError(TypeError, 'ERR_INVALID_ARG_TYPE', `The "${name}" property must be ${expected}`);

/** Node looks at these two before it reads the key. */
const oaepHash: Rule = (value, name) => {
  if (value === undefined) return value;
  if (typeof value !== 'string') throw wrongType(name, 'of type string');
  try {
    createHasher({ algorithm: parameter(value, name) as string, key: undefined, outputLength: undefined });
  } catch {
    throw codedError(Error, 'ERR_OSSL_EVP_INVALID_DIGEST', 'Invalid digest used');
  }
  return value;
};

const oaepLabel: Rule = (value, name) => {
  if (value === undefined || typeof value === 'string' || isBytes(value)) return parameter(value, name);
  throw wrongType(name, 'of type string or an instance of ArrayBuffer, Buffer, TypedArray, or DataView');
};

const rsa = (reader: Parameters<typeof keyFor>[1]): Signature => ({
  key: keyFor('encrypt', reader, { ...parameters('padding encoding'), oaepHash, oaepLabel }),
  buffer: parameter,
});
const cipher = {
  cipher: parameter,
  key: secret,
  iv: parameter,
  options: options(parameters('authTagLength encoding')),
};
const spkac = parameters('spkac encoding');

const keyPairOptions = options({
  ...parameters('modulusLength hash hashAlgorithm mgf1Hash mgf1HashAlgorithm saltLength divisorLength'),
  ...parameters('prime primeLength generator group groupName paramEncoding'),
  publicExponent: wide,
  namedCurve: curve,
  publicKeyEncoding: encoding,
  privateKeyEncoding: encoding,
});

const FUNCTIONS: Record<FunctionName | ObjectMaker, Signature> = {
  argon2Sync: {
    algorithm: parameter,
    parameters: options({
      ...parameters('message nonce secret associatedData parallelism'),
      tagLength: wide,
      memory: wide,
      passes: wide,
    }),
  },
  'Certificate.exportChallenge': spkac,
  'Certificate.exportPublicKey': spkac,
  'Certificate.verifySpkac': spkac,
  checkPrimeSync: { candidate: parameter, options: options(parameters('checks')) },
  createCipheriv: cipher,
  createDecipheriv: cipher,
  createDiffieHellman: parameters('sizeOrKey keyEncoding generator genEncoding'),
  createDiffieHellmanGroup: parameters('name'),
  createECDH: { curve },
  createPrivateKey: { options: keySource(keyFields) },
  createPublicKey: { options: keySource(keyFields) },
  createSign: parameters('algorithm'),
  createVerify: parameters('algorithm'),
  decapsulate: { options: keyFor('encapsulate', 'createPrivateKey'), ciphertext: parameter },
  diffieHellman: { options: options({ privateKey: party, publicKey: party }) },
  'ECDH.convertKey': { key: parameter, curve, ...parameters('inputEncoding outputEncoding format') },
  encapsulate: { options: keyFor('encapsulate', 'createPublicKey') },
  generateKeyPairSync: { type: parameter, options: keyPairOptions },
  generateKeySync: { type: parameter, options: options(parameters('length')) },
  generatePrimeSync: { size: positive, options: options(parameters('add rem safe bigint')) },
  getCipherInfo: { nameOrNid: parameter, options: options(parameters('keyLength ivLength')) },
  getCiphers: {},
  getCurves: {},
  getFips: {},
  hkdfSync: { digest: parameter, ikm: secret, salt: data, info: data, length: parameter },
  pbkdf2Sync: { password: data, salt: data, ...parameters('iterations keylen digest') },
  privateDecrypt: rsa('createPrivateKey'),
  privateEncrypt: rsa('createPrivateKey'),
  publicDecrypt: rsa('createPublicKey'),
  publicEncrypt: rsa('createPublicKey'),
  scryptSync: {
    password: data,
    salt: data,
    keylen: parameter,
    options: options({ ...parameters('N cost r blockSize p parallelization'), maxmem: wide }),
  },
  sign: { algorithm: parameter, data, options: signingKey },
  timingSafeEqual: { buf1: data, buf2: data },
  verify: { algorithm: parameter, data, options: verifyingKey, signature: parameter },
};

const nameCheck = {
  name: parameter,
  options: options(parameters('subject wildcards partialWildcards multiLabelWildcards singleLabelSubdomains')),
};
const point = parameters('encoding format');
const exchanged = parameters('key inputEncoding outputEncoding');

/** A member that is not here gets no arguments. */
const MEMBERS: Record<string, Signature> = {
  checkEmail: nameCheck,
  checkHost: nameCheck,
  checkIP: nameCheck,
  checkIssued: { otherCert: certificate },
  checkPrivateKey: { pkey: keyObject },
  computeSecret: exchanged,
  equals: { otherKeyObject: keyObject },
  export: { options: encoding },
  final: parameters('outputEncoding'),
  generateKeys: point,
  getGenerator: point,
  getPrime: point,
  getPrivateKey: point,
  getPublicKey: point,
  setAAD: { buffer: data, options: options(parameters('plaintextLength encoding')) },
  setAuthTag: parameters('buffer encoding'),
  setAutoPadding: parameters('autoPadding'),
  setPrivateKey: exchanged,
  setPublicKey: exchanged,
  sign: { options: signingKey, encoding: parameter },
  update: { data, ...parameters('inputEncoding outputEncoding') },
  verify: { options: verifyingKey, ...parameters('signature encoding') },
};

const applied = (signature: Signature, args: unknown[]): unknown[] =>
  Object.entries(signature)
    .slice(0, args.length)
    .map(([name, rule], index) => rule(args[index], name));

function checkKeyPair([type, given]: unknown[]): void {
  if (typeof type !== 'string') return;
  if (!isKnownKeyType(type)) {
    const message = `The argument 'type' must be a supported key type. Received ${hostCrypto.show(type)}`;
    throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
  }
  requireEncoding(type, false, Object(given).publicKeyEncoding);
  requireEncoding(type, true, Object(given).privateKeyEncoding);
}

/** This may read a key, so the call must have been paid for. */
export function argumentsOfFunction(name: FunctionName | ObjectMaker, args: unknown[]): unknown[] {
  const known = applied(FUNCTIONS[name], args);
  if (name === 'generateKeyPairSync') checkKeyPair(known);
  return known;
}

/** The same for a method of `target`. */
export function argumentsOfMember(target: object, name: string, args: unknown[]): unknown[] {
  if (name === 'verify' && hostCrypto.isCertificate(target)) return applied({ pkey: keyObject }, args);
  const known = applied(MEMBERS[name] ?? {}, args);
  if (name === 'export' && isKey(target) && target.type !== 'secret')
    requireEncoding(target.asymmetricKeyType, target.type === 'private', known[0]);
  return known;
}
