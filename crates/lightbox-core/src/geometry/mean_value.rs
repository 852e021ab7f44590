//! Mean value coordinates (Floater 2003; Hormann and Floater 2006 for any polygons), which carry values from
//! a region's border smoothly over its inside.

use glam::DVec2;

use super::contour::Contour;

/// The share of each of the contours' points, in order, in the value at `point`. They sum to 1, and some are
/// negative where the region is not convex. Nothing on the border, or for a region with no area.
pub fn mean_value_shares(region: &[Contour], point: DVec2) -> Option<Vec<f64>> {
    let mut shares = Vec::new();
    for contour in region {
        let first = shares.len();
        shares.resize(first + contour.len(), 0.0);
        for from in 0..contour.len() {
            let to = (from + 1) % contour.len();
            let (a, b) = (contour[from] - point, contour[to] - point);
            let (to_a, to_b) = (a.length(), b.length());
            let tangent_of_half = a.perp_dot(b) / (to_a * to_b + a.dot(b));
            shares[first + from] += tangent_of_half / to_a;
            shares[first + to] += tangent_of_half / to_b;
        }
    }
    let sum: f64 = shares.iter().sum();
    sum.is_normal().then(|| shares.into_iter().map(|share| share / sum).collect())
}
