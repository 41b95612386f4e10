// The user and groups of the process.

const { invalidArgType } = require('internal/errors');
const { validateArray, validateUint32 } = require('internal/validators');

const { identity, setId } = internalBinding('process');

/** @param {unknown} id @param {string} name */
function validateId(id, name) {
  if (typeof id === 'number') validateUint32(id, name);
  else if (typeof id !== 'string') throw invalidArgType(name, ['number', 'string'], id);
}

/** @param {'setuid' | 'seteuid' | 'setgid' | 'setegid'} name @returns {(id: unknown) => void} */
const setter = (name) => (id) => {
  validateId(id, 'id');
  setId(name, [id]);
};

const members = {
  getuid: () => identity().uid,
  geteuid: () => identity().euid,
  getgid: () => identity().gid,
  getegid: () => identity().egid,
  getgroups: () => identity().groups,
  setuid: setter('setuid'),
  seteuid: setter('seteuid'),
  setgid: setter('setgid'),
  setegid: setter('setegid'),
  /** @param {unknown[]} groups */
  setgroups(groups) {
    validateArray(groups, 'groups');
    for (let index = 0; index < groups.length; index++) validateId(groups[index], `groups[${index}]`);
    setId('setgroups', [groups]);
  },
  /** @param {unknown} user @param {unknown} extraGroup */
  initgroups(user, extraGroup) {
    validateId(user, 'user');
    validateId(extraGroup, 'extraGroup');
    setId('initgroups', [user, extraGroup]);
  },
};

module.exports = members;
