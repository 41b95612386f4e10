import bcrypt from 'bcryptjs';

const hash = await bcrypt.hash('pässword', '$2b$06$abcdefghijklmnopqrstuu');
console.log(hash, bcrypt.compareSync('pässword', hash), bcrypt.compareSync('other', hash));
