//! Hints that memory will soon be read. Large worlds wait on memory more than they compute.

const LINE: usize = 64;

/// Starts to load a small item that may straddle two cache lines.
#[inline(always)]
pub fn prefetch_whole<T>(item: &T) {
    let start = core::ptr::from_ref(item).cast::<u8>();
    prefetch_line(start);
    prefetch_line(start.wrapping_add(size_of::<T>() - 1));
}

/// Starts to load the cache line at which an item begins. Any index will do.
#[inline(always)]
pub fn prefetch_item<T>(items: &[T], index: usize) {
    prefetch_line(items.as_ptr().wrapping_add(index).cast());
}

/// Starts to load the beginning of a list. The processor follows a longer one by itself.
#[inline]
pub fn prefetch_list<T>(items: &[T]) {
    prefetch_bytes(items.as_ptr().cast(), size_of_val(items).min(128 * LINE));
}

/// Any address will do, since a hint reads nothing.
#[inline]
pub fn prefetch_bytes(start: *const u8, len: usize) {
    (0..len).step_by(LINE).for_each(|offset| prefetch_line(start.wrapping_add(offset)));
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn prefetch_line(address: *const u8) {
    use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    fearless_simd::kernel!(
        #[inline(always)]
        fn hint(_sse2: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        hint(sse2, address.cast());
    }
}

/// Other targets have no safe instruction for it.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn prefetch_line(_: *const u8) {}
