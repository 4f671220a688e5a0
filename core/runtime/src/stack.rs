//! Lets a recursion go as deep as the engine's limits allow, whatever stack its thread was given.
//!
//! Every recursion that a template or its state can deepen asks here, and so does dropping. In
//! wasm there is no operating system to ask for more stack, and all of this compiles to nothing.

/// A recursion that knows its level does not look at the stack until it is this deep.
const SHALLOW: u32 = 16;

cfg_select! {
    any(unix, windows) => {
        /// Far more than `SHALLOW` levels of each recursion need, even in a debug build.
        const RED_ZONE_BYTES: usize = 256 << 10;
        const SEGMENT_BYTES: usize = 2 << 20;

        #[inline]
        pub(crate) fn is_low() -> bool {
            stacker::remaining_stack().is_none_or(|bytes| bytes < RED_ZONE_BYTES)
        }

        /// Runs the rest of a recursion on a fresh piece of stack.
        #[cold]
        #[inline(never)]
        pub(crate) fn grow<T>(rest: impl FnOnce() -> T) -> T {
            stacker::grow(SEGMENT_BYTES, rest)
        }
    }
    _ => {
        #[inline(always)]
        pub(crate) fn is_low() -> bool {
            false
        }

        #[inline(always)]
        pub(crate) fn grow<T>(rest: impl FnOnce() -> T) -> T {
            rest()
        }
    }
}

/// `is_low` for a hot path, where an ordinary template pays for one comparison.
#[inline(always)]
pub(crate) fn is_low_at(level: u32) -> bool {
    level > SHALLOW && is_low()
}

/// Runs one level of a recursion, on a fresh piece of stack if little is left.
#[inline(always)]
pub fn descend<T>(level: impl FnOnce() -> T) -> T {
    if is_low() { grow(level) } else { level() }
}

/// Drops a value on a fresh piece of stack.
#[inline(always)]
pub(crate) fn drop_apart<T>(value: T) {
    grow(|| drop(value));
}
