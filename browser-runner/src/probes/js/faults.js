// Runs before the scripts of every frame. It answers dialogs, and keeps what goes wrong.
/* exported guard, takeFaults */

const FAULTS = Symbol.for("planlab.faults");
const MOST_ERRORS = 20;
const LONGEST_ERROR = 600;

/**
 * @typedef {object} Faults
 * @property {Set<string>} errors
 * @property {string | null} failure What the page itself gave as the reason for a `:failed` mark.
 * @property {(error: string) => void} onFatal Hears of each error that may have stopped the page.
 * @property {() => Promise<void>} nextTask
 */

function guard() {
  // A real dialog would stop the page until the driver came to close it.
  window.alert = window.print = () => {};
  window.confirm = () => true;
  window.prompt = (_, answer = "") => answer;

  const wait = setTimeout;
  /** @type {Faults} */
  let faults = {
    errors: new Set(),
    failure: null,
    onFatal() {},
    nextTask: () => new Promise((resolve) => wait(resolve)),
  };
  if (window === top) {
    Object.defineProperty(window, FAULTS, { value: faults });
  } else {
    try {
      faults = Reflect.get(top ?? window, FAULTS) ?? faults;
    } catch {
      // A frame of another origin is not the target's code.
    }
  }

  /** @param {string} text */
  function keep(text) {
    const error = text.slice(0, LONGEST_ERROR);
    const { errors } = faults;
    if (errors.size < MOST_ERRORS) errors.add(errors.has(error) ? `${error} (twice)` : error);
    return error;
  }

  /** @param {unknown} what */
  function threw(what) {
    const error = keep(`the page threw: ${what}`);
    if (window === top) faults.onFatal(error);
  }

  // Capturing also catches the error of a file that did not load, which does not bubble.
  addEventListener("error", ({ target, message }) => {
    if (target === window) {
      if (!message?.startsWith("ResizeObserver loop")) threw(message);
      return;
    }
    const isScript = target instanceof HTMLScriptElement;
    const isStyle = target instanceof HTMLLinkElement && target.relList.contains("stylesheet");
    const address = isScript ? target.src : isStyle ? target.href : "";
    if (!address.startsWith(`${location.origin}/`)) return;
    const kind = isScript ? "script" : "stylesheet";
    const error = keep(`the page could not load the ${kind} ${new URL(address).pathname}`);
    if (isScript && window === top) faults.onFatal(`${error}: is the app built?`);
  }, true);
  addEventListener("unhandledrejection", ({ reason }) => threw(reason));
}

/** A rejected promise is reported in a task of its own, so two tasks are let pass first. */
async function takeFaults() {
  /** @type {Faults | undefined} */
  const faults = Reflect.get(window, FAULTS);
  await faults?.nextTask();
  await faults?.nextTask();
  return { errors: [...(faults?.errors ?? [])], failure: faults?.failure };
}
