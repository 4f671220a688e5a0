//! Lets a recursion go as deep as the limits allow, whatever stack its thread was given.

/// A level of any recursion here needs far less than this, even in a debug build.
#[cfg(any(unix, windows))]
const RED_ZONE_BYTES: usize = 256 << 10;
#[cfg(any(unix, windows))]
const SEGMENT_BYTES: usize = 2 << 20;

/// Runs one level of a recursion, on a fresh piece of stack if little is left.
/// With no operating system to ask, as in wasm, it only runs the level.
#[inline(always)]
pub fn descend<T>(level: impl FnOnce() -> T) -> T {
    #[cfg(any(unix, windows))]
    if is_low() {
        return grow(level);
    }
    level()
}

#[cfg(any(unix, windows))]
#[inline]
fn is_low() -> bool {
    stacker::remaining_stack().is_none_or(|bytes| bytes < RED_ZONE_BYTES)
}

#[cfg(any(unix, windows))]
#[cold]
#[inline(never)]
fn grow<T>(level: impl FnOnce() -> T) -> T {
    stacker::grow(SEGMENT_BYTES, level)
}
