//! Faults that users of other animation tools have met, each with its right answer. Those of the pen are in
//! `editor`, and those of saving in `files`.

use std::sync::Arc;

use lightbox_core::query::inspect;
use lightbox_core::{Document, History};
use serde_json::json;

use crate::corpus::wave;
use crate::support::*;

#[test]
fn soft_dabs_do_not_fatten_a_line() {
    for (spacing, hardness, y) in
        [(0.05, 1.0, 128.0), (0.25, 1.0, 128.0), (0.05, 0.9, 128.5), (0.25, 0.9, 128.5), (0.05, 1.0, 128.3)]
    {
        let brush = json!({"size": 10, "spacing": spacing, "hardness": hardness});
        let image = picture(&sheet(stroke(brush, json!([[20, y, 1], [230, y, 1]]), json!({}))), 0);
        assert!(
            (100..110).all(|x| (width_at(&image, x) - 10.0).abs() <= 1.0),
            "spacing {spacing}: {}",
            width_at(&image, 100)
        );
    }
}

#[test]
fn grain_moved_by_its_bone_is_the_same_picture_live_baked_and_reloaded() {
    let brush = json!({"size": 20, "grain": 0.8, "scatter": 0.5, "sizeJitter": 0.4});
    let keys =
        [key(0, json!({"upper": {"translate": [0, 0]}})), key(1, json!({"upper": {"translate": [37, 0]}}))];
    let live = sheet(json!([arm(), stroke(brush, wave(100.0), json!({})), bind(), keys]));
    let expected = rearranged(&picture(&live, 0), |x, y| (x - 37, y));
    let baked = edit(&live, bake(0, 1));
    for document in [reloaded(&baked), reloaded(&live), baked, live] {
        assert_eq!(picture(&document, 1), expected);
    }
}

#[test]
fn a_sleeve_bent_150_degrees_keeps_its_overlap_its_hole_and_its_line() {
    let sleeve =
        fill(json!([rectangle(28.0, 108.0, 228.0, 148.0), rectangle(196.0, 124.0, 204.0, 132.0)]), json!({}));
    let cuff = stroke(json!({"size": 3}), json!([[28, 108, 1], [228, 108, 1]]), json!({}));
    let document = sheet(json!([sleeve, cuff, arm(), bind(), key(0, json!({"lower": {"rotate": 150}}))]));
    let image = picture(&document, 0);
    assert_eq!(image.pixel(95, 140), [255, 0, 0, 255], "the overlap");
    assert_eq!(alpha(&image, 65, 164), 0, "the buttonhole");
    let outline = inspect(&document, 0, true).layers.remove(0).fills.remove(0).contours.unwrap().remove(0);
    for point in points(&document, 0, 0) {
        assert!(
            outline.iter().any(|corner| corner.distance(point) < 1e-6),
            "the line leaves the fill at {point}"
        );
    }
}

#[test]
fn a_two_point_line_bends_once_it_is_bound() {
    let line = stroke(json!({"size": 6}), json!([[28, 128, 1], [228, 128, 1]]), json!({}));
    let image = picture(&sheet(json!([line, arm(), bind(), key(0, json!({"lower": {"rotate": 90}}))])), 0);
    assert_eq!([(100, 128), (128, 160), (128, 225)].map(|(x, y)| alpha(&image, x, y)), [255; 3]);
    assert_eq!(alpha(&image, 78, 178), 0);
}

#[test]
fn translucent_pieces_show_no_seam_side_by_side_or_apart() {
    let half = json!({"id": "m", "color": "#00000080"});
    let marks = [
        stroke(json!({"size": 30}), json!([[20, 128, 1], [236, 128, 1]]), half.clone()),
        fill(json!([rectangle(5.0, 110.0, 250.0, 150.0)]), half),
    ];
    for mark in marks {
        let between = fill(json!([rectangle(0.0, 0.0, 9.0, 9.0)]), json!({}));
        let cut = sheet(json!([
            mark,
            on_art("cutMarks", json!({"region": [[121.3, 0], [256, 0], [256, 256], [133, 256]]})),
            between
        ]));
        let apart = edit(&cut, on_art("orderMarks", json!({"marks": ["m.2"], "to": "front"})));
        for image in [picture(&cut, 0), picture(&apart, 0)] {
            assert!((40..220).all(|x| alpha(&image, x, 128).abs_diff(128) <= 1));
        }
        assert!(worst(&picture(&apart, 0), &picture(&cut, 0)) <= 1.0);
    }
}

#[test]
fn full_turns_are_kept() {
    let document = sheet(json!([
        arm(),
        key(0, json!({"upper": {"rotate": 0}})),
        key(24, json!({"upper": {"rotate": 720}}))
    ]));
    assert_near(tip(&reloaded(&document), 6, "upper"), [-72.0, 128.0]);
}

#[test]
fn a_point_put_in_by_a_cut_takes_the_weights_between_its_neighbours() {
    let line = stroke(
        json!({"size": 4}),
        json!([[28, 128, 1], [228, 128, 1]]),
        json!({"weights": {"upper": [1, 0], "lower": [0, 1]}}),
    );
    let cut = sheet(json!([
        arm(),
        line,
        on_art("cutMarks", json!({"region": rectangle(128.0, 0.0, 256.0, 256.0)}))
    ]));
    let weights = inspect(&cut, 0, true).layers.remove(0).strokes.remove(0).weights.unwrap();
    assert_eq!(json!(weights), json!({"upper": [1.0, 0.5], "lower": [0.0, 0.5]}));
}

#[test]
fn removing_a_bone_orphans_nothing_and_undoes() {
    let line = stroke(json!({"size": 4}), json!([[28, 128, 1], [250, 128, 1]]), json!({}));
    let before = sheet(json!([
        arm(),
        bone("hand", Some("lower"), [228, 128], [250, 128]),
        line,
        bind(),
        key(5, json!({"lower": {"rotate": 0}}))
    ]));
    let after = edit(&before, json!({"op": "removeBone", "id": "lower"}));
    let mut report = inspect(&after, 0, true);
    assert_eq!(report.bones[&"hand".into()].parent, Some("upper".into()));
    assert_near(tip(&after, 0, "hand"), [250.0, 128.0]);
    let weights = report.layers.remove(0).strokes.remove(0).weights.unwrap();
    let (upper, hand) = (&weights[&"upper".into()], &weights[&"hand".into()]);
    assert!(weights.len() == 2 && upper.iter().zip(hand).all(|(a, b)| (a + b - 1.0).abs() < 1e-12));
    assert_eq!(picture(&reloaded(&after), 0), picture(&before, 0));

    let mut history = History::new(Arc::new(before.clone()));
    history.commit("Remove Bone", Arc::new(after));
    history.undo();
    assert_eq!(**history.document(), before);
    assert!(try_edit(&before, bone("loop", Some("loop"), [0, 0], [1, 1])).unwrap_err().contains("cycle"));
}

#[test]
fn stepping_never_hides_a_key() {
    let keys = [0, 3, 9].map(|frame| key(frame, json!({"upper": {"translate": [frame, 0]}})));
    let document = sheet(json!([arm(), keys, {"op": "setStep", "interval": 2}]));
    let shown: Vec<f64> = (0..=10).map(|frame| (tip(&document, frame, "upper").x - 128.0).round()).collect();
    assert_eq!(shown, [0.0, 0.0, 2.0, 3.0, 3.0, 5.0, 5.0, 7.0, 7.0, 9.0, 9.0]);
}

#[test]
fn bake_harms_no_other_work_and_never_poses_twice() {
    let line =
        |frame: u32| stroke(json!({"size": 5}), wave(100.0 + f64::from(frame)), json!({"frame": frame}));
    let keys = [key(0, json!({"lower": {"rotate": 0}})), key(8, json!({"lower": {"rotate": 80}}))];
    let live = sheet(json!([arm(), line(0), line(20), bind(), keys, {"op": "setStep", "interval": 2}]));
    let baked = edit(&live, bake(0, 11));
    assert_eq!(baked.layers[1].drawings.keys().copied().collect::<Vec<_>>(), [0, 2, 4, 6, 8]);
    let shown_again = edit(&baked, json!({"op": "setLayer", "layer": "art", "hidden": false}));
    assert_eq!(Document { layers: shown_again.layers[..1].to_vec(), ..shown_again }, live);

    let rekeyed = key(4, json!({"upper": {"rotate": 45}}));
    let twice = edit(
        &baked,
        json!([rekeyed, {"op": "bake", "layer": "baked", "from": 0, "to": 11, "into": "again"}]),
    );
    (0..12).for_each(|frame| assert_eq!(picture(&twice, frame), picture(&live, frame), "frame {frame}"));
}

#[test]
fn half_opaque_red_has_no_dark_fringe() {
    let image = picture(
        &sheet(stroke(json!({"size": 30, "hardness": 0.3}), wave(128.0), json!({"color": "#ff000080"}))),
        0,
    );
    assert!(image.pixels.contains(&[255, 0, 0, 128]));
    assert!(
        image.pixels.iter().all(|pixel| pixel[..3] == [255, 0, 0] && pixel[3] <= 128 || *pixel == [0; 4])
    );
}

#[test]
fn erased_ink_never_comes_back_and_the_gap_never_bites() {
    let line = stroke(json!({"size": 12}), json!([[28, 128, 1], [228, 128, 1]]), json!({}));
    for mark in [line, fill(json!([rectangle(28.0, 122.0, 228.0, 134.0)]), json!({}))] {
        let keys = [0, 90, 180].map(|degrees| key(degrees, json!({"lower": {"rotate": degrees}})));
        let rub = on_art("erase", json!({"frame": 90, "path": [[110, 190, 1], [150, 190, 1]], "size": 20}));
        let document = reloaded(&sheet(json!([mark, arm(), bind(), keys, rub])));
        let [rest, bent, folded] = [0, 90, 180].map(|frame| picture(&document, frame));
        assert_eq!([175, 190, 205].map(|y| alpha(&bent, 128, y)), [255, 0, 255]);
        assert_eq!([175, 190, 205].map(|x| alpha(&rest, x, 128)), [255, 0, 255]);
        assert!((40..100).all(|x| alpha(&folded, x, 128) == 255), "the gap bit the upper arm");
    }
}

#[test]
fn an_eraser_keeps_its_width_on_a_stretched_stroke() {
    let line = stroke(
        json!({"size": 40, "hardness": 1}),
        json!([[28, 128, 1], [78, 128, 1]]),
        json!({"weights": {"upper": 1}}),
    );
    let rub = on_art("erase", json!({"path": [[128, 90, 1], [128, 170, 1]], "size": 16}));
    let image = picture(&sheet(json!([arm(), line, key(0, json!({"upper": {"scale": [4, 1]}})), rub])), 0);
    for (x, y) in (114..142).flat_map(|y| (70..190).map(move |x| (x, y))) {
        assert_eq!(alpha(&image, x, y), if (120..136).contains(&x) { 0 } else { 255 }, "at {x}, {y}");
    }
}

#[test]
fn a_cut_fill_still_bends_as_it_did() {
    let limb = fill(json!([rectangle(28.0, 118.0, 228.0, 138.0)]), json!({}));
    let bent = sheet(json!([limb, arm(), bind(), key(0, json!({"lower": {"rotate": 60}}))]));
    for region in [rectangle(200.0, 0.0, 256.0, 256.0), rectangle(0.0, 0.0, 256.0, 125.0)] {
        assert!(
            worst(
                &picture(&edit(&bent, on_art("cutMarks", json!({"region": region}))), 0),
                &picture(&bent, 0)
            ) <= 1.0
        );
    }
}

#[test]
fn a_mark_drawn_on_a_pose_stays_there_when_it_is_bound() {
    let mark =
        stroke(json!({"size": 9, "scatter": 1, "grain": 0.7}), json!([[0, 50, 1], [30, 90, 1]]), json!({}));
    let keys = [0, 90].map(|degrees| key(degrees, json!({"arm": {"rotate": degrees}})));
    let drawn = sheet(json!([bone("arm", None, [0, 0], [100, 0]), keys, mark]));
    let bound = reloaded(&edit(&drawn, merged(bind(), json!({"frame": 90}))));
    assert_eq!(picture(&bound, 90), picture(&drawn, 90));
    assert_near(points(&bound, 0, 0)[0], [50.0, 0.0]);
}
