export default [{ rules: { 'no-console': 'warn', 'no-unused-vars': 'error' } }];
