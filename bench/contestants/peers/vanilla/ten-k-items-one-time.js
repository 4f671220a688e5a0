/** @type {import('../../page/harness/apps.js').List} */
const mount = (root, items) => {
  const texts = Array.from({ length: items }, () => root.appendChild(new Text('[undefined]')));
  return {
    write(item) {
      /** @type {Text} */ (texts[item]).data = `[${item}]`;
    },
  };
};

export default mount;
