import mustache from 'mustache';

const view = {
  items: [{ name: '<a>' }, { name: 'b', isNew: true }],
  shout: () => (text, render) => render(text).toUpperCase(),
};
console.log(
  mustache.render('{{#items}}{{> row}}{{/items}}', view, {
    row: '{{#shout}}{{name}}{{/shout}}{{^isNew}} (old){{/isNew}}\n',
  }),
);
