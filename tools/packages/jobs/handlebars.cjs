const Handlebars = require('handlebars');

Handlebars.registerHelper('price', (cents) => (cents / 100).toFixed(2));
Handlebars.registerPartial('row', '<li>{{@index}} {{name}}: {{price cents}}</li>');
const template = '{{#each items}}{{> row}}{{else}}none{{/each}}';
console.log(Handlebars.compile(template)({ items: [{ name: '<Tea>', cents: 250 }] }), Handlebars.precompile(template));
