//! Springs.

use lightbox_core::Document;
use serde_json::{Value, json};

use crate::support::*;

/// A body that drops 40 px by frame 3, with a tail of four bones.
fn tail(spring: Value, script: Value) -> Document {
    let names = ["body", "t1", "t2", "t3", "t4"];
    let bones = (0..5).map(|at| {
        bone(names[at], names[..at].last().copied(), [40 * at as i32, 100], [40 * at as i32 + 40, 100])
    });
    let keys = [(0, 0), (3, 40)].map(|(frame, y)| key(frame, json!({"body": {"translate": [0, y]}})));
    let spring = merged(json!({"op": "addSpring", "id": "s", "bones": names[1..]}), spring);
    sheet(json!([
        bones.collect::<Value>(),
        line(&[[0, 100], [200, 100]], json!({})),
        bind(),
        keys,
        spring,
        script
    ]))
}

#[test]
fn by_default_a_spring_starts_at_rest_lags_swings_twice_a_second_and_settles() {
    let document = tail(json!({}), json!([]));
    assert_near(tip(&document, 0, "t4"), [200.0, 100.0]);
    assert!(tip(&document, 3, "t4").y < 125.0);
    let off = Vec::from_iter((3..=27).map(|frame| tip(&document, frame, "t1").y - 140.0));
    assert!((3..=5).contains(&off.array_windows().filter(|[a, b]| a * b < 0.0).count()), "{off:?}");
    assert!((51..90).all(|frame| (tip(&document, frame, "t4").y - 140.0).abs() < 0.5));
}

#[test]
fn gravity_wind_limit_and_mix() {
    let twice = json!({"op": "addSpring", "id": "s", "bones": ["t1", "t1"]});
    assert!(try_edit(&tail(json!({}), json!([])), twice).unwrap_err().contains("twice"));
    let settled = |spring| solved_turn(&tail(spring, json!([])), 120, "t1");
    let sag = (1000.0 / (4.0 * std::f64::consts::PI).powi(2) / 40.0f64).atan().to_degrees();
    assert!(
        (settled(json!({"gravity": 1000})) - sag).abs() < 0.01
            && (settled(json!({"wind": [0, -1000], "mix": 0.5})) + sag / 2.0).abs() < 0.01
    );
    assert!((settled(json!({"gravity": 9000, "limit": 20})) - 20.0).abs() < 1e-6);
}

#[test]
fn a_frame_is_the_same_by_any_route() {
    let played = tail(json!({}), json!([]));
    let frames = Vec::from_iter((10..=40).map(|frame| picture(&played, frame)));
    assert_eq!(picture(&reloaded(&played), 17), frames[7]);
    assert_eq!(picture(&edit(&reloaded(&played), bake(10, 20)), 17), frames[7]);
    assert_ne!(frames[7], frames[8]);
}

fn looping(frames: u32, more: Value) -> Document {
    let laps = (0..frames / 12).map(|lap| {
        [(0, 0), (3, 40)].map(|(frame, y)| key(12 * lap + frame, json!({"body": {"translate": [0, y]}})))
    });
    tail(json!({"damping": 0.1}), json!([laps.collect::<Vec<_>>(), more]))
}

#[test]
fn with_pre_roll_a_loop_closes() {
    let (short, long) =
        (looping(12, json!({"op": "setClip", "id": "c", "from": 0, "to": 11})), looping(600, json!([])));
    // Frames 11 and 0 of the loop are what a long run comes to, one after the other.
    assert!((0..24).all(|frame| tip(&short, frame % 12, "t4").distance(tip(&long, 552 + frame, "t4")) < 0.1));
}

#[test]
fn baked_to_keys_it_plays_the_same_with_the_spring_off() {
    let live = looping(
        12,
        json!([{"op": "setClip", "id": "c", "from": 0, "to": 11}, {"op": "setStep", "interval": 2}]),
    );
    let baked = reloaded(&edit(&live, json!({"op": "bakeConstraint", "id": "s", "clip": "c"})));
    let without = edit(&baked, json!({"op": "removeConstraint", "id": "s"}));
    for frame in 0..12 {
        [&baked, &without]
            .into_iter()
            .for_each(|document| assert_near(tip(document, frame, "t4"), tip(&live, frame, "t4").into()));
    }
}

#[test]
fn baking_a_spring_leaves_a_constraint_below_it_as_it_was() {
    let aim = json!([bone("eye", Some("t4"), [200, 100], [220, 100]), {"op": "addAim", "id": "look", "bone": "eye", "target": "body"}]);
    let live = tail(json!({}), aim);
    let baked = edit(&live, json!({"op": "bakeConstraint", "id": "s"}));
    (0..4).for_each(|frame| assert_near(tip(&baked, frame, "eye"), tip(&live, frame, "eye").into()));
}
