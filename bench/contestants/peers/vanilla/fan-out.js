import { batched } from './batched.js';

/** @type {import('../../page/harness/apps.js').FanOut} */
const mount = (root, consumers) => {
  const output = document.createElement('output');
  const texts = Array.from({ length: consumers }, () =>
    output.appendChild(document.createElement('span')).appendChild(new Text('[0]')),
  );
  root.append(output);
  return batched((value) => {
    for (const text of texts) text.data = `[${value}]`;
  });
};

export default mount;
