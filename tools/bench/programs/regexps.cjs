const log = Array.from(
  { length: 3000 },
  (_, n) => `10.0.${n % 256}.${n % 7} "GET /items/${n}?page=${n % 9}" ${200 + (n % 4)}`,
).join('\n');
let found = 0;
for (let round = 0; round < 4; round++) {
  for (const [, , path, status] of log.matchAll(/^(\d+(?:\.\d+){3}) "GET ([^"?]+)[^"]*" (\d{3})$/gm)) {
    found += path.length + Number(status);
  }
  found += log.replace(/page=\d/g, (match) => match.toUpperCase()).length;
}
module.exports = found;
