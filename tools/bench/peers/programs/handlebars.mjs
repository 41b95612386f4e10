// Compiles a template and renders a table.
import Handlebars from 'handlebars/dist/cjs/handlebars.js';
import { records } from './inputs/records.mjs';

const rows = records(4000);
const template = `<table>{{#each rows}}
  <tr class="{{#if active}}on{{else}}off{{/if}}"><td>{{@index}}</td><td><a href="mailto:{{email}}">{{name}}</a></td>
  <td>{{note}}</td><td>{{price}}</td><td>{{#each tags}}{{this}}{{#unless @last}}, {{/unless}}{{/each}}</td></tr>
{{/each}}</table>`;

export default () => Handlebars.compile(template)({ rows });
