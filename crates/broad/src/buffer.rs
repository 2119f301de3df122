//! Growth with headroom, so that a count that wavers from tick to tick soon stops causing allocations.

use alloc::vec::Vec;

/// Makes the buffer's capacity at least `len`.
#[inline]
pub fn make_room<T>(buffer: &mut Vec<T>, len: usize) {
    if len > buffer.capacity() {
        grow(buffer, len);
    }
}

/// Adds headroom to a buffer that was pushed to, if that took it past the capacity that it had `before`.
#[inline]
pub fn keep_headroom<T>(buffer: &mut Vec<T>, before: usize) {
    if buffer.capacity() != before {
        grow(buffer, buffer.len());
    }
}

#[cold]
fn grow<T>(buffer: &mut Vec<T>, len: usize) {
    // A count of chance events wavers by its square root.
    buffer.reserve_exact(len + (len / 8).max(6 * len.isqrt()) + 12 - buffer.len());
}

/// The first `len` items of a buffer that never shrinks, with whatever they last held.
#[inline]
pub fn scratch<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if len > buffer.len() {
        make_room(buffer, len);
        buffer.resize(len, T::default());
    }
    &mut buffer[..len]
}
