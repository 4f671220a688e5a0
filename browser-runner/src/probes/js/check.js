// Finding elements and checking them. The other probes are appended to this one.
/* exported queryAll, firstUnmet */

/**
 * @typedef {object} Check One of the optional fields is set.
 * @property {string} selector
 * @property {number} [count] Exactly this many elements match.
 * @property {number} [atLeast]
 * @property {string} [text] The first match has this text, once trimmed.
 * @property {string} [contains]
 * @property {boolean} [squeeze] Compare the text without any of its whitespace.
 */

/**
 * The matches in `root` or, if it has none, in the open shadow roots below it.
 * @param {string} selector
 * @param {Document | ShadowRoot} root
 * @returns {Element[]}
 */
function queryAll(selector, root = document) {
  const found = root.querySelectorAll(selector);
  if (found.length > 0) return [...found];
  return [...root.querySelectorAll("*")].flatMap((host) =>
    host.shadowRoot ? queryAll(selector, host.shadowRoot) : [],
  );
}

/**
 * Describes the first check that fails.
 * @param {Check[]} checks
 * @returns {string | null}
 */
function firstUnmet(checks) {
  for (const { selector, count, atLeast, text, contains, squeeze } of checks) {
    const found = queryAll(selector);
    const wanted = text ?? contains;
    if (found.length < (count ?? atLeast ?? 1) || found.length > (count ?? Infinity)) {
      return `\`${selector}\` matches ${found.length} elements, not ${count ?? atLeast ?? 1}`;
    }
    if (wanted === undefined) continue;
    const shown = found[0]?.textContent?.replace(squeeze ? /\s+/g : /^\s+|\s+$/g, "") ?? "";
    if (text === undefined ? !shown.includes(wanted) : shown !== wanted) {
      return `\`${selector}\` ${difference(shown, wanted)}`;
    }
  }
  return null;
}

/**
 * Quotes two texts from just before where they part.
 * @param {string} shown
 * @param {string} wanted
 */
function difference(shown, wanted) {
  let same = 0;
  while (same < shown.length && shown[same] === wanted[same]) same++;
  const from = Math.max(0, same - 20);
  /** @param {string} text */
  const quote = (text) =>
    JSON.stringify((from ? "…" : "") + text.slice(from, from + 60) + (text.length > from + 60 ? "…" : ""));
  return `shows ${quote(shown)}, not ${quote(wanted)}`;
}
