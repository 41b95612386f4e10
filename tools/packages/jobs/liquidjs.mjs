import { Liquid } from 'liquidjs';

const template =
  '{% for item in items reversed %}{{ forloop.index }}. {{ item | capitalize | append: "!" }} {% endfor %}{{ 0 | date: "%Y-%m-%d" }}';
console.log(await new Liquid().parseAndRender(template, { items: ['a', 'b'] }));
