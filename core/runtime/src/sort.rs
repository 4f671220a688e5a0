//! Sorting for the page's size: the standard library's sort is 4 kB of wasm.

/// Writes mostly come in order, and chains reverse it, so both of those cases take one pass.
pub(crate) fn sort(entries: &mut [u64]) {
    if entries.is_sorted_by(|a, b| a >= b) {
        entries.reverse();
    } else if !entries.is_sorted() {
        tiny_sort::unstable::sort(entries);
    }
}
