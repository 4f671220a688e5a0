import { find, parse } from './dom.js';

/** @typedef {{element: HTMLElement, text: Text, label: string}} Row */

/** @param {string[]} button */
const buttonHtml = ([id, title]) =>
  '<div class="col-sm-6 smallpad">' +
  `<button type="button" class="btn btn-primary btn-block" id="${id}">${title}</button></div>`;
const BUTTONS = [
  ['run', 'Create 1,000 rows'],
  ['runlots', 'Create 10,000 rows'],
  ['add', 'Append 1,000 rows'],
  ['update', 'Update every 10th row'],
  ['clear', 'Clear'],
  ['swaprows', 'Swap Rows'],
];
const SHELL =
  '<div class="container"><div class="jumbotron"><div class="row">' +
  '<div class="col-md-6"><h1>planlab</h1></div>' +
  `<div class="col-md-6"><div class="row">${BUTTONS.map(buttonHtml).join('')}</div></div>` +
  '</div></div><table class="table table-hover table-striped test-data"><tbody></tbody></table>' +
  '<span class="preloadicon glyphicon glyphicon-remove" aria-hidden="true"></span></div>';
const ROW = parse(
  '<tr><td class="col-md-1"> </td><td class="col-md-4"><a> </a></td><td class="col-md-1"><a>' +
    '<span class="glyphicon glyphicon-remove" aria-hidden="true"></span></a></td>' +
    '<td class="col-md-6"></td></tr>',
);

/** @type {import('../../page/harness/apps.js').Table} */
const mount = (root, buildRows) => {
  root.append(parse(SHELL));
  const tbody = find(root, 'tbody');
  /** @type {Row[]} */
  let rows = [];
  /** @type {Element | undefined} */
  let selected;

  /**
   * @param {number} id
   * @param {string} label
   * @returns {Row}
   */
  function appendRow(id, label) {
    const element = /** @type {HTMLElement} */ (ROW.cloneNode(true));
    const idCell = /** @type {Node} */ (element.firstChild);
    const text = /** @type {Text} */ (idCell.nextSibling?.firstChild?.firstChild);
    /** @type {Text} */ (idCell.firstChild).data = String(id);
    text.data = label;
    tbody.appendChild(element);
    return { element, text, label };
  }

  /** @param {number} count */
  function replace(count) {
    tbody.textContent = '';
    selected = undefined;
    rows = buildRows(count, appendRow);
  }

  const actions = {
    run: () => replace(1000),
    runlots: () => replace(10000),
    clear: () => replace(0),
    add() {
      rows = rows.concat(buildRows(1000, appendRow));
    },
    update() {
      for (let index = 0; index < rows.length; index += 10) {
        const row = /** @type {Row} */ (rows[index]);
        row.text.data = row.label += ' !!!';
      }
    },
    swaprows() {
      const [early, late] = [rows[1], rows[998]];
      if (!early || !late) return;
      const afterLate = late.element.nextSibling;
      tbody.insertBefore(late.element, early.element);
      tbody.insertBefore(early.element, afterLate);
      rows[1] = late;
      rows[998] = early;
    },
  };
  for (const [id, action] of Object.entries(actions)) find(root, `#${id}`).onclick = action;

  tbody.onclick = (event) => {
    const link = /** @type {Element} */ (event.target).closest('a');
    const element = link?.closest('tr');
    if (!link || !element) return;
    if (link.firstElementChild) {
      const index = rows.findIndex((row) => row.element === element);
      rows.splice(index, 1);
      element.remove();
    } else {
      selected?.removeAttribute('class');
      element.className = 'danger';
      selected = element;
    }
  };
};

export default mount;
