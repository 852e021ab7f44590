//! What drivers read, and what follows from that.

use glam::DVec2;
use rustc_hash::FxHashMap;

use crate::animate::{Spline, stepped};
use crate::document::{Armature, BonePose, Channel, CurveId, Pose, PoseTrack, Showing, Stop};
use crate::evaluate::Stage;
use crate::{Document, Id};

/// The track, and the frame of it that counts. Nothing leaves the keys out.
pub(super) type Keys<'a> = Option<(&'a PoseTrack, u32)>;

/// A channel's value, if it has keys in the frame's clip.
fn keyed(keys: Keys, of: &Id, channel: Channel) -> Option<f64> {
    let (track, frame) = keys?;
    let spline = Spline::new(channel, track.keys(&CurveId::bone(of, channel)), &track.span(frame));
    (!spline.keys.is_empty()).then(|| spline.at(frame.into()))
}

/// The reading of each driver, where `angle` gives the turn of a joint.
pub(super) fn readings(
    armature: &Armature,
    keys: Keys,
    stage: &Stage,
    angle: impl Fn(&Id) -> f64,
) -> Vec<DVec2> {
    let readings = armature.drivers.iter().map(|driver| {
        driver.clamped(stage.readings.get(&driver.id).copied().unwrap_or_else(|| match driver.joint() {
            Some(bone) => DVec2::new(angle(bone), 0.0),
            None => Channel::DIAL.map(|channel| keyed(keys, &driver.id, channel).unwrap_or(0.0)).into(),
        }))
    });
    readings.collect()
}

/// What stops add to the keys of bones, each by its weight.
pub(crate) fn summed_pose<'a>(stops: impl Iterator<Item = (&'a Stop, f64)>) -> Pose {
    let mut sum = Pose::new();
    for (stop, weight) in stops {
        for (bone, offset) in &stop.bones {
            let own: &mut BonePose = sum.entry(bone.clone()).or_default();
            Channel::BONE
                .into_iter()
                .for_each(|channel| own[channel] += (offset[channel] - channel.rest()) * weight);
        }
    }
    sum
}

/// What all drivers add to the keys of bones.
pub(crate) fn driven_pose(armature: &Armature, readings: &[DVec2]) -> Pose {
    let posing = armature.drivers.iter().zip(readings).filter(|(driver, _)| driver.poses());
    summed_pose(posing.flat_map(|(driver, &reading)| driver.blend(reading)))
}

/// Where two drivers choose one depth or one symbol, the later does. A key chooses a symbol over both, and adds to a depth.
pub(crate) fn showing(
    document: &Document,
    frame: Option<u32>,
    stage: &Stage,
    pose: &Pose,
) -> (Vec<DVec2>, Showing) {
    let (armature, track) = (&document.armature, &*document.pose_track);
    let keys = frame.map(|frame| (track, stepped(track, frame)));
    let readings = readings(armature, keys, stage, |bone| pose.get(bone).map_or(0.0, |own| own.rotate));
    let (drivers, mut showing) = (armature.drivers.iter().zip(readings.iter().copied()), Showing::default());
    showing.stops.extend(
        drivers
            .clone()
            .flat_map(|(driver, reading)| driver.blend(reading))
            .map(|(stop, weight)| (stop.id.clone(), weight)),
    );
    for swap in &armature.swaps {
        let key =
            keyed(frame.map(|frame| (track, frame)), &swap.id, Channel::Symbol).filter(|&place| place >= 0.0);
        let chosen = stage
            .symbols
            .get(&swap.id)
            .filter(|own| swap.symbols.contains(own))
            .or_else(|| swap.symbols.get(key?.round() as usize));
        let driven =
            || drivers.clone().rev().find_map(|(driver, reading)| driver.symbols.get(&swap.id)?.at(reading));
        showing.symbols.insert(swap.id.clone(), chosen.or_else(driven).unwrap_or(&swap.symbols[0]).clone());
    }
    let is_keyed = track.curves.keys().any(|curve| curve.channel == Channel::Depth);
    // For each bone: its depth with no keys, and what its own keys and those above it add.
    let mut depths = FxHashMap::<&Id, [f64; 2]>::default();
    for bone in &armature.bones {
        let driven = drivers
            .clone()
            .rev()
            .find_map(|(driver, reading)| driver.depths.get(&bone.id)?.at(reading).copied());
        let [inherited, added] =
            bone.parent.as_ref().and_then(|parent| depths.get(parent).copied()).unwrap_or_default();
        let own = [
            driven.or(bone.depth).unwrap_or(inherited),
            added + keyed(keys.filter(|_| is_keyed), &bone.id, Channel::Depth).unwrap_or(0.0),
        ];
        depths.extend((own != [0.0; 2]).then_some((&bone.id, own)));
        showing.depths.extend((own[0] + own[1] != 0.0).then(|| (bone.id.clone(), own[0] + own[1])));
    }
    (readings, showing)
}
