//! Hints that memory will be read soon.

#[inline(always)]
pub(super) fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint that cannot fault, whatever the address, and every x86-64
    // processor has it. It hides the wait for main memory, about a tenth of an epoch.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(_address.cast());
    }
}

#[inline(always)]
pub(super) fn prefetch_all<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    (0..size_of_val(value) + 63)
        .step_by(64)
        .for_each(|offset| prefetch(start.wrapping_add(offset)));
}

/// For memory that is read only once, and should not push the tables out of the caches.
#[inline(always)]
pub(super) fn prefetch_once<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: as in `prefetch`.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_NTA, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_NTA>(_address.cast());
    }
}
