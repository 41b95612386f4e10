const { PDFDocument, StandardFonts } = require('pdf-lib');

(async () => {
  const document = await PDFDocument.create({ updateMetadata: false });
  const font = await document.embedFont(StandardFonts.TimesRoman);
  for (let page = 0; page < 5; page++) document.addPage().drawText(`Page ${page}`, { font });
  const copy = await PDFDocument.load(await document.save());
  console.log(copy.getPageCount(), copy.getPage(0).getSize(), font.widthOfTextAtSize('Café', 12));
})();
