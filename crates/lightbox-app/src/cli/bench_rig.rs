//! Times the solvers on a large rig.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use lightbox_core::Document;
use lightbox_core::edit::parse_script;
use lightbox_core::evaluate::Frame;
use serde_json::{Value, json};

use super::Outcome;
use super::bench_gestures::median;

const FRAMES: u32 = 240;

/// 200 keyed bones: 30 limbs of two bones and 10 of four, each with its target, and 12 tails of five.
fn rig() -> Outcome<[Document; 2]> {
    let (mut script, mut springs) =
        (vec![json!({"op": "setClip", "id": "loop", "from": 0, "to": FRAMES - 1})], Vec::new());
    for (limb, count) in [2; 30].into_iter().chain([4; 10]).chain([5; 12]).enumerate() {
        let (names, y) = (Vec::from_iter((0..count).map(|at| format!("limb {limb} bone {at}"))), 20 * limb);
        for (at, name) in names.iter().enumerate() {
            script.push(json!({"op": "addBone", "id": name, "parent": names[..at].last(), "head": [50 * at, y], "tip": [50 * at + 50, y]}));
            script.extend([0, 90].map(
                |frame| json!({"op": "keyPose", "frame": frame, "bones": {name: {"rotate": 5 + frame / 3}}}),
            ));
        }
        let id = format!("limb {limb}");
        if count == 5 {
            springs.push(json!({"op": "addSpring", "id": id, "bones": names}));
            continue;
        }
        script.push(json!({"op": "addBone", "id": id, "head": [40 * count, y], "tip": [40 * count + 9, y]}));
        script.push(json!({"op": "addIk", "id": id, "bones": names, "target": id, "bend": 1}));
        script.extend([0, 90].map(|frame| json!({"op": "keyPose", "frame": frame, "bones": {&id: {"translate": [-frame / 2, frame / 2]}}})));
    }
    let plain = Document::default().edited(&parse_script(&json!(script).to_string())?)?;
    Ok([plain.edited(&parse_script(&json!(springs).to_string())?)?, plain])
}

/// The median milliseconds from a frame number to every bone's motion; and the same just after a change of keys, with
/// springs on the tails.
pub(super) fn run() -> Outcome<Value> {
    let [mut sprung, plain] = rig()?;
    let time = |document: &Document, frame: u32| {
        let start = Instant::now();
        black_box(Frame::new(document, frame));
        start.elapsed().as_secs_f64() * 1e3
    };
    let rebuilds = (0..21).map(|_| {
        sprung.pose_track = Arc::new(sprung.pose_track.as_ref().clone());
        time(&sprung, 0)
    });
    Ok(
        json!({"springTableMs": median(rebuilds.collect()), "solveMs": median((0..10 * FRAMES).map(|frame| time(&plain, frame % FRAMES)).collect())}),
    )
}
