// The two tables of RFC 7541.

/** The length of the Huffman code of each byte, and then of the end mark, in base 36. The codes follow from these. */
const CODE_LENGTHS = [
  'dnsssssssoussussssssssusssssssss6aacd68baa8b8666555666666678f6cad67777777777777777777777878djde6f565',
  '65666577666567655677777fbedskmkkmmmnmnnnnnonoomnonnnnlmnmnnomlkmmnnlnmmolmnnllmlnmnnkmmmnmmnqqkjmnmp',
  'qqqrrqopjlqrrqrollqqsrrrkoklmllnmmppooqnqrqqrrrrrsrrrrrqu',
].join('');

/** @type {[name: string, value: string][]} */
const STATIC_FIELDS =
  `:authority|:method=GET|:method=POST|:path=/|:path=/index.html|:scheme=http|:scheme=https|:status=200|:status=204|
  :status=206|:status=304|:status=400|:status=404|:status=500|accept-charset|accept-encoding=gzip, deflate|
  accept-language|accept-ranges|accept|access-control-allow-origin|age|allow|authorization|cache-control|
  content-disposition|content-encoding|content-language|content-length|content-location|content-range|content-type|
  cookie|date|etag|expect|expires|from|host|if-match|if-modified-since|if-none-match|if-range|if-unmodified-since|
  last-modified|link|location|max-forwards|proxy-authenticate|proxy-authorization|range|referer|refresh|
  retry-after|server|set-cookie|strict-transport-security|transfer-encoding|user-agent|vary|via|www-authenticate`
    .split(/\|\s*/)
    .map((field) => [field.split('=')[0], field.split('=')[1] ?? '']);

module.exports = { CODE_LENGTHS, STATIC_FIELDS };
