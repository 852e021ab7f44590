//! Finds the nearest of many segments. On the dense, short segments of a drawing, a plain grid is several times
//! faster than an R-tree, both to build and to ask.

use std::ops::Range;

use glam::{DVec2, IVec2};

use super::{Rect, Segment};

const MOST_ALONG_A_SIDE: f64 = 1024.0;

/// Segments, each with a value. A point is a segment of no length.
pub struct SegmentIndex<T> {
    items: Vec<(Segment, T)>,
    bounds: Rect,
    cell: f64,
    size: IVec2,
    /// For each cell, where its list starts in `lists`; and one more for the end.
    starts: Vec<u32>,
    /// A segment is in the list of each cell that holds one of its points, taken half a cell apart.
    lists: Vec<u32>,
}

impl<T> SegmentIndex<T> {
    pub fn new(items: impl IntoIterator<Item = (Segment, T)>) -> Self {
        let items: Vec<(Segment, T)> = items.into_iter().collect();
        let corner = items.first().map_or(DVec2::ZERO, |item| item.0.0);
        let bounds = items.iter().fold(Rect::around([corner]), |all, item| all.union(item.0.bounds()));
        let cell = ((bounds.size().element_product() / items.len().max(1) as f64).sqrt())
            .max(bounds.size().max_element() / MOST_ALONG_A_SIDE)
            .max(1e-6);
        let size = (bounds.size() / cell).as_ivec2() + 1;
        let (mut entries, mut starts) = (Vec::new(), vec![0; size.element_product() as usize + 1]);
        for (item, (segment, _)) in (0..).zip(&items) {
            for point in segment.steps(cell / 2.0).chain([segment.1]) {
                let place = ((point - bounds.min) / cell).as_ivec2().min(size - 1);
                let entry = ((place.y * size.x + place.x) as usize, item);
                if entries.last() != Some(&entry) {
                    starts[entry.0] += 1;
                    entries.push(entry);
                }
            }
        }
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut lists = vec![0; entries.len()];
        for (at, item) in entries.into_iter().rev() {
            starts[at] -= 1;
            lists[starts[at] as usize] = item;
        }
        Self { items, bounds, cell, size, starts, lists }
    }

    /// Nothing when there is no segment.
    pub fn nearest(&self, point: DVec2) -> Option<(Segment, &T)> {
        self.nearest_within(point, f64::INFINITY)
    }

    pub fn nearest_within(&self, point: DVec2, reach: f64) -> Option<(Segment, &T)> {
        self.nearest_where(point, reach, |_| true)
    }

    pub fn nearest_where(
        &self,
        point: DVec2,
        reach: f64,
        suits: impl Fn(&T) -> bool,
    ) -> Option<(Segment, &T)> {
        self.near_enough(point, 0.0..reach, suits)
    }

    /// Looks through ever larger squares of cells, until no segment outside them can be nearer, or one lies within `reach.start`.
    pub fn near_enough(
        &self,
        point: DVec2,
        reach: Range<f64>,
        suits: impl Fn(&T) -> bool,
    ) -> Option<(Segment, &T)> {
        let place = (point.clamp(self.bounds.min, self.bounds.max) - self.bounds.min) / self.cell;
        let (home, outside) = (place.as_ivec2().min(self.size - 1), self.bounds.distance(point));
        let (mut least, mut best) = (reach.end * reach.end, None);
        let margin = place.fract().min(1.0 - place.fract()).min_element() - 0.25;
        for ring in 0..self.size.max_element() {
            let (first, last) = ((home - ring).max(IVec2::ZERO), (home + ring).min(self.size - 1));
            for y in first.y..=last.y {
                let is_whole = (y - home.y).abs() == ring;
                let spans = if is_whole {
                    [(first.x, last.x), (1, 0)]
                } else {
                    [home.x - ring, home.x + ring].map(|x| (x, x))
                };
                for (from, to) in
                    spans.into_iter().filter(|&(from, to)| 0 <= from && from <= to && to < self.size.x)
                {
                    let [from, to] =
                        [from, to + 1].map(|x| self.starts[(y * self.size.x + x) as usize] as usize);
                    for item in self.lists[from..to].iter().map(|&item| &self.items[item as usize]) {
                        let squared = item.0.at(item.0.project(point)).distance_squared(point);
                        if squared < least && suits(&item.1) {
                            (least, best) = (squared, Some((item.0, &item.1)));
                            if least <= reach.start * reach.start {
                                return best;
                            }
                        }
                    }
                }
            }
            let searched = ((f64::from(ring) + margin) * self.cell).max(0.0);
            if least <= searched * searched + outside * outside {
                break;
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{nearest_on, turn};

    #[test]
    fn it_finds_what_a_search_of_every_segment_finds() {
        let spot = |at: u32| turn(f64::from(at * at)) * f64::from(at * 37 % 101);
        let segments: Vec<_> =
            (0..300).map(|at| Segment(spot(at), spot(at) + spot(at + 7) / f64::from(at + 1))).collect();
        let index = SegmentIndex::new(segments.iter().map(|&segment| (segment, ())));
        for point in (0..2000).map(|at| spot(at + 500) * 1.7) {
            let expected = nearest_on(segments.iter().copied(), point).unwrap().distance;
            assert!((index.nearest(point).unwrap().0.distance(point) - expected).abs() < 1e-9);
        }
        assert!(SegmentIndex::<()>::new([]).nearest(DVec2::ONE).is_none());
    }
}
