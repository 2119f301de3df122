//! A hint that memory will soon be read. Large worlds wait on memory more than they compute.

/// Whether a list outgrows the nearer caches, so that it pays to load ahead.
#[inline(always)]
pub fn is_large<T>(items: &[T]) -> bool {
    size_of_val(items) > 128 << 10
}

/// Starts to load the cache line at which an item begins. Any index will do.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    prefetch_line(items.as_ptr().wrapping_add(index).cast());
}

/// Any address will do, since a hint reads nothing.
#[inline]
pub fn prefetch_bytes(start: *const u8, len: usize) {
    (0..len).step_by(64).for_each(|offset| prefetch_line(start.wrapping_add(offset)));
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
