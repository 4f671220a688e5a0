import { open } from './engine.js';
import { mountView } from './mount.js';

/** @type {import('../harness/apps.js').List} */
const mount = async (root, items) => {
  const app = await mountView(root, open);
  app.view.showList(items);
  return app;
};

export default mount;
