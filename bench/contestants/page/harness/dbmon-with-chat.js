// A table and a chat, fed by two workers, measured in frames a second.

import { frameRateMeter } from './frame-rate.js';
import { settled } from './timing.js';
import { withoutWhitespace } from './writes.js';

/** @import { Chat, Database, Dbmon } from './apps.js' */

const CHATS_KEPT = 12;
const SAMPLES = 5;
const WINDOW_MS = 5000;

/**
 * @param {HTMLElement} root
 * @param {Dbmon} mount
 */
export default async function run(root, mount) {
  const app = await mount(root, CHATS_KEPT);
  const frameRate = frameRateMeter(WINDOW_MS);
  await settled();

  /** @type {Map<string, Database>} */
  const databases = new Map();
  /** @type {Chat[] | undefined} */
  let chats;
  /** @type {number | undefined} */
  let clockStart;
  let samples = 0;

  performance.mark(':start');
  const workers = [
    startWorker('./database-worker.js', (/** @type {Database[]} */ changed) => {
      app.updateDatabases(changed);
      for (const database of changed) databases.set(database.name, database);
    }),
    startWorker('./chat-worker.js', (/** @type {Chat[]} */ added) => {
      app.addChats(added);
      chats = [...(chats ?? []), ...added].slice(-CHATS_KEPT);
    }),
  ];

  /**
   * @template Message
   * @param {string} path
   * @param {(message: Message) => void} receive
   */
  function startWorker(path, receive) {
    const worker = new Worker(new URL(path, import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }) => {
      receive(data);
      sample();
    };
    worker.onerror = () => reportError(new Error(`the worker ${path} failed`));
    worker.postMessage(location.search);
    return worker;
  }

  function sample() {
    if (databases.size === 0 || !chats || samples === SAMPLES) return;
    clockStart ??= performance.now();
    if (performance.now() - clockStart < (samples + 1) * WINDOW_MS) return;
    performance.mark('fps', { detail: frameRate() });
    samples += 1;
    if (samples === SAMPLES) void finish();
  }

  async function finish() {
    for (const worker of workers) worker.terminate();
    await settled();
    const texts = Array.from(root.querySelectorAll('tbody tr, .chat'), (node) => node.textContent);
    const expected = [
      ...Array.from(databases.values(), rowText),
      ...(chats ?? []).map((chat) => chat.author + chat.message),
    ];
    if (withoutWhitespace(texts.join()) !== withoutWhitespace(expected.join())) {
      throw new Error('the page does not show the last rows and chats that it was sent');
    }
    performance.mark(':done');
  }
}

/** @param {Database} database */
function rowText({ name, queries, topFive }) {
  return name + queries.length + topFive.map((query) => (query.elapsed ?? '') + query.text).join('');
}
