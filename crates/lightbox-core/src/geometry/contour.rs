//! Closed polygons and the regions that they bound.
//!
//! A region is a list of contours under the nonzero rule. The operations here return outlines with
//! positive area and holes with negative area.

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::core::solver::Solver;
use i_overlay::float::overlay::{FloatOverlay, OverlayOptions};
use i_overlay::float::simplify::SimplifyShape;

use super::{Segment, turn};

pub type Contour = Vec<DVec2>;

/// Every side of the polygon, the closing one last.
pub fn edges(contour: &[DVec2]) -> impl Iterator<Item = Segment> + Clone {
    (0..contour.len()).map(|index| Segment(contour[index], contour[(index + 1) % contour.len()]))
}

/// Positive for a contour that runs clockwise on screen.
pub fn signed_area(contour: &[DVec2]) -> f64 {
    edges(contour).map(|edge| (edge.0 - contour[0]).perp_dot(edge.1 - contour[0])).sum::<f64>() / 2.0
}

/// Of a region whose contours do not cross.
pub fn area(region: &[Contour]) -> f64 {
    region.iter().map(|contour| signed_area(contour)).sum()
}

/// The contour that bounds the most, which is an outline.
pub fn largest(region: &[Contour]) -> Option<&Contour> {
    region.iter().max_by(|a, b| signed_area(a).abs().total_cmp(&signed_area(b).abs()))
}

/// Whether the region winds round `point`.
pub fn contains(region: &[Contour], point: DVec2) -> bool {
    let winding = region.iter().flat_map(|contour| edges(contour)).map(|Segment(from, to)| {
        let side = (to - from).perp_dot(point - from);
        i32::from(from.y <= point.y && to.y > point.y && side > 0.0)
            - i32::from(from.y > point.y && to.y <= point.y && side < 0.0)
    });
    winding.sum::<i32>() != 0
}

/// The region that `contours` bound under the nonzero rule, free of crossings.
pub fn nonzero(contours: &[Contour]) -> Vec<Contour> {
    from_shapes(to_arrays(contours).simplify_shape_as::<i64>(FillRule::NonZero))
}

/// The region that `contours` bound under the even-odd rule, free of crossings.
pub fn even_odd(contours: &[Contour]) -> Vec<Contour> {
    from_shapes(to_arrays(contours).simplify_shape_as::<i64>(FillRule::EvenOdd))
}

pub fn difference(region: &[Contour], taken: &[Contour]) -> Vec<Contour> {
    overlay(region, taken, OverlayRule::Difference)
}

pub fn union(region: &[Contour], other: &[Contour]) -> Vec<Contour> {
    overlay(region, other, OverlayRule::Union)
}

pub fn intersection(region: &[Contour], other: &[Contour]) -> Vec<Contour> {
    overlay(region, other, OverlayRule::Intersect)
}

/// The outline that a disc sweeps along `segment` while its radius goes from `radii[0]` to `radii[1]`,
/// within a twentieth of a pixel.
pub fn capsule(segment: Segment, radii: [f64; 2]) -> Contour {
    let heading = (segment.1 - segment.0).try_normalize().unwrap_or(DVec2::X);
    let steps = ((radii[0].max(radii[1]).sqrt() * 5.0).ceil() as u32).clamp(4, 256);
    let cap = |center: DVec2, radius: f64, from: f64| {
        (0..=steps).map(move |step| {
            center + heading.rotate(turn(from + 180.0 * f64::from(step) / f64::from(steps))) * radius
        })
    };
    cap(segment.0, radii[0], 90.0).chain(cap(segment.1, radii[1], -90.0)).collect()
}

/// The convex hull, by Andrew's monotone chain. It runs clockwise on screen.
pub fn hull(mut points: Vec<DVec2>) -> Contour {
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let half = |points: &mut dyn Iterator<Item = &DVec2>| {
        let mut chain = Contour::new();
        for &point in points {
            while chain.last_chunk().is_some_and(|&[a, b]| (b - a).perp_dot(point - a) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [half(&mut points.iter()), half(&mut points.iter().rev())].concat()
}

/// All that lies within `reach` of the region's edges.
pub fn rim(region: &[Contour], reach: f64) -> Vec<Contour> {
    nonzero(&Vec::from_iter(region.iter().flat_map(|own| edges(own)).map(|edge| capsule(edge, [reach; 2]))))
}

/// Points in the middle of straight edges are kept: they are where a bound fill bends.
fn overlay(region: &[Contour], other: &[Contour], rule: OverlayRule) -> Vec<Contour> {
    let mut options = OverlayOptions::<f64, i64>::default();
    (options.preserve_input_collinear, options.preserve_output_collinear) = (true, true);
    let mut overlay = FloatOverlay::from_subj_and_clip_custom(
        &to_arrays(region),
        &to_arrays(other),
        options,
        Solver::default(),
    );
    from_shapes(overlay.overlay(rule, FillRule::NonZero))
}

fn to_arrays(contours: &[Contour]) -> Vec<Vec<[f64; 2]>> {
    contours.iter().map(|contour| contour.iter().map(DVec2::to_array).collect()).collect()
}

fn from_shapes(shapes: Vec<Vec<Vec<[f64; 2]>>>) -> Vec<Contour> {
    shapes.into_iter().flatten().map(|contour| contour.into_iter().map(DVec2::from_array).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Rect;

    fn square(from: f64, to: f64) -> Contour {
        Rect { min: DVec2::splat(from), max: DVec2::splat(to) }.corners().to_vec()
    }

    #[test]
    fn outlines_have_positive_area_and_holes_negative() {
        let ring = difference(&[square(0.0, 10.0)], &[square(4.0, 6.0)]);
        assert_eq!(ring.iter().map(|contour| signed_area(contour)).collect::<Vec<_>>(), [100.0, -4.0]);
        assert!(contains(&ring, DVec2::splat(1.0)));
        assert!(!contains(&ring, DVec2::splat(5.0)));
    }

    #[test]
    fn the_two_fill_rules_differ_on_nested_contours() {
        let nested = [square(0.0, 10.0), square(4.0, 6.0)];
        assert!(contains(&nonzero(&nested), DVec2::splat(5.0)));
        assert!(!contains(&even_odd(&nested), DVec2::splat(5.0)));
    }
}
