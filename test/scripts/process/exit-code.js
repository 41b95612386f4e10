for (const code of ['abc', 1.5, {}, true]) {
  try {
    process.exitCode = code;
  } catch (error) {
    console.log(error.code, error.message);
  }
}
process.exitCode = '4';
process.on('exit', (code) => console.log(code, process.exitCode));
