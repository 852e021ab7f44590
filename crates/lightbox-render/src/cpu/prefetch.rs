//! Asks for the memory of the next few entries while this one is drawn. A tile takes a little from each of
//! hundreds of shapes, in an order that the processor cannot guess.

use lightbox_core::brush::RUN;
use lightbox_core::evaluate::{Figure, Stamps};
use lightbox_core::memory::fetch;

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
        fetch_run(stamps, entry.runs().start);
        fetch(&stamps.points);
        fetch(&stamps.density);
    }
}

#[inline(always)]
pub(super) fn fetch_run(stamps: &Stamps, run: usize) {
    let (dabs, places, _) = stamps.run(run);
    let (run, offsets) = dabs.run(places.start / RUN);
    fetch(std::slice::from_ref(run));
    fetch(offsets.map_or(&[], std::slice::from_ref));
}
