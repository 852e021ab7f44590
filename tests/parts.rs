//! Parts: their depths, the joins between them, what is drawn behind them, and lattices.

use lightbox_core::Document;
use serde_json::{Value, json};

use crate::corpus::{brushes, wedge};
use crate::support::*;

const BLUE: [u8; 4] = [0, 0, 255, 255];

/// A red bar on `lower`, and after it a blue body on `upper` with a black line across.
fn overlapping() -> Document {
    sheet(json!([
        arm(),
        bone("hand", Some("lower"), [228, 128], [240, 128]),
        fill(json!([rectangle(100.0, 110.0, 220.0, 146.0)]), json!({"weights": {"hand": 1}})),
        fill(
            json!([rectangle(40.0, 60.0, 160.0, 200.0)]),
            json!({"color": "#0000ff", "weights": {"upper": 1}})
        ),
        line(&[[140, 60], [140, 200]], json!({"weights": {"upper": 1}})),
    ]))
}

fn top(document: &Document, frame: u32) -> [u8; 4] {
    picture(document, frame).pixel(132, 128)
}

#[test]
fn a_nearer_fill_hides_the_lines_behind_it_and_no_mark_is_reordered() {
    let (flat, raised) = (overlapping(), edit(&overlapping(), depth("lower", 1.0)));
    assert_eq!((top(&flat, 0), picture(&raised, 0).pixel(140, 128)), (BLUE, RED));
    assert_eq!(marks_of(&flat), marks_of(&raised));
    assert_eq!(top(&edit(&raised, depth("hand", -1.0)), 0), BLUE);
    assert_eq!(picture(&edit(&flat, depth("upper", 3.0)), 0), picture(&flat, 0));
}

#[test]
fn a_depth_is_keyed_and_driven_by_steps() {
    let keyed = edit(
        &overlapping(),
        json!([key(0, json!({"lower": {"depth": 0}})), key(4, json!({"lower": {"depth": 2}}))]),
    );
    assert_eq!([3, 4].map(|frame| top(&keyed, frame)), [BLUE, RED]);
    let driven = edit(
        &overlapping(),
        json!([
            {"op": "addDriver", "id": "elbow", "bone": "lower"},
            {"op": "driveDepth", "driver": "elbow", "bone": "lower", "steps": [[10, 1], [30, -1]]},
            key(0, json!({"lower": {"rotate": 0}})), key(8, json!({"lower": {"rotate": 40}})),
        ]),
    );
    assert_eq!([1, 2, 5, 6].map(|frame| top(&reloaded(&driven), frame)), [BLUE, RED, RED, BLUE]);
    assert_refused(
        &driven,
        json!({"op": "driveDepth", "driver": "elbow", "bone": "lower", "steps": [[2, 1], [1, 0]]}),
        "must rise",
    );
}

fn across_the_elbow(mark: Value) -> Document {
    sheet(json!([
        wedge(),
        arm(),
        mark,
        bind(),
        key(1, json!({"lower": {"rotate": 70}})),
        key(0, json!({"lower": {"rotate": 0}}))
    ]))
}

#[test]
fn a_half_clear_stroke_or_fill_has_no_seam_where_it_changes_depth() {
    // Something between the two depths keeps the pieces from being neighbours.
    let between = json!([
        bone("other", None, [0, 0], [9, 0]),
        depth("other", 1.0),
        depth("lower", 2.0),
        line(&[[5, 5], [20, 5]], json!({"weights": {"other": 1}}))
    ]);
    let band = stroke(json!({"size": 30, "opacity": 0.5}), json!([[28, 128, 1], [228, 128, 1]]), json!({}));
    for mark in [band, fill(json!([rectangle(28.0, 113.0, 228.0, 143.0)]), json!({"color": "#00000080"}))] {
        let image = picture(&edit(&across_the_elbow(mark), between.clone()), 0);
        assert!((40..216).all(|x| (120..136).all(|y| alpha(&image, x, y).abs_diff(128) <= 1)));
    }
}

#[test]
fn splitting_by_depth_changes_no_pixel_of_any_brush_or_of_a_fill_with_a_hole() {
    let ring = fill(
        json!([rectangle(30.0, 98.0, 226.0, 158.0), rectangle(70.0, 118.0, 190.0, 138.0)]),
        json!({"color": "#208040a0"}),
    );
    let strokes = brushes().into_iter().map(|brush| {
        stroke(brush, json!([[28, 120, 0.6], [128, 134, 1], [228, 122, 0.8]]), json!({"color": "#3060c0c0"}))
    });
    for (index, mark) in strokes.chain([ring]).enumerate() {
        let whole = across_the_elbow(mark);
        for (way, frame) in [(1.0, 0), (1.0, 1), (-1.0, 1)] {
            let difference =
                worst(&picture(&edit(&whole, depth("lower", way)), frame), &picture(&whole, frame));
            assert!(difference <= 2.0, "mark {index}, frame {frame}: {difference}");
        }
    }
}

#[test]
fn a_folded_limb_covers_its_own_lines_and_bakes_and_commits_to_the_same_picture() {
    let sleeve = json!([
        fill(json!([rectangle(28.0, 108.0, 228.0, 148.0)]), json!({})),
        line(&[[28, 108], [228, 108], [228, 148], [28, 148]], json!({})),
    ]);
    let flat = edit(&across_the_elbow(sleeve), key(1, json!({"lower": {"rotate": 160}})));
    let folded = edit(&flat, depth("lower", 1.0));
    assert_eq!([&flat, &folded].map(|own| picture(own, 1).pixel(70, 148)), [[0, 0, 0, 255], RED]);
    let baked = edit(&folded, bake(0, 1));
    assert!(baked.layers[1].drawings[&1].marks.iter().all(|mark| !mark.is_rigged()));
    let committed = edit(&folded, json!([on_art("commitPose", json!({"frame": 1})), depth("lower", -1.0)]));
    for written in [baked, committed] {
        assert!(worst(&picture(&reloaded(&written), 1), &picture(&folded, 1)) <= 1.0);
    }
}

#[test]
fn completion_is_hidden_in_the_bind_pose_and_shows_when_it_is_uncovered() {
    let figure = sheet(json!([
        arm(),
        fill(
            json!([rectangle(40.0, 60.0, 180.0, 112.0)]),
            json!({"color": "#0000ff", "weights": {"upper": 1}})
        ),
        fill(json!([rectangle(120.0, 108.0, 220.0, 150.0)]), json!({"weights": {"lower": 1}})),
        key(0, json!({"lower": {"rotate": 0}})),
        key(1, json!({"lower": {"rotate": 90}})),
    ]));
    let hidden = json!([
        fill(json!([rectangle(160.0, 110.0, 180.0, 146.0)]), json!({"color": "#0000ff"})),
        line(&[[190, 115], [190, 142]], json!({}))
    ]);
    let completed = edit(&figure, into(json!({"part": ["upper"]}), hidden));
    assert_eq!(picture(&completed, 0), picture(&figure, 0));
    let uncovered = picture(&completed, 1);
    assert_eq!((uncovered.pixel(170, 130), uncovered.pixel(190, 130)), (BLUE, [0, 0, 0, 255]));
    let rubbed = edit(
        &completed,
        into(json!({"part": ["upper"]}), json!([{"op": "erase", "path": [[170, 130, 1]], "size": 16}])),
    );
    assert_eq!((picture(&rubbed, 0).pixel(170, 130), alpha(&picture(&rubbed, 1), 170, 130)), (RED, 0));
}

#[test]
fn a_lattice_bends_its_part_in_bind_space_and_goes_with_its_points() {
    let plain = sheet(json!([
        arm(),
        line(&[[140, 128], [220, 128]], json!({"weights": {"lower": 1}})),
        line(&[[140, 110], [220, 110]], json!({"weights": {"upper": 1}}))
    ]));
    let laid = edit(
        &plain,
        json!({"op": "addLattice", "id": "L", "bones": ["lower"], "area": [[140, 108], [220, 148]]}),
    );
    assert!(worst(&picture(&laid, 0), &picture(&plain, 0)) <= 1.0);
    let keyed = edit(&laid, key(0, json!({"L 2.2": {"translate": [0, 10]}, "lower": {"rotate": 90}})));
    let bent = points(&keyed, 0, 0);
    assert_near(bent[0], [128.0, 140.0]);
    assert_near(bent[bent.len() / 2], [118.0, 180.0]);
    assert_eq!(moved_by(&keyed, 0, 1), 0.0);
    let driven = edit(
        &laid,
        json!([dial(), {"op": "drivePose", "stop": "turn", "bones": {"L 2.2": {"translate": [0, 10]}}}]),
    );
    assert!((moved_by(&reloaded(&driven), 2, 0) - 5.0).abs() < 1e-9);
    let posed_on = edit(
        &driven,
        json!([
            on_art("commitPose", json!({"frame": 2})),
            on_art("setFrozen", json!({"frame": 2, "frozen": false}))
        ]),
    );
    assert!(
        points(&posed_on, 4, 0).iter().zip(points(&driven, 4, 0)).all(|(own, live)| own.distance(live) < 1.5)
    );
    let drawn_on = edit(
        &keyed,
        json!([line(&[[119, 170], [119, 190]], json!({"id": "new"})), on_art("attachMarks", json!({}))]),
    );
    assert!(points(&drawn_on, 0, 2).iter().all(|point| (point.x - 119.0).abs() < 0.01));
    let removed = edit(&keyed, json!({"op": "removeLattice", "id": "L"}));
    assert!(removed.armature == plain.armature && removed.pose_track.curves.len() == 1);
}

#[test]
fn a_completed_fill_has_no_seam_and_a_depth_key_takes_the_whole_limb() {
    let notched = fill(
        json!([[[40, 60], [160, 60], [120.4, 110.3], [160, 200], [40, 200]]]),
        json!({"weights": {"upper": 1}}),
    );
    let closing = json!([line(&[[160, 60], [160, 200]], json!({})), {"op": "bucketFill", "at": [150, 120], "color": "#ff0000"}]);
    let image = picture(&sheet(json!([arm(), notched, into(json!({"part": ["upper"]}), closing)])), 0);
    let places = (50..150).flat_map(|x| (80..180).map(move |y| (x, y)));
    assert_eq!(places.map(|(x, y)| (x, y, image.pixel(x, y))).find(|own| own.2 != RED), None);
    assert_eq!(
        top(&edit(&overlapping(), json!([depth("hand", 2.0), key(0, json!({"lower": {"depth": -3}}))])), 0),
        BLUE
    );
}
