import ejs from 'ejs';

console.log(
  await ejs.render(
    '<% for (const name of await names) { -%>\n<p><%= name %></p>\n<% } %>',
    { names: Promise.resolve(['<a>', 'é']) },
    { async: true },
  ),
);
