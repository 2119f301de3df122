use alloc::boxed::Box;
use core::fmt;
use spin::mutex::SpinMutex;

#[cfg(feature = "std")]
type Once<T> = spin::once::Once<T, spin::Yield>;
#[cfg(not(feature = "std"))]
type Once<T> = spin::once::Once<T, spin::Spin>;

/// A cache that the first reader brings up to date, so that a game that never reads it never pays for it.
#[derive(Default)]
pub(crate) struct Lazy<T> {
    ready: Once<Box<T>>,
    /// The outdated value, kept for its buffers and for what is still right in it.
    outdated: SpinMutex<Option<Box<T>>>,
}

impl<T: Default> Lazy<T> {
    #[inline]
    pub fn get(&self, update: impl FnOnce(&mut T)) -> &T {
        self.ready.call_once(|| {
            let mut value = self.outdated.lock().take().unwrap_or_default();
            update(&mut value);
            value
        })
    }

    #[inline]
    pub fn is_ready(&mut self) -> bool {
        self.ready.get_mut().is_some()
    }

    pub fn outdate(&mut self) {
        if let Some(value) = core::mem::take(&mut self.ready).try_into_inner() {
            *self.outdated.get_mut() = Some(value);
        }
    }
}

/// A clone starts empty.
impl<T: Default> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {
        self.outdate();
    }
}

impl<T> fmt::Debug for Lazy<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Lazy")
    }
}
