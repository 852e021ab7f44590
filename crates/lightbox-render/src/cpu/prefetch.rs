//! Asks for the memory of the next few entries while this one is drawn. A tile takes a little from each of
//! hundreds of shapes, in an order that the processor cannot guess.

use lightbox_core::evaluate::Figure;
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
        fetch(stamps.run(entry.runs().start).0);
        fetch(&stamps.points);
        fetch(&stamps.density);
    }
}
