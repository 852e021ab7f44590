use super::Spline;
use crate::document::{BonePose, Channel, CurveId, Pose, PoseTrack};
use crate::geometry::lerp;

/// The pose that the track shows at `frame`.
pub fn pose_at(track: &PoseTrack, frame: u32) -> Pose {
    let (span, frame, mut pose) = (track.span(frame), f64::from(stepped(track, frame)), Pose::new());
    for (id, keys) in &track.curves {
        let Some(bone) = &id.of else { continue };
        let value = Spline::new(id.channel, keys, &span).at(frame);
        if value != id.channel.rest() {
            pose.entry(bone.clone()).or_default()[id.channel] = value;
        }
    }
    pose
}

/// One curve's value, whatever the step.
pub fn value_at(track: &PoseTrack, curve: &CurveId, frame: u32) -> f64 {
    Spline::new(curve.channel, track.keys(curve), &track.span(frame)).at(frame.into())
}

/// The frame whose pose shows at `frame`. The count restarts at each key, so a key is always shown.
pub fn stepped(track: &PoseTrack, frame: u32) -> u32 {
    let Some(interval) = track.step else { return frame };
    let latest = track
        .bone_curves()
        .filter_map(|(_, keys)| keys[..keys.partition_point(|key| key.frame <= frame)].last());
    let start = latest.map(|key| key.frame).fold(track.span(frame).start(frame), u32::max);
    frame - (frame - start) % interval
}

/// Each bone `t` of the way from one pose to another.
pub fn pose_between(from: &Pose, to: &Pose, t: f64) -> Pose {
    let between = |bone: &crate::Id| {
        let [mut own, other] = [from, to].map(|pose| pose.get(bone).copied().unwrap_or_default());
        Channel::BONE.into_iter().for_each(|channel| own[channel] = lerp(own[channel], other[channel], t));
        (own != BonePose::default()).then(|| (bone.clone(), own))
    };
    from.keys().chain(to.keys()).filter_map(between).collect()
}
