import { open } from './engine.js';
import { mountView } from './mount.js';

/** @type {import('../harness/apps.js').OneItem} */
const mount = async (root) => {
  const app = await mountView(root, open);
  app.view.showOneItem();
  return app;
};

export default mount;
