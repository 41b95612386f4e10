module.exports = require('vendor/web_streams');
