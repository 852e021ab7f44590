//! The seven promises of docs/architecture.md.

use std::sync::Arc;

use lightbox_core::Document;
use lightbox_core::evaluate::{Evaluator, Figure};
use lightbox_render::{Image, cpu};
use serde_json::{Value, json};

use crate::corpus::{self, brushes, marks, wave, wedge};
use crate::support::*;

/// Every kind of mark, riding one bone whose head is the middle of the canvas.
fn on_one_bone(pose: Value) -> Document {
    sheet(json!([
        bone("root", None, [128, 128], [170, 150]),
        marks(json!({"root": 1})),
        key(0, json!({"root": pose}))
    ]))
}

fn level_line(brush: &Value, pose: Value) -> Image {
    let line = stroke(
        brush.clone(),
        json!([[10, 128, 1], [40, 128, 1], [70, 128, 1]]),
        json!({"weights": {"root": 1}}),
    );
    picture(&sheet(json!([bone("root", None, [10, 128], [70, 128]), line, key(0, json!({"root": pose}))])), 0)
}

fn mean_width(image: &Image, columns: std::ops::Range<u32>) -> f64 {
    columns.clone().map(|x| width_at(image, x)).sum::<f64>() / columns.len() as f64
}

#[test]
fn p1_pixels_are_derived_from_what_is_saved() {
    for (name, document, frame) in corpus::scenes() {
        let image = picture(&document, frame);
        assert!(ink(&image) > 3000.0, "{name} is blank");
        assert_eq!(reloaded(&document), document, "{name}");
        assert_eq!(picture(&reloaded(&document), frame), image, "{name}");
    }
}

#[test]
fn p1_a_fill_is_geometry_and_stays_sharp_when_enlarged() {
    let document = sheet(fill(json!([rectangle(10.5, 10.0, 20.0, 20.0)]), json!({})));
    assert_eq!(alpha(&picture(&document, 0), 10, 15), 128);
    let large = picture_at(&document, 0, 4.0);
    assert_eq!([alpha(&large, 41, 60), alpha(&large, 42, 60)], [0, 255]);
}

#[test]
fn p2_the_picture_is_the_same_for_any_thread_count_and_vector_width() {
    for (name, document, frame) in corpus::scenes() {
        let expected = picture(&document, frame);
        for threads in [1, 5] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert_eq!(pool.install(|| picture(&document, frame)), expected, "{name} on {threads} threads");
        }
        for mut canvas in cpu::Canvas::for_each_vector_width() {
            canvas.draw(Evaluator::default().evaluate(&document, frame), view_of(&document, 1.0));
            assert_eq!(*canvas.image(), expected, "{name} on {}", canvas.adapter());
        }
    }
}

#[test]
fn p2_saving_never_rounds() {
    let awkward = [0.1 + 0.2, 1.0 / 3.0, 5e-324];
    let document = sheet(stroke(json!({"size": std::f64::consts::PI}), json!([awkward]), json!({})));
    assert_eq!(points(&reloaded(&document), 0, 0)[0].to_array(), awkward[..2]);
    assert_eq!(saved(&reloaded(&document)), saved(&document));
}

#[test]
fn p3_whole_pixel_moves_give_the_same_pixels() {
    let rest = picture(&on_one_bone(json!({})), 0);
    let moved = picture(&on_one_bone(json!({"translate": [37, -13]})), 0);
    assert_eq!(moved, rearranged(&rest, |x, y| (x - 37, y + 13)));
}

#[test]
fn p3_quarter_turns_give_the_same_pixels() {
    let mut expected = picture(&on_one_bone(json!({})), 0);
    for degrees in [90, 180, 270, 360] {
        expected = rearranged(&expected, |x, y| (y, 255 - x));
        assert_eq!(picture(&on_one_bone(json!({"rotate": degrees})), 0), expected, "{degrees}");
    }
}

#[test]
fn p3_any_turn_gives_the_same_dabs_turned() {
    let (rest, turned) = (on_one_bone(json!({})), on_one_bone(json!({"rotate": 37.3})));
    // A view that turns the other way must undo the pose.
    let mut view = view_of(&rest, 1.0);
    let middle = glam::DAffine2::from_translation(glam::DVec2::splat(128.0));
    view.transform = middle * glam::DAffine2::from_angle(-37.3f64.to_radians()) * middle.inverse();
    let turned_back = cpu::render(Evaluator::default().evaluate(&turned, 0), view);
    assert!(worst(&turned_back, &picture(&rest, 0)) <= 1.5);
}

#[test]
fn p4_a_baked_frame_has_the_live_frames_pixels() {
    for (name, document, frame) in corpus::scenes() {
        let baked = reloaded(&edit(&document, bake(0, 4)));
        assert_eq!(picture(&baked, frame), picture(&document, frame), "{name}");
    }
}

#[test]
fn p4_binding_changes_no_pixel() {
    let drawn = sheet(json!([marks(json!({})), arm()]));
    let bound = edit(&drawn, bind());
    assert!(points(&bound, 0, 0).len() > points(&drawn, 0, 0).len());
    assert_eq!(picture(&bound, 0), picture(&drawn, 0));
    assert_eq!(picture(&edit(&bound, bind()), 0), picture(&drawn, 0));
}

#[test]
fn p4_moved_marks_keep_their_dabs() {
    let drawn = sheet(marks(json!({})));
    let moved = edit(
        &drawn,
        on_art("moveMarks", json!({"pivot": [128, 128], "scale": [-1, 1], "translate": [5, 21]})),
    );
    assert_eq!(picture(&reloaded(&moved), 0), rearranged(&picture(&drawn, 0), |x, y| (260 - x, y - 21)));
}

#[test]
fn p4_cut_strokes_keep_their_spacing_and_taper() {
    for brush in brushes() {
        let whole =
            sheet(json!([wedge(), stroke(brush.clone(), wave(128.0), json!({"color": "#20406080"}))]));
        let cut = edit(&whole, on_art("cutMarks", json!({"region": rectangle(97.7, 0.0, 151.2, 256.0)})));
        assert_eq!(cut.layers[0].drawings[&0].marks.len(), 3);
        assert_eq!(picture(&reloaded(&cut), 0), picture(&whole, 0), "{brush}");
    }
}

#[test]
fn p4_rendering_at_4x_shows_the_same_dabs_larger() {
    let brush = json!({"size": 12, "spacing": 1.5, "scatter": 2, "sizeJitter": 0.5});
    let document = sheet(stroke(brush, json!([[20, 128, 1], [236, 128, 1]]), json!({})));
    let (small, large) = (picture(&document, 0), picture_at(&document, 0, 4.0));
    for (x, y) in (0..256).flat_map(|y| (0..256).map(move |x| (x, y))) {
        let mean =
            (0..16).map(|at| i32::from(alpha(&large, x * 4 + at % 4, y * 4 + at / 4))).sum::<i32>() / 16;
        assert!((mean - i32::from(alpha(&small, x, y))).abs() < 64, "at {x}, {y}");
    }
    assert!((ink(&large) / 16.0 / ink(&small) - 1.0).abs() < 0.02);
}

#[test]
fn p5_stretching_along_keeps_line_weight_and_density() {
    let kinds = [
        json!({"size": 10, "spacing": 0.25}),
        json!({"size": 16, "hardness": 0.3, "flow": 0.15}),
        json!({"size": 3, "flow": 0.5}),
    ];
    for brush in &kinds {
        let rest = level_line(brush, json!({}));
        for along in [0.5, 1.2, 1.5, 2.0, 2.7, 3.9] {
            let stretched = level_line(brush, json!({"scale": [along, 1]}));
            let middle = 10 + (30.0 * along) as u32;
            let ratio = mean_width(&stretched, middle - 5..middle + 5) / mean_width(&rest, 30..50);
            assert!((ratio - 1.0).abs() < 0.05, "{brush} stretched {along} times has {ratio} of its ink");
            let faintest =
                |image: &Image, from: u32| (from..from + 10).map(|x| alpha(image, x, 128)).min().unwrap();
            assert!(
                faintest(&stretched, middle - 5).abs_diff(faintest(&rest, 35)) <= 12,
                "{brush} has gaps at {along}"
            );
        }
    }
}

#[test]
fn p5_infill_dabs_fade_in_smoothly() {
    let brush = json!({"size": 6, "spacing": 1.5});
    let at = |step: u32| ink(&level_line(&brush, json!({"scale": [1.0 + f64::from(step) * 0.02, 1]})));
    let inks: Vec<f64> = (0..=100).map(at).collect();
    assert!(inks.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.06 * inks[0]), "{inks:?}");
    assert!((inks[50] / inks[0] - 2.0).abs() < 0.05);
}

#[test]
fn p5_scaling_across_scales_the_mark_and_a_bend_does_not() {
    let brush = json!({"size": 10, "hardness": 1});
    let doubled = mean_width(&level_line(&brush, json!({"scale": [1, 2]})), 30..50);
    assert!((doubled - 20.0).abs() < 1.0, "{doubled}");

    let line = stroke(brush, json!([[28, 128, 1], [228, 128, 1]]), json!({}));
    let bent = sheet(json!([line, arm(), bind(), key(0, json!({"lower": {"rotate": 150}}))]));
    let list = Evaluator::default().evaluate(&bent, 0);
    let Figure::Stamps(stamps) = &list.sheets[0].items[0].shape.figure else { panic!("not a stroke") };
    assert!(stamps.points.iter().all(|point| point.width == 1.0));
}

#[test]
fn p6_editing_a_preset_never_changes_old_art() {
    let drawn = sheet(marks(json!({})));
    let texture =
        json!({"op": "addTexture", "id": "wedge", "image": {"width": 1, "height": 1, "texels": "/w=="}});
    let edited = reloaded(&edit(&drawn, json!([texture, {"op": "addBrush", "id": "b", "size": 99}])));
    assert_eq!(picture(&edited, 0), picture(&drawn, 0));
}

#[test]
fn p6_what_is_unused_is_absent_and_what_is_equal_is_stored_once() {
    let line = || stroke(json!({"size": 4}), wave(128.0), json!({}));
    let plain = sheet(json!([line(), {"op": "addBrush", "id": "b", "size": 5}, line()]));
    let undone = edit(
        &plain,
        json!([arm(), bind(), {"op": "setStep", "interval": 2}, {"op": "setStep", "interval": null}]),
    );
    assert!(!saved(&undone).contains("step"));
    for word in
        ["armature", "poseTrack", "weights", "placed", "knots", "erasures", "frozen", "textures", "null"]
    {
        assert!(!saved(&plain).contains(word), "{word}");
    }
    let baked = edit(
        &undone,
        json!([
            key(0, json!({"lower": {"rotate": 0}})),
            key(9, json!({"lower": {"rotate": 90}})),
            bake(0, 9)
        ]),
    );
    let file: Value = serde_json::from_str(&saved(&baked)).unwrap();
    assert_eq!([&file["brushes"], &file["seeds"]].map(|table| table.as_array().unwrap().len()), [1, 1]);
}

#[test]
fn p7_posing_a_hand_does_not_restamp_the_background() {
    let background: Value = (0..16)
        .map(|row| stroke(json!({"size": 9}), json!([[0, row * 64, 1], [1024, row * 64, 1]]), json!({})))
        .collect();
    let hand =
        stroke(json!({"size": 6}), json!([[90, 96, 1], [110, 96, 1]]), json!({"weights": {"hand": 1}}));
    let document = sheet(json!([
        {"op": "setCanvas", "width": 1024, "height": 1024},
        bone("hand", None, [90, 96], [110, 96]), background, hand,
        key(0, json!({"hand": {"rotate": 0}})), key(1, json!({"hand": {"rotate": 40}})),
    ]));
    let (mut evaluator, mut canvas, view) =
        (Evaluator::default(), cpu::Canvas::default(), view_of(&document, 1.0));
    let (before, after) = (evaluator.evaluate(&document, 0), evaluator.evaluate(&document, 1));
    let remade = before.sheets[0]
        .items
        .iter()
        .zip(&after.sheets[0].items)
        .filter(|(a, b)| !Arc::ptr_eq(&a.shape, &b.shape));
    assert_eq!(remade.count(), 1);
    assert_eq!(canvas.draw(before, view).len(), 256);
    assert_eq!(canvas.draw(after, view).len(), 1);
    assert_eq!(*canvas.image(), picture(&document, 1));
    assert!(canvas.draw(evaluator.evaluate(&document, 1), view).is_empty());
    evaluator.forget_poses();
    assert!(canvas.draw(evaluator.evaluate(&document, 1), view).is_empty());
}

#[test]
fn p7_a_pen_sample_costs_its_own_area() {
    let blank = sheet(json!({"op": "setCanvas", "width": 1024, "height": 256}));
    let (mut evaluator, mut canvas, view) =
        (Evaluator::default(), cpu::Canvas::default(), view_of(&blank, 1.0));
    let path: Vec<Value> = (0..120).map(|step| json!([10 + step * 8, 96 + step % 3, 0.8])).collect();
    let mut document = blank.clone();
    for samples in 1..=path.len() {
        document = edit(&blank, stroke(json!({"size": 8, "grain": 0.5}), json!(path[..samples]), json!({})));
        let redrawn = canvas.draw(evaluator.evaluate(&document, 0), view).len();
        assert!(samples == 1 || redrawn <= 2, "sample {samples} redrew {redrawn} tiles");
    }
    assert_eq!(*canvas.image(), picture(&document, 0));
}
