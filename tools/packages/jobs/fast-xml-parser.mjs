import { XMLParser, XMLValidator } from 'fast-xml-parser';

const rows = Array.from(
  { length: 2000 },
  (_, id) => `<row id="${id}"><name><![CDATA[<${id}>]]></name><cost>${id / 8}</cost></row>`,
);
console.log(new XMLParser({ ignoreAttributes: false }).parse(`<rows>${rows.join('')}</rows>`).rows.row.slice(-2));
console.log(XMLValidator.validate('<a><b></a>'));
