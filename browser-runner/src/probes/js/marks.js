// Runs before a page's own scripts, and reports what happens up to its last mark.
/* global firstUnmet, stall */
/* exported watchMarks */

/** Milliseconds that a page has to set its first mark after an error. */
const GRACE = 10_000;

/**
 * The DOM is checked inside the page's call for the last mark, after the mark has taken its time.
 * The check is then off the clock, and sees the page exactly as it was when it claimed to be done.
 *
 * @param {{ start: string, done: string, checks: Check[], planted: number }} settings
 */
function watchMarks({ start, done, checks, planted }) {
  if (window !== window.top) return;
  /** @type {(outcome: object) => void} */
  let report = () => {};
  const outcome = new Promise((resolve) => (report = resolve));
  Object.defineProperty(window, Symbol.for("planlab.outcome"), { value: outcome });

  /** @type {Faults} */
  const faults = Reflect.get(window, Symbol.for("planlab.faults"));
  /** @type {number | undefined} */
  let began;
  /** @type {unknown[]} */
  const fps = [];
  const mark = Performance.prototype.mark;
  /** @type {(this: Performance, name: string, options?: PerformanceMarkOptions) => PerformanceMark} */
  Performance.prototype.mark = function (name, options) {
    if (name === done && planted > 0 && began !== undefined) {
      const end = options?.startTime ?? performance.now();
      options = { ...options, startTime: end + stall((end - began) * planted) };
    }
    const entry = mark.call(this, name, options);
    if (name === start) began ??= entry.startTime;
    else if (name === done) report(finish(entry));
    else if (name === "fps") fps.push(entry.detail);
    else if (name === ":failed") report({ wrong: (faults.failure ??= `the page failed: ${entry.detail}`) });
    return entry;
  };

  /** @param {PerformanceMark} entry */
  function finish({ startTime, detail }) {
    if (began === undefined || startTime < began) {
      return { wrong: `the page set the mark ${done} with no ${start} before it` };
    }
    const sinceNavigation = performance.now();
    const unmet = firstUnmet(checks);
    if (unmet) return { wrong: `wrong DOM at ${done}: ${unmet}` };
    return {
      finished: {
        duration: startTime - began,
        sinceNavigation,
        fps: fps.filter((rate) => typeof rate === "number" && rate >= 0 && rate < Infinity),
        detail: typeof detail === "string" ? detail : null,
        isolated: crossOriginIsolated,
      },
    };
  }

  // An error between the marks spoils the sample. Any other may be harmless, as many in real apps
  // are, so it counts here only if the page then fails to start.
  faults.onFatal = (wrong) => {
    if (began !== undefined) report({ wrong });
    else setTimeout(() => began ?? report({ wrong }), GRACE);
  };
  addEventListener("DOMContentLoaded", () => {
    const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    if (load && load.responseStatus >= 400) {
      report({ wrong: `${load.name} answered with status ${load.responseStatus}` });
    }
  });
}
