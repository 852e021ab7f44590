use super::Spline;
use crate::document::{BonePose, Channel, CurveId, Pose, PoseTrack};

/// The pose that the track shows at `frame`.
pub fn pose_at(track: &PoseTrack, frame: u32) -> Pose {
    let mut pose = Pose::new();
    for (bone, channel, value) in values_at(track, stepped(track, frame)) {
        if Channel::BONE.contains(&channel) && value != channel.rest() {
            pose.entry(bone.clone()).or_default()[channel] = value;
        }
    }
    pose
}

/// Every channel of a bone or a constraint that has a key in the frame's clip, whatever the step.
pub(crate) fn values_at(track: &PoseTrack, frame: u32) -> impl Iterator<Item = (&crate::Id, Channel, f64)> {
    let span = track.span(frame);
    track.curves.iter().filter_map(move |(id, keys)| {
        let spline = Some(Spline::new(id.channel, keys, &span)).filter(|spline| !spline.keys.is_empty())?;
        Some((id.of.as_ref()?, id.channel, spline.at(frame.into())))
    })
}

impl crate::Document {
    /// Like `value_at`, but a constraint's channel with no key has the constraint's setting.
    pub fn value(&self, curve: &CurveId, frame: u32) -> f64 {
        let is_keyed = !self.pose_track.span(frame).keys(self.pose_track.keys(curve)).is_empty();
        if is_keyed { value_at(&self.pose_track, curve, frame) } else { curve.rest(&self.armature) }
    }
}

/// One curve's value, whatever the step.
pub fn value_at(track: &PoseTrack, curve: &CurveId, frame: u32) -> f64 {
    Spline::new(curve.channel, track.keys(curve), &track.span(frame)).at(frame.into())
}

/// The frame whose pose shows at `frame`. The count restarts at each key and each lap of a loop, so a key is always shown. Symbols
/// are not stepped, so that a mouth keeps time with its sound and does not make the body jitter.
pub fn stepped(track: &PoseTrack, frame: u32) -> u32 {
    let Some(interval) = track.step else { return frame };
    let (span, curves) =
        (track.span(frame), track.bone_curves().filter(|(id, _)| id.channel != Channel::Symbol));
    let latest = curves.map(|(id, keys)| {
        let lapped = Spline::new(id.channel, keys, &span).lapped(&span, frame);
        let key = keys[..keys.partition_point(|key| key.frame + lapped <= frame)].last();
        key.map_or(0, |key| key.frame).max(span.start(frame)) + lapped
    });
    let start = latest.fold(span.start(frame), u32::max);
    frame - (frame - start) % interval
}

impl PoseTrack {
    /// Whether a bone has a key on the frame, or one that a loop brings round to it.
    pub fn is_keyed(&self, frame: u32) -> bool {
        let span = self.span(frame);
        self.bone_curves().any(|(id, keys)| {
            let own = frame - Spline::new(id.channel, keys, &span).lapped(&span, frame);
            keys.binary_search_by_key(&own, |key| key.frame).is_ok()
        })
    }
}

/// Each bone `t` of the way from one pose to another.
pub fn pose_between(from: &Pose, to: &Pose, t: f64) -> Pose {
    let between = |bone: &crate::Id| {
        let [own, other] = [from, to].map(|pose| pose.get(bone).copied().unwrap_or_default());
        let own = own.toward(&other, t);
        (own != BonePose::default()).then(|| (bone.clone(), own))
    };
    from.keys().chain(to.keys()).filter_map(between).collect()
}
