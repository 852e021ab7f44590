//! Whether the limbs of a drawing have kept their length.

use crate::Id;
use crate::document::Drawing;
use crate::evaluate::Frame;
use crate::geometry::Segment;

/// The share of its length by which a limb may be too long or too short.
pub const LIMB_TOLERANCE: f64 = 0.1;

/// The stretch between two anchors.
pub struct Limb<'a> {
    /// The anchor at its far end.
    pub id: &'a Id,
    pub ends: Segment,
    /// Its length over that in the bind pose. Scaling a whole character does not change it.
    pub ratio: f64,
}

impl Limb<'_> {
    pub fn strays(&self) -> bool {
        (self.ratio - 1.0).abs() > LIMB_TOLERANCE
    }
}

/// The limbs with an end that belongs to the drawing.
pub fn limbs<'a>(frame: &Frame<'a>, drawing: &Drawing) -> Vec<Limb<'a>> {
    let (armature, own) = (&frame.document.armature, Vec::from_iter(frame.anchors_of(drawing)));
    let limbs = armature.anchors.iter().filter_map(|far| {
        let near = armature
            .anchor(far.limb_from.as_ref()?)
            .filter(|near| own.contains(near) || own.contains(&far))?;
        let ends = Segment(frame.anchor(near, Some(drawing)), frame.anchor(far, Some(drawing)));
        let expected = near.at.distance(far.at) * frame.skeleton.motion(&far.bone).width;
        (expected > 0.0).then(|| Limb { id: &far.id, ends, ratio: ends.length() / expected })
    });
    limbs.collect()
}
