//! Walks an SVG's tree, making marks.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DAffine2;
use kurbo::Shape;
use lightbox_core::brush::{Brush, BrushSettings};
use lightbox_core::document::{Fill, Form, Mark, SeedPath, Stroke};
use lightbox_core::geometry::Rect;
use lightbox_core::geometry::contour::{self, Contour};
use lightbox_core::{Id, limits};

use super::loss::{Loss, Losses};
use super::outline::{self, affine};
use super::paint;

/// The antialiasing of overlapping dabs builds up, and widens a hard line by about this many pixels.
const BUILD_UP: f64 = 0.4;
/// A path with about this many dashes and gaps, or more, is drawn solid.
const MOST_DASHES: f64 = 1e5;

pub(super) struct Converter {
    pub marks: Vec<Arc<Mark>>,
    pub losses: Losses,
    /// By the bits of their size.
    brushes: HashMap<u64, Arc<Brush>>,
}

/// What a node inherits from the groups round it.
#[derive(Clone, Copy)]
struct Context<'a> {
    transform: DAffine2,
    opacity: f32,
    clip: Option<&'a [Contour]>,
}

impl Converter {
    pub fn new(losses: Losses) -> Self {
        Self { marks: Vec::new(), losses, brushes: HashMap::new() }
    }

    pub fn root(&mut self, root: &usvg::Group, transform: DAffine2) {
        self.group(root, Context { transform, opacity: 1.0, clip: None });
    }

    fn group(&mut self, group: &usvg::Group, outer: Context) {
        let transform = outer.transform * affine(group.transform());
        self.losses.note_if(!group.filters().is_empty(), Loss::Filter);
        self.losses.note_if(group.mask().is_some(), Loss::Mask);
        self.losses.note_if(group.blend_mode() != usvg::BlendMode::Normal, Loss::Blend);
        let clip_path = group.clip_path().map(|clip| clip_region(clip, transform));
        let own = clip_path.into_iter().chain(group.mask().map(|mask| silhouette(mask.root(), transform)));
        let clip = (own.reduce(|a, b| contour::intersection(&a, &b)))
            .map(|own| outer.clip.map_or_else(|| own.clone(), |outer| contour::intersection(&own, outer)));
        let context = Context {
            transform,
            opacity: outer.opacity * group.opacity().get(),
            clip: clip.as_deref().or(outer.clip),
        };
        let before = self.marks.len();
        for node in group.children() {
            match node {
                usvg::Node::Group(inner) => self.group(inner, context),
                usvg::Node::Path(path) if path.is_visible() => {
                    let stroke_first = path.paint_order() == usvg::PaintOrder::StrokeAndFill;
                    for is_stroke in [stroke_first, !stroke_first] {
                        if is_stroke { self.stroke(path, context) } else { self.fill(path, context) }
                    }
                }
                _ => {}
            }
        }
        self.losses.note_if(group.opacity().get() < 1.0 && self.marks.len() > before + 1, Loss::GroupOpacity);
    }

    fn fill(&mut self, path: &usvg::Path, context: Context) {
        let Some(fill) = path.fill() else { return };
        let mut region = outline::region(path, fill.rule(), context.transform);
        if let Some(clip) = context.clip {
            region = contour::intersection(&region, clip);
        }
        if !region.is_empty() {
            let (opacity, bounds) = (fill.opacity().get() * context.opacity, Rect::around(region.concat()));
            let paint = paint::fill(fill.paint(), opacity, context.transform, bounds, &mut self.losses);
            self.add("f", None, Form::Fill(Fill { contours: region.into(), paint }));
        }
    }

    fn stroke(&mut self, path: &usvg::Path, context: Context) {
        let Some(stroke) = path.stroke() else { return };
        let mut curves = outline::curves(path.data());
        let matrix = context.transform.matrix2;
        let scale = matrix.determinant().abs().sqrt();
        if let Some(dashes) = stroke.dasharray() {
            let dashes: Vec<f64> = dashes.iter().copied().map(f64::from).collect();
            // Dashes finer than a pixel read as a line, and there would be no end of them.
            let period = dashes.iter().sum::<f64>();
            let length =
                curves.segments().map(|segment| segment.bounding_box().size().max_side()).sum::<f64>();
            if period * scale >= 1.0 && length / period * dashes.len() as f64 <= MOST_DASHES {
                curves = kurbo::dash(curves.iter(), stroke.dashoffset().into(), &dashes).collect();
            }
        }
        let lines = outline::flatten(&curves, context.transform);
        let color = paint::flat(stroke.paint(), stroke.opacity().get() * context.opacity, &mut self.losses);
        let is_gradient =
            matches!(stroke.paint(), usvg::Paint::LinearGradient(_) | usvg::Paint::RadialGradient(_));
        let is_uneven =
            matrix.x_axis.length_squared() + matrix.y_axis.length_squared() > 2.02 * scale * scale;
        let has_ends = stroke.linecap() != usvg::LineCap::Round && lines.iter().any(|line| !line.closed);
        let has_corners =
            stroke.linejoin() != usvg::LineJoin::Round && lines.iter().any(|line| line.has_corner());
        self.losses.note_if(is_gradient, Loss::StrokeGradient);
        self.losses.note_if(is_uneven, Loss::UnevenWidth);
        self.losses.note_if(has_ends, Loss::Caps);
        self.losses.note_if(has_corners, Loss::Joins);

        let mut stretches = Vec::new();
        for line in lines {
            let inside = context.clip.map(|clip| line.within(clip));
            self.losses.note_if(
                inside.as_ref().is_some_and(|inside| inside.iter().any(|part| *part != line.points)),
                Loss::ClippedStroke,
            );
            stretches.extend(inside.unwrap_or_else(|| vec![line.points]));
        }
        let brush = self.brush(f64::from(stroke.width().get()) * scale);
        // The subpaths of one path are painted together, so a translucent one is no darker where they cross.
        let whole = (stretches.len() > 1).then(|| self.next_id("s"));
        for stretch in stretches {
            let seed = SeedPath {
                points: stretch.iter().map(|point| [point.x, point.y, 1.0]).collect(),
                tilt: Vec::new(),
            };
            self.add("s", whole.clone(), Form::Stroke(Stroke::new(brush.clone(), color, Arc::new(seed))));
        }
    }

    fn brush(&mut self, width: f64) -> Arc<Brush> {
        let size = (width - BUILD_UP).max(width * 0.75).clamp(0.01, limits::BRUSH_SIZE);
        // A step of the root of half the size keeps the scallops between dabs under an eighth of a pixel.
        let spacing = ((size / 2.0).sqrt() / size).min(0.1);
        let new =
            || Arc::new(Brush::new(BrushSettings { hardness: 1.0, spacing, ..BrushSettings::round(size) }));
        self.brushes.entry(size.to_bits()).or_insert_with(new).clone()
    }

    fn next_id(&self, prefix: &str) -> Id {
        Id::fresh(prefix, self.marks.len() + 1, |_| false)
    }

    fn add(&mut self, prefix: &str, piece_of: Option<Id>, form: Form) {
        self.marks.push(Arc::new(Mark { piece_of, ..Mark::new(self.next_id(prefix), form) }));
    }
}

fn clip_region(clip: &usvg::ClipPath, transform: DAffine2) -> Vec<Contour> {
    within(silhouette(clip.root(), transform * affine(clip.transform())), clip.clip_path(), transform)
}

/// All that the group's paths fill.
fn silhouette(group: &usvg::Group, outer: DAffine2) -> Vec<Contour> {
    let transform = outer * affine(group.transform());
    let parts = group.children().iter().flat_map(|node| match node {
        usvg::Node::Group(inner) => silhouette(inner, transform),
        usvg::Node::Path(path) => {
            path.fill().map(|fill| outline::region(path, fill.rule(), transform)).unwrap_or_default()
        }
        _ => Vec::new(),
    });
    within(contour::nonzero(&parts.collect::<Vec<_>>()), group.clip_path(), transform)
}

fn within(region: Vec<Contour>, clip: Option<&usvg::ClipPath>, transform: DAffine2) -> Vec<Contour> {
    match clip {
        Some(clip) => contour::intersection(&region, &clip_region(clip, transform)),
        None => region,
    }
}
