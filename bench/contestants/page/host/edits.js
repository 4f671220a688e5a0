// Applies the engine's edit buffer to the DOM. core/runtime/src/dom/edits.rs defines the words.

import { setCustom } from './custom.js';
import { Listeners } from './listeners.js';
import { adopt, insertHtml, moveRange, parseFragment, parseNode, removeRange } from './ranges.js';
import { Skeleton } from './skeleton.js';

const NAMESPACES = ['', 'http://www.w3.org/2000/svg', 'http://www.w3.org/1998/Math/MathML'];
const CONSTANT_PROPERTIES = [undefined, null, false, true];
const SET_TEXT = 15;
const NUMBER_PROPERTY = 4;
const STRING_PROPERTY = 5;
// Up to this many bytes of ASCII, one call of `fromCharCode` beats the fixed cost of `TextDecoder`.
const SHORT_TEXT = 12;

/**
 * @param {number} kind
 * @param {string} text
 */
function property(kind, text) {
  if (kind < NUMBER_PROPERTY) return CONSTANT_PROPERTIES[kind];
  if (kind === NUMBER_PROPERTY) return Number(text);
  return kind === STRING_PROPERTY ? text : { toString: () => text };
}

/**
 * @param {WebAssembly.Memory} memory
 * @param {Element} root
 * @param {(callback: number) => void} dispatch Called when a listener fires.
 */
export function createHost(memory, root, dispatch) {
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  let applying = false;
  // An edit can fire an event, such as `blur`, and the engine cannot be entered twice.
  const listeners = new Listeners((callback) =>
    applying ? queueMicrotask(() => dispatch(callback)) : dispatch(callback),
  );
  listeners.addRoot(root, 0);

  // The buffer says what kind of node an id names, which no static type can follow.
  /** @type {any[]} */
  const nodes = [null];
  /** @type {any[]} */
  const names = [];
  /** @type {Skeleton[]} */
  const skeletons = [];
  /** @type {any[]} Outer cursors, each as a parent and the node before which to insert. */
  const cursors = [];
  /** @type {any} */
  let words = new Uint32Array();
  let bytes = new Uint8Array();
  let text = '';
  let textAt = 0;

  /** @param {number} word */
  const readText = (word) =>
    word & 1 ? names[word >>> 1] : text.substring(textAt, (textAt += word >>> 1));

  /**
   * The result may go on past `end`, where nothing reads it.
   * @param {number} at
   * @param {number} end
   */
  function decode(at, end) {
    let ascii = at;
    if (end - at <= SHORT_TEXT) while (ascii < end && bytes[ascii] < 0x80) ascii++;
    if (ascii < end) return decoder.decode(bytes.subarray(at, end));
    return String.fromCharCode(
      bytes[at++], bytes[at++], bytes[at++], bytes[at++], bytes[at++], bytes[at++],
      bytes[at++], bytes[at++], bytes[at++], bytes[at++], bytes[at++], bytes[at],
    );
  }

  /**
   * @param {number} wordsAddress
   * @param {number} wordCount
   * @param {number} textAddress
   * @param {number} textBytes
   */
  function apply(wordsAddress, wordCount, textAddress, textBytes) {
    // Growing the memory empties every view of it.
    if (words.length === 0) {
      words = new Uint32Array(memory.buffer);
      bytes = new Uint8Array(memory.buffer);
    }
    text = decode(textAddress, textAddress + textBytes);
    textAt = 0;
    let at = wordsAddress >>> 2;
    const end = at + wordCount;
    // Most updates only set text. They stay out of `run`, which V8 is slow to optimise.
    for (; at < end && words[at] === SET_TEXT; at += 3) {
      nodes[words[at + 1]].data = readText(words[at + 2]);
    }
    if (at < end) {
      applying = true;
      run(words, at, end);
      applying = false;
      nodes[0] = null;
      listeners.catchUp();
    }
    text = '';
  }

  /**
   * The cases are number literals, as V8 makes a jump table of nothing else.
   * @param {any} words
   * @param {number} at
   * @param {number} end
   */
  function run(words, at, end) {
    let before = cursors.pop() ?? null;
    let parent = cursors.pop() ?? null;
    while (at < end) {
      const op = words[at++];
      // Most edits begin with a node, of which 0 means the cursor's parent.
      const id = words[at];
      switch (op) {
        case /* DefineName */ 0:
          names[id] = readText(words[at + 1]);
          at += 2;
          break;
        case /* AppendToRoot */ 1:
          cursors.push(parent, before);
          parent = root;
          before = null;
          break;
        case /* AppendTo */ 2:
          cursors.push(parent, before);
          parent = id ? nodes[id] : parent;
          before = null;
          at += 1;
          break;
        case /* InsertBefore */ 3:
          cursors.push(parent, before);
          before = id ? nodes[id] : parent;
          parent = before.parentNode;
          at += 1;
          break;
        case /* InsertAfter */ 4: {
          const node = id ? nodes[id] : parent;
          cursors.push(parent, before);
          before = node.nextSibling;
          parent = node.parentNode;
          at += 1;
          break;
        }
        case /* PopCursor */ 5:
          before = cursors.pop();
          parent = cursors.pop();
          break;
        case /* OpenElement */ 6: {
          const namespace = NAMESPACES[words[at + 1]];
          cursors.push(parent, before);
          parent = namespace
            ? document.createElementNS(namespace, names[id])
            : document.createElement(names[id]);
          before = null;
          at += 2;
          break;
        }
        case /* Identify */ 7:
          nodes[id] = parent;
          at += 1;
          break;
        case /* CloseElement */ 8: {
          const element = parent;
          before = cursors.pop();
          parent = cursors.pop();
          parent.insertBefore(element, before);
          break;
        }
        case /* Text */ 9: {
          const data = readText(words[at + 1]);
          // `append` spares the node a JavaScript wrapper.
          if (id === 0 && before === null) parent.append(data);
          else nodes[id] = parent.insertBefore(document.createTextNode(data), before);
          at += 2;
          break;
        }
        case /* Comment */ 10:
          nodes[id] = parent.insertBefore(document.createComment(readText(words[at + 1])), before);
          at += 2;
          break;
        case /* Html */ 11:
          identifyBounds(id, words[at + 1], insertHtml(readText(words[at + 2]), parent, before));
          at += 3;
          break;
        case /* ParseFragment */ 12:
          listeners.addRoot((nodes[id] = parseFragment(readText(words[at + 1]))), id);
          at += 2;
          break;
        case /* ParseNode */ 13:
          listeners.addRoot((nodes[id] = parseNode(readText(words[at + 1]))), id);
          at += 2;
          break;
        case /* Adopt */ 14:
          identifyBounds(id, words[at + 1], adopt(nodes[words[at + 2]], parent, before));
          at += 3;
          break;
        case /* SetText */ 15:
          nodes[id].data = readText(words[at + 1]);
          at += 2;
          break;
        case /* SetAttribute */ 16:
          (id ? nodes[id] : parent).setAttribute(names[words[at + 1]], readText(words[at + 2]));
          at += 3;
          break;
        case /* SetAttributeNs */ 17: {
          const node = id ? nodes[id] : parent;
          node.setAttributeNS(names[words[at + 2]], names[words[at + 1]], readText(words[at + 3]));
          at += 4;
          break;
        }
        case /* RemoveAttribute */ 18:
          (id ? nodes[id] : parent).removeAttribute(names[words[at + 1]]);
          at += 2;
          break;
        case /* SetProperty */ 19: {
          const node = id ? nodes[id] : parent;
          const name = names[words[at + 1]];
          const kind = words[at + 2];
          at += 3;
          const value = property(kind, kind < NUMBER_PROPERTY ? '' : readText(words[at++]));
          // Writing the same value again would move the caret.
          if (name !== 'value' || node.tagName !== 'INPUT' || node.value !== value) node[name] = value;
          break;
        }
        case /* MoveRange */ 20:
          moveRange(nodes[id], nodes[words[at + 1]], parent, before);
          at += 2;
          break;
        case /* RemoveRange */ 21:
          removeRange(nodes[id], nodes[words[at + 1]]);
          at += 2;
          break;
        case /* RemoveChildren */ 22:
          (id ? nodes[id] : parent).textContent = '';
          at += 1;
          break;
        case /* Listen */ 23: {
          const node = id ? nodes[id] : parent;
          listeners.listen(node, id, names[words[at + 1]], words[at + 2], words[at + 3]);
          at += 4;
          break;
        }
        case /* Unlisten */ 24: {
          const node = id ? nodes[id] : parent;
          listeners.unlisten(node, names[words[at + 1]], words[at + 2], words[at + 3]);
          at += 4;
          break;
        }
        case /* Free */ 25:
          if (nodes[id]) listeners.free(nodes[id], id);
          nodes[id] = null;
          at += 1;
          break;
        case /* Log */ 26:
          console.log(readText(words[at++]));
          break;
        case /* DefineSkeleton */ 27: {
          const walkEnd = at + 1 + words[at];
          skeletons.push(new Skeleton(parent, Array.from(words.subarray(at + 1, walkEnd))));
          before = cursors.pop();
          parent = cursors.pop();
          at = walkEnd;
          break;
        }
        case /* CloneSkeleton */ 28:
          cursors.push(parent, before);
          parent = skeletons[id].clone(words, at + 2, nodes);
          before = null;
          at += 2 + words[at + 1];
          break;
        case /* SetCustom */ 29: {
          const name = names[words[at + 1]];
          const write = words[at + 2];
          const kind = words[at + 3];
          at += 4;
          const value = property(kind, kind < NUMBER_PROPERTY ? '' : readText(words[at++]));
          setCustom(id ? nodes[id] : parent, name, write, value);
          break;
        }
        default:
          throw new Error(`the edit buffer holds the unknown operation ${op}`);
      }
    }
    if (cursors.length > 0) cursors.push(parent, before);
  }

  /**
   * @param {number} firstId
   * @param {number} lastId
   * @param {(Node | null)[]} bounds
   */
  function identifyBounds(firstId, lastId, [first, last]) {
    nodes[firstId] = first;
    nodes[lastId] = last;
  }

  return { apply };
}
