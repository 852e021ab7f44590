//! The constants that both kernels need to paint one shape in one view.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine2, DVec2, Vec2, Vec4};
use lightbox_core::brush::Mip;
use lightbox_core::document::{Gradient, GradientShape};
use lightbox_core::evaluate::{Figure, Shape, Stamps};

use crate::View;

/// Half a pixel of antialiasing, and some slack for rounding.
const FRINGE: f64 = 0.51;
/// A tip also fades over half a texel of a coarse level.
pub(crate) const WIDEST_FRINGE: f64 = 2.01;

/// How many pixels beyond its bounds a shape paints.
#[inline]
pub(crate) fn fringe(shape: &Shape) -> f64 {
    match &shape.figure {
        Figure::Stamps(stamps) if stamps.has_tip => WIDEST_FRINGE,
        _ => FRINGE,
    }
}

/// The level of detail at which a texel is about a pixel, when a texel of the finest is `texel` pixels.
#[inline(always)]
pub(crate) fn mip_level(texel: f32, levels: usize) -> usize {
    let exponent = ((texel * 0.75).to_bits() >> 23 & 0xff) as i32 - 127;
    (-1 - exponent).clamp(0, levels as i32 - 1) as usize
}

/// How a stroke's dabs look.
pub(crate) struct Ink<'a> {
    /// Straight colour, and the most that the stroke covers.
    pub color: Vec4,
    pub softness: f32,
    /// Whether a dab is anything but a disc.
    pub shaped: bool,
    pub tinted: bool,
    pub tip: Option<Tip<'a>>,
    pub grain: Option<Grain<'a>>,
}

pub(crate) struct Tip<'a> {
    pub mips: &'a [Mip],
    /// How many radii the tip reaches from its centre.
    pub reach: f32,
    /// The size of a texel of the finest level, in radii.
    pub texel: f32,
}

pub(crate) struct Grain<'a> {
    pub mip: &'a Mip,
    /// Which level of the paper `mip` is.
    pub level: usize,
    /// Repeats of the paper to a pixel of bind space.
    pub repeats: Vec2,
    pub strength: f32,
}

impl<'a> Ink<'a> {
    pub fn new(stamps: &'a Stamps, view: &View) -> Self {
        let (brush, settings) = (&*stamps.walk.brush, &stamps.walk.brush.settings);
        let scale = view.scale() as f32;
        let tip = brush.tip.as_ref().map(|tip| Tip {
            mips: tip.tip_mips(),
            reach: brush.reach(),
            texel: 2.0 / tip.longer_side() as f32,
        });
        let grain = brush.grain().map(|paper| {
            let (mips, texel) = (paper.paper_mips(), settings.grain_size as f32);
            let level = mip_level(texel * scale * stamps.points[0].width.abs(), mips.len());
            Grain {
                mip: &mips[level],
                level,
                repeats: (Vec2::new(mips[0].width as f32, mips[0].height as f32) * texel).recip(),
                strength: settings.grain as f32,
            }
        });
        Self {
            color: stamps.color.to_unit().with_w(stamps.opacity() * thinning(settings.size as f32, scale)),
            softness: (1.0 - settings.hardness) as f32,
            shaped: brush.is_shaped(),
            tinted: brush.is_tinted(),
            tip,
            grain,
        }
    }
}

/// Whether pieces of the stroke, painted one over another, give just what the whole does. They do where each dab only covers a
/// share of what is left, with nothing to cap, tint or texture their sum.
pub(crate) fn builds_up_alone(stamps: &Stamps, view: &View) -> bool {
    !stamps.walk.has_details() && Ink::new(stamps, view).color.w == 1.0
}

/// Overlapping dabs build their antialiasing up into about 0.6 px of ink. In a picture smaller than the
/// canvas that would fatten every fine line, so such lines fade to keep their weight.
fn thinning(size: f32, scale: f32) -> f32 {
    let width = size * scale;
    let excess = 0.6 * (1.0 - scale).max(0.0) * (1.0 - width / 3.0).max(0.0);
    1.0 - excess / (width + 0.6)
}

/// One step of an erasure.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Capsule {
    /// Where it starts in bind space.
    pub start: [f32; 2],
    /// From start to end, in the stretched space where the eraser is round.
    pub along: [f32; 2],
    /// One over the square of the length, or 0 for no length.
    pub inverse_square: f32,
    pub radius: f32,
    /// How much the radius grows from start to end.
    pub growth: f32,
    pub softness: f32,
    /// The columns of the matrix from bind space to that stretched space.
    pub stretch: [f32; 4],
    /// The least and greatest corners of its box in bind space.
    pub bounds: [f32; 4],
}

pub(crate) fn capsules(stamps: &Stamps) -> impl Iterator<Item = Capsule> {
    stamps.erasures.iter().flat_map(|erasure| {
        let stretch = erasure.stretch.matrix();
        erasure.capsules().map(move |(line, [from, to])| {
            let along = stretch * (line.1 - line.0);
            let bounds = line.bounds().grown(from.max(to) / erasure.stretch.factor.min(1.0));
            Capsule {
                start: line.0.as_vec2().into(),
                along: along.as_vec2().into(),
                inverse_square: if along.length() > 1e-6 {
                    along.length_squared().recip() as f32
                } else {
                    0.0
                },
                radius: from as f32,
                growth: (to - from) as f32,
                softness: (1.0 - erasure.hardness) as f32,
                stretch: stretch.as_mat2().to_cols_array(),
                bounds: [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y].map(|side| side as f32),
            }
        })
    })
}

/// A gradient as the picture sees it.
pub(crate) struct Ramp {
    /// From the picture to the gradient's own space, with a radial one's focus at the origin.
    pub from_picture: DAffine2,
    /// The focus of a radial gradient.
    pub focus: Option<DVec2>,
    /// The colour before the first step.
    pub first: Vec4,
    pub steps: Vec<Step>,
}

/// The colour gains `change * clamp((offset - start) * rate, 0, 1)`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Step {
    pub change: [f32; 4],
    pub start: f32,
    pub rate: f32,
}

impl Ramp {
    pub fn new(gradient: &Gradient, view: &View) -> Self {
        let to_picture = view.transform * gradient.transform;
        // A gradient that is squashed flat shows its last colour, as in SVG.
        let mut from_picture = match to_picture.matrix2.determinant().abs() > 1e-18 {
            true => to_picture.inverse(),
            false => DAffine2 { translation: DVec2::splat(4.0), ..DAffine2::ZERO },
        };
        let focus = match gradient.shape {
            GradientShape::Linear => None,
            GradientShape::Radial { focus } => Some(focus),
        };
        from_picture.translation -= focus.unwrap_or_default();
        let rows = from_picture.matrix2.transpose();
        let per_pixel = rows.x_axis.length().max(if focus.is_some() { rows.y_axis.length() } else { 0.0 });
        let step = |pair: &[(f64, lightbox_core::Color)]| {
            // A sudden change is spread over one pixel, which antialiases it.
            let width = (pair[1].0 - pair[0].0).max(per_pixel).max(1e-6);
            Step {
                change: (pair[1].1.to_unit() - pair[0].1.to_unit()).into(),
                start: ((pair[0].0 + pair[1].0 - width) / 2.0) as f32,
                rate: width.recip() as f32,
            }
        };
        let steps = gradient.stops.windows(2).map(step).collect();
        Self { from_picture, focus, first: gradient.stops[0].1.to_unit(), steps }
    }
}
