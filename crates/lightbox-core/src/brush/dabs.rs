//! The dabs of a stroke, stored a run at a time as the renderer's vectors take them.

use std::ops::Range;

use glam::Vec2;

use super::{Dab, DabDetail, RUN};

/// The fields of `Dab`, for each dab of a run. A lane with no dab has no radius.
#[derive(Clone, Debug, Default, PartialEq)]
#[repr(align(64))]
pub struct DabRun {
    pub t: [f64; RUN],
    pub segment: [u32; RUN],
    pub radius: [f32; RUN],
    pub flow: [f32; RUN],
}

/// The x and the y of a run's scatter.
pub type Offsets = [[f32; RUN]; 2];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dabs {
    runs: Vec<DabRun>,
    /// As far as the last run that has any. A large frame waits on memory, so most strokes do without.
    offsets: Vec<Offsets>,
    count: usize,
    /// One for each dab, or none at all.
    pub details: Vec<DabDetail>,
}

impl Dabs {
    pub(super) fn with_capacity(count: usize) -> Self {
        Self { runs: Vec::with_capacity(count.div_ceil(RUN)), ..Self::default() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn get(&self, at: usize) -> Dab {
        let ((run, offsets), lane) = (self.run(at / RUN), at % RUN);
        let offset = offsets.map_or(Vec2::ZERO, |[x, y]| Vec2::new(x[lane], y[lane]));
        Dab {
            t: run.t[lane],
            segment: run.segment[lane],
            radius: run.radius[lane],
            offset,
            flow: run.flow[lane],
        }
    }

    pub fn among(&self, places: Range<usize>) -> impl ExactSizeIterator<Item = Dab> + Clone {
        places.map(|at| self.get(at))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Dab> + Clone {
        self.among(0..self.count)
    }

    /// The places of the dabs from `first` on, a run's worth at a time.
    pub fn stretches(&self, first: usize) -> impl Iterator<Item = Range<usize>> {
        (first..self.count).step_by(RUN).map(|start| start..self.count.min(start + RUN))
    }

    #[inline]
    pub fn run(&self, index: usize) -> (&DabRun, Option<&Offsets>) {
        (&self.runs[index], self.offsets.get(index))
    }

    pub(super) fn push(&mut self, dab: Dab) {
        let (index, lane) = (self.count / RUN, self.count % RUN);
        self.runs.resize_with(index + 1, DabRun::default);
        let run = &mut self.runs[index];
        (run.t[lane], run.segment[lane], run.radius[lane], run.flow[lane]) =
            (dab.t, dab.segment, dab.radius, dab.flow);
        if dab.offset != Vec2::ZERO {
            self.offsets.reserve_exact(self.runs.capacity() - self.offsets.len());
            self.offsets.resize(index + 1, Offsets::default());
            (self.offsets[index][0][lane], self.offsets[index][1][lane]) = dab.offset.into();
        }
        self.count += 1;
    }

    /// Changes the flow of the dabs from `first` on.
    pub(crate) fn change_flow(&mut self, first: usize, change: impl Fn(f32) -> f32) {
        for at in first..self.count {
            let flow = &mut self.runs[at / RUN].flow[at % RUN];
            *flow = change(*flow);
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.runs) + size_of_val(&*self.offsets) + size_of_val(&*self.details)
    }
}
