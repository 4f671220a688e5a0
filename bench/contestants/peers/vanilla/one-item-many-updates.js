import { batched } from './batched.js';

/** @type {import('../../page/harness/apps.js').OneItem} */
const mount = (root) => {
  const text = root.appendChild(document.createElement('output')).appendChild(new Text('[0]'));
  return batched((value) => (text.data = `[${value}]`));
};

export default mount;
