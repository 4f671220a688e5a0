import { open } from './engine.js';
import { mountView } from './mount.js';

/** @type {import('../harness/apps.js').Dbmon} */
const mount = async (root, chatsKept) => {
  const { view, schedule } = await mountView(root, open);
  view.showDbmon(chatsKept);
  return {
    updateDatabases(databases) {
      for (const { name, countClass, queries } of databases) {
        view.updateDatabase(
          name,
          countClass,
          new Float64Array(queries.map((query) => query.elapsed ?? NaN)),
          new Uint8Array(queries.map((query) => Number(query.waiting))),
          queries.map((query) => query.text).join('\n'),
        );
      }
      schedule();
    },
    addChats(chats) {
      for (const { author, message } of chats) view.addChat(author, message);
      schedule();
    },
  };
};

export default mount;
