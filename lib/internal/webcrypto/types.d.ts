/** What Web Crypto uses of a `KeyObject` of any type. */
interface KeyMaterial {
  type: 'secret' | 'public' | 'private';
  asymmetricKeyType?: string;
  asymmetricKeyDetails: { namedCurve?: string; modulusLength: number; publicExponent: bigint };
  symmetricKeySize: number;
  export(options: { format: 'jwk' }): Record<string, string>;
  export(options?: object): NodeBuffer;
}
