// js-framework-benchmark's test of whether a table keeps each row's own element.
/* global queryAll */
/* exported wrongMarkup, watchRows, takeRowChanges */

const WATCH = Symbol.for("planlab.rows");

/** The descendants of a row, in order. */
const ROW = [
  "td.col-md-1",
  "td.col-md-4",
  "a",
  "td.col-md-1",
  "a",
  'span.glyphicon.glyphicon-remove[aria-hidden="true"]',
  "td.col-md-6",
];

/** @returns {string | null} */
function wrongMarkup() {
  const found = [...(queryAll("tbody>tr:nth-of-type(1000)")[0]?.querySelectorAll("*") ?? [])];
  const isRight = found.length === ROW.length && ROW.every((selector, at) => found[at]?.matches(selector));
  return isRight ? null : `a row must hold exactly ${ROW.join(", ")}`;
}

function watchRows() {
  const [second] = queryAll("tbody>tr:nth-of-type(2)");
  /** @type {MutationRecord[]} */
  const records = [];
  const observer = new MutationObserver((batch) => batch.forEach((record) => records.push(record)));
  // Some apps replace the body, or the whole table, so the watch is on all of the row's tree.
  observer.observe(second?.getRootNode() ?? document, { childList: true, subtree: true });
  Reflect.set(window, WATCH, { second, records, observer });
}

/** Counts the rows that were added and removed since `watchRows`. */
function takeRowChanges() {
  /** @type {{ second: HTMLTableRowElement, records: MutationRecord[], observer: MutationObserver }} */
  const { second, records, observer } = Reflect.get(window, WATCH);
  observer.disconnect();
  /** @param {"addedNodes" | "removedNodes"} change */
  const rows = (change) =>
    new Set(
      records
        .flatMap((record) => [...record[change]])
        .filter((node) => node instanceof Element)
        .flatMap((element) => (element.matches("tr") ? [element] : [...element.querySelectorAll("tr")])),
    );
  const [added, removed] = [rows("addedNodes"), rows("removedNodes")];
  return {
    added: added.size,
    removed: removed.size,
    created: [...added].filter((row) => !removed.has(row)).length,
    lostSecond: removed.has(second),
  };
}
