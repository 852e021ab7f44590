//! SVG paint servers as colours and gradients.

use std::sync::Arc;

use glam::{DAffine2, DVec2, Vec4};
use lightbox_core::Color;
use lightbox_core::document::{Gradient, GradientShape, Paint};
use lightbox_core::geometry::Rect;
use usvg::SpreadMethod;

use super::loss::{Loss, Losses};
use super::outline::affine;

const MOST_REPEATS: f64 = 64.0;
const MOST_STOPS: usize = 1024;

fn color(color: usvg::Color, opacity: f32) -> Color {
    Color([color.red, color.green, color.blue, (opacity * 255.0).round() as u8])
}

/// The one colour that stands best for the paint.
pub(super) fn flat(paint: &usvg::Paint, opacity: f32, losses: &mut Losses) -> Color {
    let mean = |stops: &[usvg::Stop]| {
        let sum: Vec4 =
            stops.iter().map(|stop| color(stop.color(), stop.opacity().get() * opacity).to_unit()).sum();
        Color::from_unit(sum / stops.len() as f32)
    };
    losses.note_if(matches!(paint, usvg::Paint::Pattern(_)), Loss::Pattern);
    match paint {
        usvg::Paint::Color(plain) => color(*plain, opacity),
        usvg::Paint::LinearGradient(gradient) => mean(gradient.stops()),
        usvg::Paint::RadialGradient(gradient) => mean(gradient.stops()),
        usvg::Paint::Pattern(pattern) => match first_paint(pattern.root()) {
            Some(inner) => flat(inner, opacity, &mut Losses::default()),
            None => color(usvg::Color::new_rgb(128, 128, 128), opacity),
        },
    }
}

fn first_paint(group: &usvg::Group) -> Option<&usvg::Paint> {
    group.children().iter().find_map(|node| match node {
        usvg::Node::Group(group) => first_paint(group),
        usvg::Node::Path(path) => {
            path.fill().map(usvg::Fill::paint).or(path.stroke().map(usvg::Stroke::paint))
        }
        _ => None,
    })
}

/// `transform` takes the path to the canvas, where it lies within `bounds`.
pub(super) fn fill(
    paint: &usvg::Paint,
    opacity: f32,
    transform: DAffine2,
    bounds: Rect,
    losses: &mut Losses,
) -> Paint {
    let point = |x: f32, y: f32| DVec2::new(x.into(), y.into());
    let (base, shape, own): (&usvg::BaseGradient, _, _) = match paint {
        usvg::Paint::LinearGradient(linear) => {
            let start = point(linear.x1(), linear.y1());
            let along = point(linear.x2(), linear.y2()) - start;
            (linear, GradientShape::Linear, DAffine2::from_cols(along, along.perp(), start))
        }
        usvg::Paint::RadialGradient(radial) => {
            let (center, radius) = (point(radial.cx(), radial.cy()), f64::from(radial.r().get()));
            let focus = (point(radial.fx(), radial.fy()) - center) / radius.max(1e-9);
            losses.note_if(focus.length() > 1.0 || radial.fr().get() > 0.0, Loss::Focus);
            let shape = GradientShape::Radial { focus: focus.clamp_length_max(Gradient::FARTHEST_FOCUS) };
            (radial, shape, DAffine2::from_cols(DVec2::X * radius, DVec2::Y * radius, center))
        }
        _ => return Paint::Flat(flat(paint, opacity, losses)),
    };
    let stop = |stop: &usvg::Stop| {
        (f64::from(stop.offset().get()), color(stop.color(), stop.opacity().get() * opacity))
    };
    let transform = transform * affine(base.transform()) * own;
    let mut gradient = Gradient { shape, transform, stops: base.stops().iter().map(stop).collect() };
    if base.spread_method() != SpreadMethod::Pad && transform.matrix2.determinant().abs() > 1e-12 {
        write_out_repeats(&mut gradient, base.spread_method() == SpreadMethod::Reflect, bounds, losses);
    }
    Paint::Gradient(Arc::new(gradient))
}

/// Stretches the gradient over all of `bounds`, with its stops repeated.
fn write_out_repeats(gradient: &mut Gradient, reflect: bool, bounds: Rect, losses: &mut Losses) {
    let own = bounds.transformed(&gradient.transform.inverse());
    let (first, end) = match gradient.shape {
        GradientShape::Linear => (own.min.x.floor(), own.max.x.ceil()),
        GradientShape::Radial { focus } => {
            let farthest = own.corners().map(|corner| corner.distance(focus)).into_iter().fold(0.0, f64::max);
            (0.0, (farthest / (1.0 - focus.length())).ceil())
        }
    };
    let count =
        (end - first).clamp(1.0, MOST_REPEATS.min((MOST_STOPS / (gradient.stops.len() + 2)).max(1) as f64));
    losses.note_if(count < end - first, Loss::Repeats);
    let ends = [(0.0, gradient.stops[0].1), (1.0, gradient.stops[gradient.stops.len() - 1].1)];
    let forward: Vec<_> = [&ends[..1], &gradient.stops, &ends[1..]].concat();
    let backward: Vec<_> = forward.iter().rev().map(|&(offset, color)| (1.0 - offset, color)).collect();
    let repeat = |repeat: u32| {
        let stops =
            if reflect && (first + f64::from(repeat)).rem_euclid(2.0) == 1.0 { &backward } else { &forward };
        stops.iter().map(move |&(offset, color)| ((f64::from(repeat) + offset) / count, color))
    };
    gradient.stops = (0..count as u32).flat_map(repeat).collect();
    let origin = match gradient.shape {
        GradientShape::Linear => DVec2::new(first, 0.0),
        GradientShape::Radial { focus } => focus * (1.0 - count),
    };
    gradient.transform *= DAffine2::from_cols(DVec2::X * count, DVec2::Y * count, origin);
}
