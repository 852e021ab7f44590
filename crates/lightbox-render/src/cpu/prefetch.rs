//! Asks for the memory of the next few entries while this one is drawn. A tile takes a little from each of
//! hundreds of shapes, in an order that the processor cannot guess.

use lightbox_core::evaluate::Figure;

use crate::binning::{Bins, Entry};

/// `ahead` holds the entries still to come. Each step follows a pointer that the one before it fetched.
#[inline(always)]
pub(super) fn look_ahead(bins: &Bins, ahead: &[Entry]) {
    let shape = |steps: usize| ahead.get(steps).map(|entry| (entry, bins.item(entry).shape));
    if let Some((_, shape)) = shape(2) {
        fetch(std::slice::from_ref(shape));
    }
    if let Some((entry, shape)) = shape(1) {
        fetch(&bins.boxes(entry)[..1]);
        if let Figure::Stamps(stamps) = &shape.figure {
            fetch(std::slice::from_ref(&*stamps.walk));
        }
    }
    if let Some((entry, shape)) = shape(0)
        && let Figure::Stamps(stamps) = &shape.figure
    {
        fetch(stamps.run(entry.runs().start).0);
        fetch(&stamps.points);
        fetch(&stamps.density);
    }
}

/// Fetches up to the first kilobyte.
#[inline(always)]
pub(super) fn fetch<T>(values: &[T]) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of_val(values).min(1024)).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has SSE, and a prefetch neither reads nor faults.
        #[expect(unsafe_code)]
        unsafe {
            _mm_prefetch::<_MM_HINT_T0>(values.as_ptr().cast::<i8>().wrapping_add(offset));
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = values;
}
