//! Curves, clips, the camera, retiming, poses, anchors and the ways to bake.

use glam::DVec2;
use lightbox_core::Document;
use lightbox_core::animate::pose_at;
use lightbox_core::query::{inspect, timeline};
use serde_json::{Value, json};

use crate::support::*;

pub fn turn_at(document: &Document, frame: u32, bone: &'static str) -> f64 {
    pose_at(&document.pose_track, frame).get(&bone.into()).map_or(0.0, |pose| pose.rotate)
}

pub fn starts(document: &Document, layer: usize) -> Vec<u32> {
    document.layers[layer].drawings.keys().copied().collect()
}

pub fn key_frames(document: &Document) -> Vec<u32> {
    document.pose_track.curves.values().flatten().map(|key| key.frame).collect()
}

pub fn turns(ease: &str, keys: &[(u32, i32)]) -> Value {
    keys.iter()
        .map(|&(frame, degrees)| {
            merged(key(frame, json!({"lower": {"rotate": degrees}})), json!({"ease": ease}))
        })
        .collect()
}

fn clip(id: &str, from: u32, to: u32) -> Value {
    json!({"op": "setClip", "id": id, "from": from, "to": to})
}

pub fn rigged(script: Value) -> Document {
    let art = stroke(json!({"size": 8, "grain": 0.6}), json!([[28, 128, 1], [228, 128, 1]]), json!({}));
    sheet(json!([arm(), art, bind(), script]))
}

#[test]
fn automatic_tangents_flow_through_keys_and_never_overshoot() {
    let keys = [(0, 0), (20, 5), (22, 100), (60, 101), (70, 101), (80, -40)];
    let document = rigged(turns("smooth", &keys));
    for [from, to] in keys.array_windows() {
        let values = Vec::from_iter(
            (from.0..=to.0)
                .map(|frame| turn_at(&document, frame, "lower") * f64::from(to.1 - from.1).signum()),
        );
        assert!(values.is_sorted_by(|a, b| *a <= b + 1e-9), "{values:?}");
        assert_eq!(turn_at(&document, to.0, "lower"), f64::from(to.1));
    }
    let steady = rigged(turns("smooth", &[(0, 0), (10, 10), (20, 20), (30, 30)]));
    assert!((turn_at(&steady, 13, "lower") - 13.0).abs() < 1e-9);
}

#[test]
fn handles_shape_a_bezier_until_an_ease_takes_them_off() {
    let set = |frame: u32, more: Value| json!({"op": "setKeys", "keys": [merged(json!({"of": "lower", "channel": "rotate", "frame": frame}), more)]});
    let handles = [
        set(0, json!({"leave": {"slope": 20, "reach": 0.5}})),
        set(8, json!({"arrive": {"slope": 0, "reach": 0.5}})),
    ];
    let document = reloaded(&rigged(json!([turns("linear", &[(0, 0), (8, 40)]), handles])));
    // The control values are 0, 80, 40 and 40, and the times are symmetric.
    assert!((turn_at(&document, 4, "lower") - 50.0).abs() < 1e-6);
    assert_eq!(turn_at(&edit(&document, set(0, json!({"ease": "linear"}))), 2, "lower"), 10.0);
    let error = try_edit(&document, set(0, json!({"channel": "zoom"}))).unwrap_err();
    assert!(error.contains("keys[0].of"), "{error}");
}

#[test]
fn a_clip_loops_on_its_own_keys_and_restarts_the_step() {
    let keys = turns("linear", &[(0, 0), (4, 40), (23, 90), (25, 70)]);
    let document =
        reloaded(&rigged(json!([keys, clip("walk", 0, 7), clip("idle", 21, 28), clip("still", 40, 41)])));
    assert_eq!(
        [6, 7, 21, 28, 40].map(|frame| turn_at(&document, frame, "lower").round()),
        [20.0, 10.0, 83.0, 80.0, 0.0]
    );
    let stepped = edit(&document, json!({"op": "setStep", "interval": 2}));
    assert_eq!(turn_at(&stepped, 22, "lower"), turn_at(&document, 21, "lower"));
    assert!(try_edit(&document, clip("run", 7, 9)).unwrap_err().contains("overlap"));
    let spinning = rigged(json!([turns("linear", &[(0, 0), (8, 360)]), clip("spin", 0, 7)]));
    assert_eq!(turn_at(&spinning, 7, "lower"), 315.0);
}

#[test]
fn the_camera_pans_zooms_and_rolls_on_every_frame() {
    let keyed = |channel: &str, value: f64| {
        let keys = [(0, 0.0), (2, value)].map(|(frame, value)| json!({"channel": channel, "frame": frame, "value": value + f64::from(channel == "zoom"), "ease": "linear"}));
        reloaded(&sheet(
            json!([crate::corpus::marks(json!({})), {"op": "setKeys", "keys": keys}, {"op": "setStep", "interval": 2}]),
        ))
    };
    let still = picture(&keyed("panX", 0.0), 0);
    let seen =
        |image: &lightbox_render::Image| rearranged(image, |x, y| if x < 240 { (x, y) } else { (-1, -1) });
    assert!(
        worst(&seen(&picture(&keyed("panX", 20.0), 1)), &seen(&rearranged(&still, |x, y| (x + 10, y))))
            <= 1.0
    );
    assert!(worst(&picture(&keyed("roll", 180.0), 1), &rearranged(&still, |x, y| (255 - y, x))) <= 1.0);
    let doubled = picture_at(&keyed("panX", 0.0), 0, 2.0);
    let zoomed = picture(&keyed("zoom", 2.0), 1);
    assert!((0..256 * 256).all(|at| alpha(&zoomed, at % 256, at / 256).abs_diff(alpha(
        &doubled,
        at % 256 + 128,
        at / 256 + 128
    )) <= 1));
}

#[test]
fn keys_and_drawings_move_scale_copy_and_never_lose_a_drawing() {
    let start = rigged(json!([
        turns("linear", &[(0, 0), (4, 40), (8, 0)]),
        on_art("addDrawing", json!({"frame": 4, "copyOf": 0}))
    ]));
    let retime = |more| {
        merged(
            json!({"op": "retime", "keys": [{"frame": 4}, {"of": "lower", "frame": 8}], "drawings": [{"layer": "art", "frame": 4}]}),
            more,
        )
    };
    for (more, keys, drawings) in [
        (json!({"by": 4}), vec![0, 8, 12], vec![0, 8]),
        (json!({"scale": 2, "pivot": 2}), vec![0, 6, 14], vec![0, 6]),
        (json!({"by": 10, "copy": true}), vec![0, 4, 8, 14, 18], vec![0, 4, 14]),
    ] {
        let moved = reloaded(&edit(&start, retime(more)));
        assert_eq!((key_frames(&moved), starts(&moved, 0)), (keys, drawings));
    }
    for (more, reason) in [
        (json!({"by": -4}), "already starts"),
        (json!({"by": -5}), "off the timeline"),
        (json!({"scale": 0.01}), "two keys"),
    ] {
        assert!(try_edit(&start, retime(more)).unwrap_err().contains(reason));
    }
    assert_eq!(key_frames(&edit(&start, json!({"op": "removeKeys", "keys": [{"frame": 4}]}))), [0, 8]);
    assert_eq!(starts(&edit(&start, on_art("setDrawing", json!({"hold": 7}))), 0), [0, 7]);
    assert_eq!(starts(&edit(&start, on_art("removeDrawing", json!({"frame": 9}))), 0), [0]);

    let clipped = edit(&start, json!([clip("walk", 0, 9), {"op": "setTiming", "fps": 24, "frames": 10}]));
    let longer = edit(&clipped, json!({"op": "insertFrames", "at": 3, "count": 2}));
    assert_eq!(
        (key_frames(&longer), starts(&longer, 0), longer.pose_track.clips[0].to, longer.frame_count()),
        (vec![0, 6, 10], vec![0, 6], 11, 12)
    );
    assert_eq!(edit(&longer, json!({"op": "insertFrames", "at": 3, "count": -2})), clipped);
}

#[test]
fn a_kept_pose_pastes_as_it_is_mirrored_or_swapped_and_follows_a_renamed_bone() {
    let bones = [
        bone("spine", None, [128, 200], [128, 50]),
        bone("arm.L", Some("spine"), [120, 60], [20, 60]),
        bone("arm.R", Some("spine"), [136, 60], [236, 60]),
    ];
    let pose = key(0, json!({"spine": {"rotate": 10, "translate": [7, 3]}, "arm.L": {"rotate": 50}}));
    let kept = [
        json!({"op": "savePose", "id": "wave", "frame": 0}),
        json!({"op": "setBone", "id": "spine", "name": "back"}),
    ];
    let start = reloaded(&sheet(json!([bones, pose, kept])));
    let pasted =
        |flip: &str| edit(&start, json!({"op": "pastePose", "frame": 5, "pose": "wave", "flip": flip}));
    assert_eq!(pose_at(&pasted("none").pose_track, 5), pose_at(&start.pose_track, 0));
    let left = tip(&start, 0, "arm.L");
    assert_near(tip(&pasted("mirror"), 5, "arm.R"), [256.0 - left.x, left.y]);
    assert_eq!(["back", "arm.L", "arm.R"].map(|bone| turn_at(&pasted("swap"), 5, bone)), [10.0, 0.0, 50.0]);
    assert_eq!(pose_at(&pasted("swap").pose_track, 0), pose_at(&start.pose_track, 0));
}

#[test]
fn a_bake_takes_the_step_every_frame_or_the_keys_and_can_keep_the_rest() {
    let live =
        rigged(json!([turns("linear", &[(0, 0), (6, 60), (12, 0)]), {"op": "setStep", "interval": 2}]));
    let baked = |from, to, more| reloaded(&edit(&live, merged(bake(from, to), more)));
    assert_eq!(starts(&baked(0, 5, json!({"on": "everyFrame"})), 1), [0, 1, 2, 3, 4, 5]);
    assert_eq!(starts(&baked(0, 12, json!({"on": "keys"})), 1), [0, 6, 12]);
    let part = baked(4, 7, json!({"keepRest": true}));
    assert_eq!(starts(&part, 1), [0, 4, 6, 8]);
    (0..=12).for_each(|frame| assert_eq!(picture(&part, frame), picture(&live, frame), "frame {frame}"));
    assert_eq!(serde_json::from_str::<Value>(&saved(&part)).unwrap()["seeds"].as_array().unwrap().len(), 1);

    let committed = reloaded(&edit(&live, on_art("commitPose", json!({"frame": 4, "resume": true}))));
    assert_eq!(starts(&committed, 0), [0, 4, 6]);
    (0..=12).for_each(|frame| assert_eq!(picture(&committed, frame), picture(&live, frame), "frame {frame}"));
}

#[test]
fn anchors_ride_bones_and_flag_the_drawings_whose_limbs_stray() {
    let anchors = json!([
        {"op": "setAnchor", "id": "elbow", "bone": "upper", "at": [128, 128]},
        {"op": "setAnchor", "id": "wrist", "bone": "lower", "at": [228, 128], "limbFrom": "elbow"}
    ]);
    let live = rigged(json!([anchors, turns("linear", &[(0, 0), (3, 90)])]));
    assert_near(inspect(&live, 3, false).anchors[&"wrist".into()], [128.0, 228.0]);
    let on_baked =
        |op: &str, frame: u32, more| merged(on_art(op, more), json!({"layer": "baked", "frame": frame}));
    let drawn = reloaded(&edit(
        &live,
        json!([
            bake(0, 3),
            on_baked("moveMarks", 1, json!({"scale": [0.8, 0.8]})),
            on_baked("moveMarks", 2, json!({"translate": [40, 0]})),
            on_baked("pinAnchor", 3, json!({"anchor": "wrist", "at": [128, 253]})),
            {"op": "setAnchor", "id": "wrist", "name": "hand"}
        ]),
    ));
    let ratios = Vec::from_iter(timeline(&drawn, false).layers[1].drawings.iter().map(|drawing| {
        drawing.strays.get(&lightbox_core::Id::from("hand")).map(|ratio| (ratio * 100.0).round())
    }));
    assert_eq!(ratios, [None, Some(80.0), None, Some(125.0)]);
    assert_eq!(inspect(&drawn, 3, false).anchors[&"hand".into()], DVec2::new(128.0, 253.0));
    let boneless = reloaded(&edit(
        &drawn,
        json!([{"op": "removeBone", "id": "lower"}, {"op": "removeBone", "id": "upper"}]),
    ));
    assert!(boneless.armature.anchors.is_empty());
}

#[test]
fn every_lap_of_a_loop_steps_and_bakes_as_the_first_does() {
    let script = json!([turns("linear", &[(0, 0), (3, 40), (6, 90)]), clip("walk", 0, 10), {"op": "setStep", "interval": 2}, {"op": "setTiming", "fps": 24, "frames": 33}]);
    let document = rigged(script);
    assert!(
        (11..33).all(|frame| turn_at(&document, frame, "lower") == turn_at(&document, frame % 11, "lower"))
    );
    let baked = edit(&document, merged(bake(0, 21), json!({"on": "keys"})));
    assert_eq!(starts(&baked, 1)[..6], [0, 3, 6, 11, 14, 17]);
}
