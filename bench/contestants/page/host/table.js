import { open } from './engine.js';
import { mountView } from './mount.js';

/** @type {import('../harness/apps.js').Table} */
const mount = async (root) => (await mountView(root, open)).view.showTable();

export default mount;
