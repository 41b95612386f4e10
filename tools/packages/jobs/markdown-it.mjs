import markdownIt from 'markdown-it';

const page =
  '# Title\n\n"Quoted" *text* -- see example.com\n\n| a | b |\n|---|--:|\n| `1` | ~~2~~ |\n\n1. one\n   - two\n\n';
const html = markdownIt({ linkify: true, typographer: true }).render(page.repeat(300));
console.log(html.length, html.slice(-500));
