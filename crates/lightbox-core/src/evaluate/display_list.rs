//! All that a renderer sees of a document. Coordinates are canvas pixels.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, Mat2};

use crate::Color;
use crate::brush::{Dabs, RUN, Span, Walk};
use crate::document::{Blend, Erasure, Paint, Placed};
use crate::geometry::Rect;
use crate::geometry::contour::Contour;

#[derive(Clone, Debug)]
pub struct DisplayList {
    pub background: Color,
    /// Bottom first.
    pub sheets: Vec<Sheet>,
}

impl DisplayList {
    /// The index of the sheet itself, or if it is clipped, of the one that it is clipped to.
    pub fn base_of(&self, sheet: usize) -> usize {
        self.sheets[..=sheet].iter().rposition(|sheet| !sheet.clip).unwrap_or(0)
    }
}

/// Items that are painted on a surface of their own, which then joins the picture as a whole.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// Front first, so that a renderer can stop under opaque paint.
    pub items: Vec<Item>,
    pub opacity: f32,
    pub blend: Blend,
    /// Blends onto the nearest unclipped sheet below, within its alpha. The first sheet is never clipped.
    pub clip: bool,
}

/// A shape's place in a *coverage group*: shapes that build up one coverage, which is painted once.
/// The shapes of a group have the same paint and brush.
#[derive(Clone, Debug)]
pub struct Item {
    pub shape: Arc<Shape>,
    /// Whether this item is in the group of the one before it.
    pub joins: bool,
    /// A piece of the same mark that was painted already, nearer the front. Such items come first in a
    /// group, which then paints only what they lack of the whole: `(whole - painted) / (1 - painted)`.
    pub painted: bool,
}

/// One mark, posed.
#[derive(Debug)]
pub struct Shape {
    /// The box round all runs.
    pub bounds: Rect,
    /// The box round each run of dabs or edges, without antialiasing.
    pub runs: Vec<Rect>,
    pub figure: Figure,
}

#[derive(Debug)]
pub enum Figure {
    Stamps(Stamps),
    Region(Region),
}

/// Dabs in bind space, and the control points that place them.
#[derive(Debug)]
pub struct Stamps {
    pub walk: Arc<Walk>,
    /// Further dabs where the pose stretches the stroke. Their runs follow the walk's.
    pub infill: Dabs,
    pub points: Arc<[Placed]>,
    /// For the segment that starts at each control point, how many dabs each of the walk's counts as.
    /// See `thickened`.
    pub density: Vec<f32>,
    /// For each segment of a stroke whose dabs have details, what undoes its stretch in bind space. With it,
    /// overlapping dabs agree on where a pixel lies there.
    pub unstretch: Vec<Mat2>,
    /// Whether the brush has a tip. Binning asks of every stroke, and the brush is far away in memory.
    pub has_tip: bool,
    pub color: Color,
    pub erasures: Vec<Arc<Erasure>>,
}

impl Stamps {
    /// The dabs that a run is among, its places there, and whether `density` applies to them.
    #[inline]
    pub fn run(&self, run: usize) -> (&Dabs, Range<usize>, bool) {
        let walked = self.walk.spans.len();
        let (dabs, index) = if run < walked { (&self.walk.dabs, run) } else { (&self.infill, run - walked) };
        (dabs, index * RUN..dabs.count().min((index + 1) * RUN), run < walked)
    }

    /// The box round some of its dabs, without antialiasing.
    pub fn bounds_of(&self, dabs: &Dabs, places: Range<usize>) -> Rect {
        Span::of(dabs, places, &self.walk.brush).bounds(&self.points)
    }

    /// The most that the stroke covers.
    pub fn opacity(&self) -> f32 {
        self.color.to_unit().w * self.walk.brush.settings.opacity as f32
    }
}

/// A region under the nonzero rule.
#[derive(Debug)]
pub struct Region {
    /// Every contour, with its first point again at its end.
    pub points: Vec<DVec2>,
    /// For each run, the indices in `points` where its chain of edges starts and ends.
    pub chains: Vec<[u32; 2]>,
    pub paint: Paint,
}

impl Region {
    pub(super) fn new(contours: &[Contour], paint: Paint) -> Self {
        let (mut points, mut chains) = (Vec::new(), Vec::new());
        for contour in contours {
            let (start, end) = (points.len() as u32, (points.len() + contour.len()) as u32);
            chains.extend((start..end).step_by(RUN).map(|first| [first, end.min(first + RUN as u32)]));
            points.extend(contour.iter().chain(contour.first()));
        }
        Self { points, chains, paint }
    }

    pub fn chain(&self, run: usize) -> &[DVec2] {
        let [first, last] = self.chains[run];
        &self.points[first as usize..=last as usize]
    }
}
