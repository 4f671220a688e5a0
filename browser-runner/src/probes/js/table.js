// What the runner needs to know to click a table app.
/* global queryAll */
/* exported whenLoaded, whenIdle, centreOf, firstPaint */

async function whenLoaded() {
  if (document.readyState !== "complete") {
    await new Promise((resolve) => addEventListener("load", resolve, { once: true }));
  }
}

/** Waits for the icon font, a frame, and a moment with nothing to do. */
async function whenIdle() {
  await document.fonts.ready;
  await new Promise(requestAnimationFrame);
  await new Promise((resolve) => requestIdleCallback(resolve, { timeout: 500 }));
}

/**
 * Where to click an element, after scrolling it into view if need be.
 * @param {string} selector
 * @returns {[number, number] | null}
 */
function centreOf(selector) {
  const [element] = queryAll(selector);
  element?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const box = [...(element?.getClientRects() ?? [])].find(({ width, height }) => width * height > 0);
  return box ? [box.x + box.width / 2, box.y + box.height / 2] : null;
}

/** @returns {Promise<number>} */
function firstPaint() {
  return new Promise((resolve) => {
    new PerformanceObserver((entries) => {
      const [paint] = entries.getEntriesByName("first-paint");
      if (paint) resolve(paint.startTime);
    }).observe({ type: "paint", buffered: true });
  });
}
