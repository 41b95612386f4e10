/**
 * The keys that a guest may have, and what each may be used for and written as. OpenSSL reads many more, on which
 * Node's native code fails an assertion and so ends the host. Every key passes `admitKey` before any other use.
 */
import { codedError, unsupported } from '../../runtime/core/errors.ts';
import { hostCrypto } from '../../runtime/platform/native.ts';
import { leavesOf, split } from './der.ts';

/** Besides agreeing on a secret, for which the host compares the types of the two keys itself. */
export type KeyUse = 'sign' | 'encrypt' | 'encapsulate';

/** The part of a `KeyObject` that is looked at here. */
export interface Key {
  type: 'secret' | 'public' | 'private';
  asymmetricKeyType?: string;
}

/** Any of them can be written as `spki` or `pkcs8`. `encodings` are the other ways. */
const FAMILIES: { types: RegExp; uses: KeyUse[]; encodings: string[] }[] = [
  { types: /^rsa$/, uses: ['sign', 'encrypt', 'encapsulate'], encodings: ['pkcs1', 'jwk'] },
  { types: /^(rsa-pss|dsa)$/, uses: ['sign'], encodings: [] },
  { types: /^dh$/, uses: [], encodings: [] },
  { types: /^ec$/, uses: ['sign', 'encapsulate'], encodings: ['sec1', 'jwk'] },
  { types: /^ed(25519|448)$/, uses: ['sign'], encodings: ['jwk'] },
  { types: /^x(25519|448)$/, uses: ['encapsulate'], encodings: ['jwk'] },
  { types: /^ml-dsa-(44|65|87)$/, uses: ['sign'], encodings: ['jwk'] },
  { types: /^slh-dsa-(sha2|shake)-(128|192|256)[fs]$/, uses: ['sign'], encodings: [] },
  { types: /^ml-kem-(512|768|1024)$/, uses: ['encapsulate'], encodings: [] },
];

const CURVES =
  /^([PBK]-\d+|sec[pt]\d+[kr]\d|prime\d+v\d|brainpoolP\d+[rt]1|c2[pt]nb\d+[vwr]\d|wap-wsg-idm-ecid-wtls\d+)$/;

const familyOf = (type: unknown) => FAMILIES.find(({ types }) => typeof type === 'string' && types.test(type));

export const isKnownKeyType = (type: unknown): boolean => familyOf(type) !== undefined;
export const isKnownCurve = (name: unknown): boolean => typeof name === 'string' && CURVES.test(name);

function isNegative(publicKey: Uint8Array): boolean {
  const [value] = split(leavesOf(publicKey)?.at(-1)?.body.subarray(1) ?? publicKey) ?? [];
  return (value?.body[0] ?? 0) >= 0x80;
}

/** Gives the key to use, unless it is unsound, or of an unknown type or curve. */
export function admitKey(key: Key): Key {
  const type = key.asymmetricKeyType;
  if (key.type === 'secret') return key;
  if (!isKnownKeyType(type)) throw unsupported(`A key of type ${type ?? 'unknown'}`);
  if (type !== 'ec' && type !== 'dsa') return key;
  // This fails for a point at infinity or a number beyond the curve's order, where to ask for the details would abort.
  const { bytes } = hostCrypto.writeKey(key) as { bytes: Uint8Array };
  if (type === 'dsa') {
    if (key.type === 'public' && isNegative(bytes))
      throw codedError(Error, 'ERR_CRYPTO_INVALID_KEY', 'A DSA key cannot be negative');
    return key;
  }
  // A public key that was read from a private one still holds that, sound or not.
  const clean = key.type === 'public' ? (hostCrypto.readKey('public', bytes) as Key) : key;
  const { namedCurve } = hostCrypto.use(clean, 'asymmetricKeyDetails', []) as { namedCurve?: string };
  if (!isKnownCurve(namedCurve)) throw unsupported(`A key on the curve ${namedCurve ?? 'that its parameters give'}`);
  return clean;
}

export const UNSUITABLE_KEY = 'ERR_OSSL_EVP_OPERATION_NOT_SUPPORTED_FOR_THIS_KEYTYPE';

/** A secret key is left for the host to refuse, which it does by its type alone. */
export function requireUse(key: Key, use: KeyUse): void {
  if (key.type === 'secret' || familyOf(key.asymmetricKeyType)?.uses.includes(use)) return;
  if (use === 'encapsulate') throw codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'Failed to perform encapsulation');
  const [library, reason] = ['digital envelope routines', 'operation not supported for this keytype'];
  const error = codedError(Error, UNSUITABLE_KEY, `error:03000096:${library}::${reason}`);
  throw Object.assign(error, { library, reason, isPlain: true });
}

export function requireEncoding(keyType: unknown, isPrivate: boolean, options: unknown): void {
  const { format, type } = Object(options);
  const encoding = format === 'jwk' ? format : type;
  // The host has a list of the names, and words the error for any other.
  if (
    !['jwk', 'pkcs1', ...(isPrivate ? ['sec1'] : [])].includes(encoding) ||
    familyOf(keyType)?.encodings.includes(encoding)
  )
    return;
  if (encoding === 'jwk') throw codedError(Error, 'ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE', 'Unsupported JWK Key Type.');
  const message = `The selected key encoding ${type} can only be used for ${type === 'sec1' ? 'EC' : 'RSA'} keys.`;
  throw codedError(Error, 'ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS', message);
}

/** For before the host describes a certificate or uses its key. Some hosts crash on one whose key cannot be read. */
export const admitCertificateKey = (certificate: object): void =>
  void admitKey(hostCrypto.use(certificate, 'publicKey', []) as Key);
