//! The inbetweener.

use glam::DVec2;
use lightbox_core::Document;
use lightbox_core::query::{inspect, timeline};
use serde_json::{Value, json};

use crate::support::*;
use crate::timing::{rigged, starts, turns};

fn first(places: &[[i32; 2]]) -> Value {
    line(places, json!({}))
}

fn last(places: &[[i32; 2]]) -> Value {
    line(places, json!({"frame": 4}))
}

fn tween(more: Value) -> Value {
    merged(json!({"op": "inbetween", "layer": "art", "from": 0, "to": 4}), more)
}

fn between(script: Value) -> Document {
    reloaded(&sheet(json!([script, tween(json!({}))])))
}

fn ends(document: &Document, frame: u32, stroke: usize) -> [DVec2; 2] {
    let points = points(document, frame, stroke);
    [points[0], points[points.len() - 1]]
}

fn length(document: &Document, frame: u32, stroke: usize) -> f64 {
    points(document, frame, stroke).array_windows().map(|[a, b]| a.distance(*b)).sum()
}

fn pairs(document: &Document) -> Value {
    json!(timeline(document, true).layers[0].drawings[0].pairs)
}

#[test]
fn direction_order_and_point_count_do_not_matter() {
    let document = between(json!([first(&[[0, 0], [100, 0]]), last(&[[100, 20], [70, 20], [0, 20]])]));
    assert_eq!(starts(&document, 0), [0, 1, 2, 3, 4]);
    assert_near(ends(&document, 2, 0)[0], [0.0, 10.0]);
    assert_near(ends(&document, 2, 0)[1], [100.0, 10.0]);

    let (bar, hook) = (|y| [[20, y], [120, y]], |x| [[x, 100], [x, 200], [x + 30, 200]]);
    let shuffled = between(json!([
        first(&bar(30)),
        first(&hook(150)),
        first(&bar(60)),
        last(&hook(170)),
        last(&bar(70)),
        last(&bar(40))
    ]));
    assert_eq!(
        [0, 1, 2].map(|stroke| ends(&shuffled, 2, stroke)[0].round().to_array()),
        [[20.0, 35.0], [160.0, 100.0], [20.0, 65.0]]
    );
}

#[test]
fn a_line_redrawn_as_two_morphs_cleanly_both_ways() {
    let (whole, halves) = ([[20, 100], [220, 100]], [[[20, 140], [110, 140]], [[220, 140], [110, 140]]]);
    for script in [
        json!([first(&whole), halves.map(|half| last(&half))]),
        json!([halves.map(|half| first(&half)), last(&whole)]),
    ] {
        let image = picture(&between(script), 2);
        assert!((21..219).all(|x| alpha(&image, x, 120) == 255 && (width_at(&image, x) - 4.0).abs() < 0.7));
    }
}

#[test]
fn a_swinging_limb_keeps_its_length_its_pivot_and_its_joint() {
    let document = between(json!([
        first(&[[30, 30], [130, 30]]),
        first(&[[130, 30], [200, 30]]),
        last(&[[30, 130], [100, 130]]),
        last(&[[30, 130], [30, 30]])
    ]));
    for frame in 1..4 {
        // Past halfway, they are stacked as in the second drawing.
        let (upper, lower) = if frame > 2 { (1, 0) } else { (0, 1) };
        let ([shoulder, elbow], [joint, _]) = (ends(&document, frame, upper), ends(&document, frame, lower));
        assert!(
            (length(&document, frame, upper) - 100.0).abs() < 1.0
                && (length(&document, frame, lower) - 70.0).abs() < 1.0
        );
        assert!(shoulder.distance(DVec2::splat(30.0)) < 0.5 && elbow.distance(joint) < 0.5);
    }
    assert!(ends(&document, 2, 0)[1].distance(DVec2::splat(30.0 + 50.0 * 2f64.sqrt())) < 1.5);
}

#[test]
fn p4_an_inbetween_keeps_the_brush_and_its_grain() {
    let drawn = |frame: u32, by: i32| {
        stroke(
            json!({"size": 12, "grain": 0.8, "scatter": 0.3}),
            json!([[30 + by, 60, 1], [90 + by, 110, 0.6], [130 + by, 70, 1]]),
            json!({"frame": frame}),
        )
    };
    let document = between(json!([drawn(0, 0), drawn(4, 40)]));
    assert!(worst(&picture(&document, 1), &rearranged(&picture(&document, 0), |x, y| (x - 10, y))) <= 1.0);
}

#[test]
fn what_has_no_partner_fades_and_fills_morph_with_their_holes() {
    let ring =
        fill(json!([rectangle(20.0, 20.0, 120.0, 120.0), rectangle(50.0, 50.0, 90.0, 90.0)]), json!({}));
    let plain =
        fill(json!([[[160, 120], [160, 20], [60, 20], [60, 120]]]), json!({"frame": 4, "color": "#0000ff"}));
    let image = picture(&between(json!([ring, plain, last(&[[20, 230], [60, 230]])])), 2);
    assert_eq!([image.pixel(42, 22), image.pixel(138, 118), image.pixel(75, 70)], [[128, 0, 128, 255]; 3]);
    assert_eq!([(38, 70), (142, 70), (90, 70), (40, 230)].map(|(x, y)| alpha(&image, x, y)), [0, 0, 0, 128]);
}

#[test]
fn pairs_can_be_read_and_corrected() {
    let bar = |y| [[20, y], [120, y]];
    let keys = sheet(json!([first(&bar(30)), first(&bar(90)), last(&bar(40)), last(&bar(100))]));
    assert_eq!(pairs(&keys), json!([[["s1"], ["s1"]], [["s2"], ["s2"]]]));
    let pair = |more| on_art("pairMarks", more);
    let crossed =
        reloaded(&edit(&keys, json!([pair(json!({"from": ["s1"], "to": ["s2"]})), tween(json!({}))])));
    assert_eq!(pairs(&crossed), json!([[["s1"], ["s2"]], [["s2"], ["s1"]]]));
    assert_near(ends(&crossed, 2, 0)[0], [20.0, 65.0]);
    assert_eq!(pairs(&edit(&crossed, pair(json!({"from": ["s1"], "automatic": true})))), pairs(&keys));
    let turned =
        edit(&keys, json!([pair(json!({"from": ["s1"], "to": ["s1"], "reversed": true})), tween(json!({}))]));
    assert!((ends(&turned, 2, 0)[0].x - ends(&turned, 2, 0)[1].x).abs() < 10.0);
    assert!(
        try_edit(&keys, pair(json!({"from": ["s1", "s2"], "to": ["s1", "s2"]})))
            .unwrap_err()
            .contains("one side")
    );
}

#[test]
fn drawing_again_keeps_a_fix_and_works_through_it() {
    let document = between(json!([first(&[[20, 20], [120, 20]]), last(&[[20, 100], [120, 100]])]));
    let fixed = edit(&document, on_art("moveMarks", json!({"frame": 2, "translate": [40, 0]})));
    let again = edit(&reloaded(&fixed), tween(json!({})));
    assert_eq!(again.layers[0].drawings[&2], fixed.layers[0].drawings[&2]);
    assert_near(ends(&again, 1, 0)[0], [40.0, 40.0]);
    let eased = edit(&document, tween(json!({"ease": "easeIn", "every": 2})));
    assert_eq!(starts(&eased, 0), [0, 2, 4]);
    assert_near(ends(&eased, 2, 0)[0], [20.0, 40.0]);
}

#[test]
fn posed_keys_are_inbetweened_over_the_armature() {
    // Most of a full turn, which the drawings alone would take the short way round.
    let live = rigged(turns("hold", &[(0, 0), (4, 280)]));
    let committed = edit(&live, json!([4, 0].map(|frame| on_art("commitPose", json!({"frame": frame})))));
    let baked = edit(
        &live,
        json!([merged(bake(0, 4), json!({"on": "keys"})), {"op": "removeLayer", "layer": "art"}]),
    );
    let (committed, baked) =
        (edit(&committed, tween(json!({}))), edit(&baked, tween(json!({"layer": "baked"}))));
    for (document, tolerance) in [(committed, 0.5), (baked, 3.0)] {
        for frame in 1..4 {
            let expected =
                DVec2::splat(128.0) + DVec2::from_angle(f64::from(70 * frame).to_radians()) * 100.0;
            assert!(
                ends(&reloaded(&document), frame, 0)[1].distance(expected) < tolerance,
                "{:?}",
                ends(&document, frame, 0)
            );
        }
    }
}

#[test]
fn art_that_does_not_follow_the_armature_is_not_bent_by_it() {
    let cloud = [first(&[[100, 100], [220, 100]]), last(&[[110, 100], [230, 100]])];
    let document = between(json!([arm(), cloud, turns("linear", &[(0, 0), (4, 90)])]));
    assert_near(ends(&document, 2, 0)[1], [225.0, 100.0]);
    assert!(inspect(&document, 2, true).layers[0].strokes[0].weights.as_ref().unwrap().is_empty());
}

#[test]
fn a_pen_down_taper_never_swells_however_often_it_is_inbetweened() {
    let drawn = |frame: u32, y: i32| {
        stroke(
            json!({"size": 6}),
            json!([[40, y, 0], [40, y, 0.7], [90, y, 0.7], [200 - y, y, 0.7]]),
            json!({"frame": frame}),
        )
    };
    let document = between(json!([drawn(0, 40), drawn(4, 80)]));
    let again = edit(
        &document,
        json!([on_art("setDrawing", json!({"frame": 2, "role": "breakdown"})), tween(json!({}))]),
    );
    assert!(
        (1..4).map(|frame| picture(&again, frame)).all(|image| (30..100).all(|x| width_at(&image, x) < 4.6))
    );
}

#[test]
fn an_arm_stays_on_its_shoulder_though_it_is_drawn_backward() {
    let keys = [
        first(&[[60, 40], [60, 200]]),
        first(&[[60, 100], [40, 160]]),
        last(&[[150, 40], [150, 200]]),
        last(&[[125, 45], [150, 100]]),
    ];
    assert!(ends(&between(json!(keys)), 2, 1)[0].distance(DVec2::new(105.0, 100.0)) < 1.0);
}

#[test]
fn a_thousand_tangled_lines_each_find_their_own_partner() {
    // Each line crosses dozens of others. The second drawing has them 3 px on, in the opposite order.
    let hair = |at: i32, by: i32| {
        let (x, y) = (20 + at % 40 * 9 + by, 20 + at / 40 * 9);
        [[x, y], [x + 30 + at % 7, y + 25 - at % 11 * 5]]
    };
    let (from, to) = ((0..1000).map(|at| first(&hair(at, 0))), (0..1000).rev().map(|at| last(&hair(at, 3))));
    let document = sheet(json!([from.chain(to).collect::<Value>(), tween(json!({"every": 2}))]));
    let middle = &document.layers[0].drawings[&2].marks;
    assert_eq!(middle.len(), 1000);
    for (at, mark) in (0..).zip(middle) {
        let (points, expected) =
            (mark.form.positions(), hair(at, 0).map(|[x, y]| DVec2::new(f64::from(x) + 1.5, y.into())));
        assert!(
            points[0].distance(expected[0]).max(points[points.len() - 1].distance(expected[1])) < 0.1,
            "line {at}"
        );
    }
}

#[test]
fn two_shoes_that_pass_each_other_between_baked_drawings_keep_their_own_fills() {
    let shoe = |id: &str, left: i32, by: i32| {
        let (own, x) = (json!({"weights": {id: 1}}), f64::from(left));
        json!([
            bone(id, None, [left, 110], [left + 40, 110]),
            fill(json!([rectangle(x, 100.0, x + 40.0, 120.0)]), merged(own.clone(), json!({"id": id}))),
            line(&[[left, 120], [left + 40, 120]], own),
            key(0, json!({id: {"translate": [0, 0]}})),
            key(4, json!({id: {"translate": [by, 0]}}))
        ])
    };
    let baked =
        sheet(json!([shoe("L", 40, 100), shoe("R", 140, -100), merged(bake(0, 4), json!({"on": "keys"}))]));
    let pairs = json!(timeline(&baked, true).layers[1].drawings[0].pairs);
    assert!(pairs.as_array().unwrap().iter().all(|pair| pair[0] == pair[1]), "{pairs}");
}
