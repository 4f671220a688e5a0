import { open } from './engine.js';
import { mountView } from './mount.js';

/** @type {import('../harness/apps.js').FanOut} */
const mount = async (root, consumers) => {
  const app = await mountView(root, open);
  app.view.showFanOut(consumers);
  return app;
};

export default mount;
