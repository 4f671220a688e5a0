import { find, parse } from './dom.js';

/** @import { Database, Dbmon } from '../../page/harness/apps.js' */

const LAYOUT =
  '<div class="layout"><table><thead><tr><th>dbname</th><th>queries</th>' +
  '<th colspan="5">elapsed times</th></tr></thead><tbody></tbody></table>' +
  '<div class="chats"><div class="messages"><div class="messages-inner"></div></div>' +
  '<div class="entry"><textarea></textarea></div></div></div>';
const ROW = parse('<tr><td class="dbname"></td><td class="query-count"><span></span></td></tr>');
const CELL = parse(
  '<td><div class="popover bottom"><div class="popover-content"></div>' +
    '<div class="arrow"></div></div></td>',
);
const CHAT = parse('<div class="chat"><div class="author"></div><p></p></div>');

/** @param {HTMLElement} element */
const clone = (element) => /** @type {HTMLElement} */ (element.cloneNode(true));

/**
 * Puts a text node first in `parent`. Returns a function that writes to it when its value changes.
 * @param {Element} parent
 */
function textIn(parent) {
  const text = parent.insertBefore(new Text(), parent.firstChild);
  /** @type {string | number | null} */
  let shown = null;
  return (/** @type {string | number | null} */ value) => {
    if (value !== shown) text.data = String((shown = value) ?? '');
  };
}

/**
 * Appends a row. Returns a function that shows a database in it.
 * @param {HTMLElement} tbody
 * @param {Database} first
 */
function appendRow(tbody, first) {
  const row = clone(ROW);
  find(row, '.dbname').textContent = first.name;
  const label = find(row, 'span');
  const showCount = textIn(label);
  const cells = first.topFive.map(() => {
    const cell = row.appendChild(clone(CELL));
    return { showElapsed: textIn(cell), showText: textIn(find(cell, '.popover-content')) };
  });
  let countClass = '';
  tbody.append(row);
  return (/** @type {Database} */ database) => {
    if (database.countClass !== countClass) label.className = countClass = database.countClass;
    showCount(database.queries.length);
    database.topFive.forEach((query, position) => {
      cells[position]?.showElapsed(query.elapsed);
      cells[position]?.showText(query.text);
    });
  };
}

/** @type {Dbmon} */
const mount = (root, chatsKept) => {
  root.append(parse(LAYOUT));
  const tbody = find(root, 'tbody');
  const messages = find(root, '.messages-inner');
  /** @type {Map<string, (database: Database) => void>} */
  const rows = new Map();
  return {
    updateDatabases(databases) {
      for (const database of databases) {
        let show = rows.get(database.name);
        if (!show) rows.set(database.name, (show = appendRow(tbody, database)));
        show(database);
      }
    },
    addChats(chats) {
      for (const { author, message } of chats) {
        const chat = clone(CHAT);
        find(chat, '.author').textContent = author;
        find(chat, 'p').textContent = message;
        messages.append(chat);
        if (messages.childElementCount > chatsKept) messages.firstChild?.remove();
      }
    },
  };
};

export default mount;
