process.umask('027');
console.log(process.umask(0o22).toString(8), process.umask().toString(8));
process.title = 'renamed';
console.log(process.title);
