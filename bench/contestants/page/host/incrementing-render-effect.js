import { open } from './engine.js';
import { mountView } from './mount.js';

/** @type {import('../harness/apps.js').RenderEffect} */
const mount = async (root, effect) => {
  const app = await mountView(root, open);
  app.view.showRenderEffect({ run: effect });
  return app;
};

export default mount;
