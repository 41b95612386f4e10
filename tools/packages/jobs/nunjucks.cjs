const nunjucks = require('nunjucks');

const template = `{% macro row(item) %}<li>{{ item.name | title }}: {{ item.price | round(1) }}</li>{% endmacro %}
{% for kind, items in stock | groupby("kind") %}{{ kind }}{% for item in items %}{{ row(item) }}{% endfor %}{% endfor %}`;
console.log(
  nunjucks.renderString(template, {
    stock: [
      { kind: 'a', name: 'x <y>', price: 1.25 },
      { kind: 'b', name: 'z', price: 2 },
    ],
  }),
);
