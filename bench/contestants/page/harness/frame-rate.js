// Counts animation frames, and shows their rate on the page.

const REDRAW_MS = 50;

/**
 * Starts counting. Returns a function that gives frames a second over the last `windowMs`.
 * @param {number} windowMs
 */
export function frameRateMeter(windowMs) {
  const display = document.body.appendChild(document.createElement('div'));
  display.id = 'fps';
  /** @type {number[]} */
  const frames = [];
  let drawnAt = 0;

  const rate = () => {
    const span = (frames.at(-1) ?? 0) - (frames[0] ?? 0);
    return span > 0 ? ((frames.length - 1) * 1000) / span : 0;
  };
  requestAnimationFrame(function onFrame(now) {
    frames.push(now);
    while (now - (frames[0] ?? now) > windowMs) frames.shift();
    if (now - drawnAt >= REDRAW_MS) {
      drawnAt = now;
      display.textContent = `${rate().toFixed(1)} FPS`;
    }
    requestAnimationFrame(onFrame);
  });
  return rate;
}
