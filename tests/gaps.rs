//! The character sheet, and the gaps that a pose uncovers.

use lightbox_app::editor::tools::Tool;
use lightbox_app::editor::{Command, OnSheet};
use lightbox_core::Document;
use lightbox_core::assist::Gap;
use lightbox_core::query::inspect;
use serde_json::{Value, json};

use crate::editor::{drag, editor_of};
use crate::sample::fox;
use crate::support::*;

/// A red torso with a notch under a blue arm, which swings out by frame 4.
pub fn notched() -> Document {
    let torso = json!({"weights": {"torso": 1}});
    sheet(json!([
        bone("torso", None, [128, 200], [128, 60]),
        bone("arm", Some("torso"), [128, 80], [128, 220]),
        fill(
            json!([[
                [80, 50],
                [176, 50],
                [176, 200],
                [140, 200],
                [140, 90],
                [116, 90],
                [116, 200],
                [80, 200]
            ]]),
            torso.clone()
        ),
        line(&[[112, 200], [80, 200], [80, 50], [176, 50], [176, 200], [144, 200]], torso),
        fill(
            json!([rectangle(108.0, 75.0, 148.0, 225.0)]),
            json!({"color": "#0000ff", "weights": {"arm": 1}})
        ),
        key(0, json!({"arm": {"rotate": 0}})),
        key(4, json!({"arm": {"rotate": -110}})),
        key(8, json!({"torso": {"translate": [10, 0]}})),
        key(4, json!({"torso": {"translate": [0, 0]}})),
    ]))
}

/// The whole torso with a green belt, drawn smaller and elsewhere.
fn side_view() -> Value {
    let on = |more: Value| merged(json!({"layer": "side"}), more);
    json!([
        {"op": "addView", "id": "side"}, fill(json!([rectangle(10.0, 10.0, 58.0, 85.0)]), on(json!({}))),
        line(&[[10, 85], [10, 10], [58, 10], [58, 85], [10, 85]], on(json!({}))), line(&[[10, 60], [58, 60]], on(json!({"color": "#00ff00"}))),
    ])
}

pub fn with_sheet() -> Document {
    let other =
        fill(json!([rectangle(150.0, 10.0, 170.0, 85.0)]), json!({"layer": "side", "color": "#0000ff"}));
    let cut = json!({"op": "cutPart", "layer": "side", "frame": 0, "region": rectangle(0.0, 0.0, 99.0, 99.0), "bones": ["torso"]});
    edit(&notched(), json!([side_view(), other, cut]))
}

pub fn gaps_of(document: &Document, frame: u32) -> Vec<Gap> {
    inspect(document, frame, false).layers.remove(0).gaps
}

fn fill_gaps(more: Value) -> Value {
    merged(json!({"op": "fillGaps", "layer": "art", "frame": 4}), more)
}

#[test]
fn a_gap_is_what_the_arm_uncovers_within_the_body() {
    let gaps = gaps_of(&notched(), 4);
    assert!(
        gaps.len() == 1 && gaps[0].part == "torso".into() && (2300.0..2640.0).contains(&gaps[0].area),
        "{gaps:?}"
    );
    assert!(
        gaps[0]
            .contours
            .concat()
            .iter()
            .all(|at| (115.0..141.0).contains(&at.x) && (89.0..201.0).contains(&at.y))
    );
    assert!(gaps_of(&notched(), 0).is_empty() && gaps_of(&notched(), 1)[0].area < gaps[0].area);
    let committed = edit(&notched(), on_art("commitPose", json!({"frame": 4})));
    assert!((gaps_of(&committed, 4)[0].area - gaps[0].area).abs() < 30.0);
    let outlined = line(&[[116, 200], [116, 90], [140, 90], [140, 200]], json!({"weights": {"torso": 1}}));
    assert_eq!(gaps_of(&edit(&notched(), outlined), 4), []);
}

#[test]
fn a_view_is_fitted_and_clipped_to_the_gap_and_later_poses_carry_it() {
    let committed = edit(&with_sheet(), on_art("commitPose", json!({"frame": 4})));
    for document in [with_sheet(), committed] {
        let filled = reloaded(&edit(&document, fill_gaps(json!({}))));
        let (before, after) = (picture(&document, 4), picture(&filled, 4));
        assert_eq!(
            [(128, 120), (128, 150), (128, 199), (95, 150)].map(|(x, y)| after.pixel(x, y)),
            [RED, [0, 255, 0, 255], [0, 0, 0, 255], RED]
        );
        assert!(
            (100..190).all(|y| (90..170).all(|x| alpha(&after, x, y) == 255))
                && gaps_of(&filled, 4).is_empty()
        );
        assert!((0..256).all(|y| (0..104).chain(152..256).all(|x| before.pixel(x, y) == after.pixel(x, y))));
    }
    let filled = edit(&with_sheet(), fill_gaps(json!({})));
    assert_eq!(picture(&filled, 0), picture(&notched(), 0));
    assert_eq!(picture(&filled, 8).pixel(148, 150), [0, 255, 0, 255]);
}

#[test]
fn a_view_that_is_not_cut_lends_too() {
    let arm_aside =
        fill(json!([rectangle(24.0, 90.0, 44.0, 97.0)]), json!({"layer": "side", "color": "#0000ff"}));
    let filled = edit(&notched(), json!([side_view(), arm_aside, fill_gaps(json!({}))]));
    assert_eq!([120, 150].map(|y| picture(&filled, 4).pixel(128, y)), [RED, [0, 255, 0, 255]]);
}

#[test]
fn given_marks_are_clipped_and_bad_ones_are_named() {
    let given = |marks: Value| fill_gaps(json!({"marks": marks}));
    let filled = picture(
        &edit(&notched(), given(json!([{"fill": "0,0 256,0 256,256 0,256", "color": "#00ff00"}]))),
        4,
    );
    assert_eq!(
        [(128, 150), (95, 150), (20, 20), (128, 230)].map(|(x, y)| filled.pixel(x, y)),
        [[0, 255, 0, 255], RED, [0; 4], [0; 4]]
    );
    for (mark, reason) in [
        (json!({"stroke": "5,5 9,9"}), "marks[0]`: lies in no gap"),
        (json!({"stroke": "128,150 NaN,3"}), "far off the canvas"),
        (json!({"stroke": "128,150 oops"}), "is not a point"),
        (json!({"stroke": ""}), "marks[0].stroke"),
        (json!({"stroke": "128,150", "pen": 7}), "marks[0].pen"),
        (json!({"stroke": "128,150", "part": "wing"}), "no bone \"wing\""),
        (json!({"fill": "120,100 130,100 130,130"}), "needs a colour"),
    ] {
        assert_refused(&notched(), given(json!([mark])), reason);
    }
    assert_refused(&notched(), fill_gaps(json!({})), "no character sheet");
    assert_refused(&with_sheet(), fill_gaps(json!({"frame": 0})), "uncovers no gaps");
}

#[test]
fn a_view_never_shows_in_the_picture_and_never_moves() {
    let document = edit(
        &with_sheet(),
        json!([{"op": "addLayer", "id": "top"}, {"op": "insertFrames", "at": 0, "count": 2}, {"op": "setBone", "id": "torso", "name": "body"}]),
    );
    let view = &reloaded(&document).views()[0].drawings[&0].clone();
    assert!(view.frozen && view.marks[0].part() == Some(&"body".into()) && document.art_layers().len() == 2);
    assert_eq!(picture(&with_sheet(), 4), picture(&notched(), 4));
    assert_refused(&document, json!({"op": "setLayer", "layer": "side", "hidden": false}), "cannot be shown");
    assert_refused(&document, line(&[[1, 1]], json!({"layer": "side", "frame": 3})), "has one drawing");
}

#[test]
fn a_view_is_imported_from_an_svg_or_a_picture() {
    let folder = tempfile::tempdir().unwrap();
    let [svg, png] = ["front.SVG", "back.png"].map(|name| folder.path().join(name));
    std::fs::write(&svg, r#"<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64"><rect width="32" height="64"/></svg>"#).unwrap();
    lightbox_io::export::png(&picture(&notched(), 0), &png).unwrap();
    let document = reloaded(&edit(
        &notched(),
        json!([{"op": "addView", "id": "front", "file": svg}, {"op": "addView", "id": "back", "file": png}]),
    ));
    assert_near(document.views()[0].drawings[&0].marks[0].form.bounds().max, [128.0, 256.0]);
    assert_eq!(
        lightbox_app::agent::pictures::view(&document, &document.views()[1], 256).unwrap().pixel(90, 100),
        RED
    );
    assert!(edit(&document, json!({"op": "removeLayer", "layer": "back"})).references.is_empty());
}

#[test]
fn the_pen_draws_in_a_view_and_one_button_fills_the_gaps_as_one_step() {
    let mut editor = editor_of(with_sheet());
    editor.run(Command::Sheet(OnSheet::NewView));
    editor.pointer(drag(&[[20.0, 20.0, 1.0], [60.0, 20.0, 1.0]]));
    assert_eq!((editor.view().unwrap().drawings[&0].marks.len(), marks_of(editor.document()).len()), (1, 3));
    editor.run(Command::Use(Tool::Pose));
    editor.go_to(4);
    while editor.gaps().is_none() {
        editor.tick(0.0);
    }
    assert_eq!(editor.gaps().unwrap()[0].view, Some("side".into()));
    editor.run(Command::Sheet(OnSheet::FillGaps));
    editor.wait_for_job();
    assert_eq!(picture(editor.document(), 4).pixel(128, 120), RED);
    editor.run(Command::Undo);
    assert_eq!(picture(editor.document(), 4), picture(&notched(), 4));
}

#[test]
fn the_sheet_closes_the_torso_of_the_fox_without_its_completion() {
    let fox = fox();
    assert!((0..48).all(|frame| gaps_of(&fox, frame).is_empty()));
    let completion = Vec::from_iter(
        marks_of(&fox).iter().map(|mark| &mark.id).filter(|id| id.as_str().starts_with("completion")),
    );
    let open = edit(&fox, json!({"op": "removeMarks", "layer": "Fox", "frame": 0, "marks": completion}));
    let filled = edit(&open, json!({"op": "fillGaps", "layer": "Fox", "frame": 6}));
    for frame in [6, 14, 22] {
        let whole = picture(&fox, frame);
        let unlike = |other: &Document| {
            let pixels = picture(other, frame).pixels.into_iter().zip(&whole.pixels);
            pixels.filter(|(own, whole)| (0..3).any(|at| own[at].abs_diff(whole[at]) > 60)).count()
        };
        assert!(
            unlike(&filled) * 8 < unlike(&open) && gaps_of(&filled, frame).is_empty(),
            "{frame}: {} of {}",
            unlike(&filled),
            unlike(&open)
        );
    }
}
