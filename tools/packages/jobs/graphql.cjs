const { buildSchema, getIntrospectionQuery, graphql } = require('graphql');

const schema = buildSchema('type User { name: String! friends: [User] } type Query { user(id: ID!): User }');
const user = async ({ id }) => ({ name: `user ${id}`, friends: [{ name: 'friend' }, { name: null }] });
(async () => {
  for (const source of ['{ user(id: 1) { name friends { name } } }', '{ usr }', getIntrospectionQuery()])
    console.log(JSON.stringify(await graphql({ schema, source, rootValue: { user } })));
})();
