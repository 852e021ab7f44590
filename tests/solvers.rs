//! Random rigs, thrown at the solvers.

use glam::DVec2;
use lightbox_core::Document;
use lightbox_core::evaluate::Frame;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::*;

/// A chain `0`, `1`, ... from the origin under a root that is scaled, and a goal that is a root of its own.
fn rig(
    steps: &[[i32; 2]],
    scale: [f64; 2],
    constraint: impl Fn(Vec<String>) -> Value,
    goals: [[f64; 2]; 2],
) -> Document {
    let (names, mut head) = (Vec::from_iter((0..steps.len()).map(|at| at.to_string())), [0, 0]);
    let chain = Vec::from_iter(steps.iter().enumerate().map(|(at, step)| {
        let tip = [head[0] + step[0], head[1] + step[1]];
        bone(
            &names[at],
            Some(names[..at].last().map_or("root", String::as_str)),
            std::mem::replace(&mut head, tip),
            tip,
        )
    }));
    let keys = [0, 1].map(|end| {
        key(FRAMES * end as u32, json!({"goal": {"translate": goals[end]}, "root": {"scale": scale}}))
    });
    sheet(json!([
        bone("root", None, [0, 0], [30, 20]),
        chain,
        bone("goal", None, [0, 0], [9, 0]),
        constraint(names),
        keys
    ]))
}

const FRAMES: u32 = 400;

fn joints(document: &Document, frame: u32) -> Vec<DVec2> {
    let (skeleton, bones) = (Frame::new(document, frame).skeleton, &document.armature.bones);
    [DVec2::ZERO]
        .into_iter()
        .chain(bones[1..bones.len() - 1].iter().map(|bone| skeleton.segment(bone).1))
        .collect()
}

fn ik(bones: Vec<String>) -> Value {
    json!({"op": "addIk", "id": "c", "bones": bones, "target": "goal", "bend": 1})
}

fn scales() -> impl Strategy<Value = [f64; 2]> {
    prop::sample::select(vec![[1.0, 1.0], [-1.0, 1.0], [2.5, -0.5], [0.3, 1.5]])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_solver_stays_finite_and_keeps_lengths(
        steps in prop::collection::vec(prop_oneof![Just([0, 0]), Just([50, 0]), [-80..80, -80..80]], 1..7),
        scale in prop_oneof![4 => scales(), 1 => Just([0.0, 0.0])],
        goal in prop_oneof![Just([0.0, 0.0]), [-600.0..600.0, -600.0..600.0]],
        (kind, mix) in (0..4, prop_oneof![Just(1.0), 0.0..1.0]),
    ) {
        let constraint = |bones: Vec<String>| merged(json!({"id": "c", "mix": mix}), match kind {
            0 => json!({"op": "addSpline", "bones": bones, "handles": ["goal", "root", "goal"]}),
            1 => json!({"op": "addSpring", "bones": bones, "stiffness": 15, "damping": 0.02, "gravity": goal[0] * 99.0, "limit": 170}),
            2 => json!({"op": "addAim", "bone": "0", "target": "goal"}),
            _ => merged(ik(bones), json!({"softness": f64::abs(goal[0]) / 9.0})),
        });
        let document = rig(&steps, scale, constraint, [goal, [0.0, 0.0]]);
        for frame in [0, 9, FRAMES] {
            let solved = joints(&document, frame);
            prop_assert!(solved == joints(&reloaded(&document), frame));
            for ([from, to], step) in solved.array_windows().zip(&steps) {
                prop_assert!((from.distance(*to) - f64::from(step[0]).hypot(step[1].into()) * scale[1].abs()).abs() < 1e-6);
            }
        }
    }

    #[test]
    fn ik_meets_every_goal_in_reach_and_never_flips_along_a_path(
        steps in prop::collection::vec(prop_oneof![Just([60, 0]), [30..80, -50..50]], 2..7),
        scale in scales(),
        (turn, near) in (0.0..std::f64::consts::TAU, 15.0..120.0),
    ) {
        let path = [-400.0, 400.0].map(|along| (DVec2::from_angle(turn).rotate(DVec2::new(along, near)) * scale[1]).to_array());
        let document = rig(&steps, scale, ik, path);
        let lengths = Vec::from_iter(joints(&document, 0).array_windows().map(|[from, to]| from.distance(*to)));
        let (whole, longest) = (lengths.iter().sum::<f64>(), lengths.iter().copied().fold(0.0, f64::max));
        let mut last = joints(&document, 0);
        for frame in 1..=FRAMES {
            let (now, goal) = (joints(&document, frame), DVec2::from(path[0]).lerp(path[1].into(), f64::from(frame) / f64::from(FRAMES)));
            let least = (goal.length() - whole).max(2.0 * longest - whole - goal.length()).max(0.0);
            prop_assert!(now[now.len() - 1].distance(goal) < least + 0.1, "frame {frame} misses by {}", now[now.len() - 1].distance(goal) - least);
            // A step of the goal is 2 px. A flip would throw a joint across the chain.
            prop_assert!(now.iter().zip(&last).all(|(now, last)| now.distance(*last) < whole * 0.12), "frame {frame}: {last:?} {now:?}");
            last = now;
        }
    }
}
