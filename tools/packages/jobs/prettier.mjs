import { format } from 'prettier';

const samples = {
  babel: 'export const f=async({a,b},...rest)=>{for(const x of rest){if(x)return <div a={a}>{b}</div>}}',
  typescript: 'interface A<T>{a:T,b?:Array<{c:string}>};enum E{X,Y}',
  css: 'a{color:RED;margin:0 0 0 0}@media(min-width:1px){b{top:0}}',
  markdown: 'Title\n===\n* a\n* b\n\n|a|b|\n|-|-|\n|日本|2|',
};
for (const [parser, source] of Object.entries(samples)) console.log(await format(source, { parser }));
