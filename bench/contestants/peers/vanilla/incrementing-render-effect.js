/** @type {import('../../page/harness/apps.js').RenderEffect} */
const mount = (root, effect) => {
  const text = root.appendChild(document.createElement('output')).appendChild(new Text('-1'));
  return {
    write(value) {
      text.data = String(value);
      effect();
    },
  };
};

export default mount;
