use crate::document::PoseTrack;

/// The frame whose pose shows at `frame`. The count restarts at each key, so a key is always shown.
pub(super) fn stepped(track: &PoseTrack, frame: u32) -> u32 {
    let Some(interval) = track.step else { return frame };
    let start = track.key_frames().filter(|&key| key <= frame).max().unwrap_or(0);
    frame - (frame - start) % interval
}
