module.exports = {
  mode: 'production',
  target: 'node',
  entry: './src/main.mjs',
  devtool: 'source-map',
  // The name shows that the bytes are the same.
  output: { filename: '[contenthash].js' },
};
