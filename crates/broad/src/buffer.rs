//! Growth with headroom, so that a count that wavers from tick to tick soon stops causing allocations.

use alloc::vec::Vec;

/// Makes the buffer's capacity at least `len`.
#[inline]
pub fn make_room<T>(buffer: &mut Vec<T>, len: usize) {
    if len > buffer.capacity() {
        grow(buffer, len);
    }
}

/// For a buffer that was filled bit by bit to `len`: if it had to grow from `capacity`, it gets its whole headroom.
#[inline]
pub fn keep_headroom<T>(buffer: &mut Vec<T>, len: usize, capacity: usize) {
    if buffer.capacity() != capacity {
        grow(buffer, len);
    }
}

#[cold]
fn grow<T>(buffer: &mut Vec<T>, len: usize) {
    // A count of chance events wavers by its square root.
    buffer.reserve_exact((len + (len / 2).min(len / 8 + 4096).max(4 * len.isqrt()) + 8).saturating_sub(buffer.len()));
}

/// A buffer that never shrinks, with at least `len` items that hold whatever they last did.
#[inline(always)]
pub fn scratch<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if len > buffer.len() {
        lengthen(buffer, len);
    }
    buffer
}

#[cold]
fn lengthen<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
    make_room(buffer, len);
    buffer.resize((len + 256).min(buffer.capacity()), T::default());
}
