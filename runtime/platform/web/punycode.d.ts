declare module 'punycode/punycode.es6.js' {
  const punycode: { toUnicode(domain: string): string };
  export default punycode;
}
