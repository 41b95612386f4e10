const semver = require('semver');

const versions = ['1.2.3', '1.10.0', '2.0.0-rc.1', '2.0.0', '0.9.0'];
console.log(
  semver.rsort(versions),
  semver.maxSatisfying(versions, '^1.2 || ~0.9'),
  semver.subset('^1.5', '1.x'),
  semver.coerce('v3.4'),
);
