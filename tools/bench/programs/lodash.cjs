const people = _.times(6000, (id) => ({ id, team: `team ${id % 40}`, score: (id * 37) % 101, tags: { new: id % 2 } }));
const teams = _.mapValues(_.groupBy(_.cloneDeep(people), 'team'), (members) => _.sumBy(members, 'score'));
module.exports =
  _.sortBy(_.uniqBy(people, 'score'), ['score', 'id']).length +
  _.sum(_.values(teams)) +
  _.isEqual(people, _.cloneDeep(people));
