//! "Keep volume": a point between two bones swings round their joint, where linear blend would cut the corner.
//! For rigid bones this is dual quaternion skinning in the plane (Kavan and others, 2008). Finding the joint
//! by least squares lets bones stretch too.

use glam::{DAffine2, DMat2, DVec2};

use crate::rig::Motion;

/// The transform of a point with these weights on these motions, given their `linear` blend.
pub(super) fn keeping_volume<'a>(
    pulls: impl Iterator<Item = (&'a Motion, f64)> + Clone,
    linear: DAffine2,
) -> DAffine2 {
    let pulls = pulls.filter(|&(_, weight)| weight > 0.0);
    let Some((strongest, _)) = pulls.clone().max_by(|a, b| a.1.total_cmp(&b.1)) else { return linear };
    let is_mirrored = |motion: &Motion| motion.turn.determinant() < 0.0;
    // No turn lies between a bone and a mirrored one.
    if pulls.clone().all(|(motion, _)| motion.turn == strongest.turn)
        || pulls.clone().any(|(motion, _)| is_mirrored(motion) != is_mirrored(strongest))
    {
        return linear;
    }
    let back = |motion: &Motion| motion.turn.x_axis * DVec2::new(1.0, -1.0);
    let halfway =
        |motion: &Motion| (back(strongest).rotate(motion.turn.x_axis) + DVec2::X).normalize_or(DVec2::Y);
    let half =
        pulls.clone().map(|(motion, weight)| halfway(motion) * weight).sum::<DVec2>().normalize_or(DVec2::X);
    let heading = half.rotate(half).rotate(strongest.turn.x_axis);

    let (mut matrix, mut spread, mut offset) = (DMat2::ZERO, DMat2::IDENTITY * 1e-14, DVec2::ZERO);
    for (motion, weight) in pulls {
        let (turn, own) = (heading.rotate(back(motion)), motion.transform);
        matrix += DMat2::from_cols(turn, turn.perp()) * own.matrix2 * weight;
        let apart = own.matrix2 - linear.matrix2;
        spread += apart.transpose() * apart * weight;
        offset += apart.transpose() * (linear.translation - own.translation) * weight;
    }
    // The point on which the bones agree best.
    let joint = spread.inverse() * offset;
    let blend =
        DAffine2::from_mat2_translation(matrix, linear.translation + (linear.matrix2 - matrix) * joint);
    if blend.is_finite() { blend } else { linear }
}
