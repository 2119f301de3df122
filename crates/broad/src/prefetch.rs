//! Hints that memory will soon be read. Large worlds wait on memory more than they compute.

/// Starts to load the cache line at which an item begins. Does nothing where no safe instruction exists.
#[inline(always)]
pub fn prefetch<T>(item: Option<&T>) {
    #[cfg(target_arch = "x86_64")]
    if let Some((item, sse2)) = item.zip(fearless_simd::Level::baseline().as_sse2()) {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(_sse2: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        hint(sse2, core::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

/// Starts to load the beginning of a list. The processor follows a longer one by itself.
#[inline]
pub fn prefetch_list<T>(items: &[T]) {
    const LINE: usize = 64;
    const MOST_LINES: usize = 128;
    items.iter().step_by((LINE / size_of::<T>()).max(1)).take(MOST_LINES).for_each(|item| prefetch(Some(item)));
}
