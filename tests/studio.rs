//! The drawing tools, driven by the pen on an editor with no window.

use glam::DVec2;
use lightbox_app::editor::presets::BUILT_IN;
use lightbox_app::editor::tools::{Stabiliser, Tool, Workspace, handles};
use lightbox_app::editor::{COMMANDS, Command, Editor, Notice, OnSelection};
use lightbox_app::pen::{Event, Phase};
use lightbox_core::brush::Curve;
use lightbox_core::edit::{EraseMode, RepairMode};
use lightbox_core::evaluate::Evaluator;
use lightbox_core::{Color, Document};
use lightbox_render::{Image, cpu};
use serde_json::{Value, json};

use crate::editor::{arc, drag, editor_of, event};
use crate::support::*;

fn line(id: &str, points: Value) -> Value {
    stroke(json!({"size": 6, "hardness": 1}), points, json!({"id": id}))
}

/// A level line across two upright ones, at x = 80 and 176.
fn fence() -> Document {
    let upright = |id, x: i32| line(id, json!([[x, 40, 1], [x, 216, 1]]));
    sheet(json!([
        upright("left", 80),
        upright("right", 176),
        line("rail", json!([[20, 128, 1], [236, 128, 1]]))
    ]))
}

fn with_tool(document: Document, tool: Tool) -> Editor {
    let mut editor = editor_of(document);
    editor.run(Command::Use(tool));
    editor
}

fn tap(editor: &mut Editor, x: f64, y: f64) {
    editor.pointer(drag(&[[x, y, 0.5]]));
}

fn shown(editor: &Editor) -> Image {
    picture(&reloaded(editor.document()), 0)
}

fn selected(editor: &Editor) -> Vec<String> {
    editor.selected().iter().map(ToString::to_string).collect()
}

#[test]
fn every_preset_draws_a_mark_of_its_own_with_no_blob_at_its_start() {
    let pictures = BUILT_IN.iter().map(|preset| {
        let mut editor = editor_of(sheet(json!([])));
        editor.brush = preset.brush();
        editor.pointer(drag(
            &(0..=50)
                .map(|step| [40.0 + 3.5 * f64::from(step), 128.0, f64::from(step) / 50.0])
                .collect::<Vec<_>>(),
        ));
        let image = shown(&editor);
        let across = |from: u32| (from..from + 20).map(|x| width_at(&image, x)).sum::<f64>();
        assert!(across(180) > 40.0 && across(25) < across(180) / 3.0, "{}", preset.name);
        image
    });
    let pictures: Vec<Image> = pictures.collect();
    assert!(pictures.len() >= 10 && (1..pictures.len()).all(|at| !pictures[..at].contains(&pictures[at])));
}

#[test]
fn a_stabiliser_steadies_the_line_and_finishes_at_the_lift_point() {
    let shaky: Vec<[f64; 3]> = (0..=100)
        .map(|step| [28.0 + 2.0 * f64::from(step), 128.0 + 3.0 * f64::from(step).sin(), 0.8])
        .collect();
    for (stabiliser, least, most) in
        [(Stabiliser::Off, 2.9, 3.1), (Stabiliser::Average, 0.0, 0.4), (Stabiliser::String, 0.0, 0.4)]
    {
        let mut editor = editor_of(sheet(json!([])));
        editor.preferences.tools.stabiliser = stabiliser;
        editor.pointer(drag(&shaky));
        let path = points(editor.document(), 0, 0);
        let wobble = path
            .iter()
            .filter(|point| (70.0..190.0).contains(&point.x))
            .map(|point| (point.y - 128.0).abs())
            .fold(0.0, f64::max);
        assert!((least..most).contains(&wobble), "{stabiliser:?}: {wobble}");
        assert!(
            path[path.len() - 1].distance(DVec2::new(shaky[100][0], shaky[100][1])) < 0.01
                && path[0] == DVec2::new(28.0, 128.0)
        );
    }
}

#[test]
fn shift_draws_a_straight_line_and_symmetry_mirrors_it_in_one_step() {
    let mut editor = editor_of(sheet(json!([])));
    editor.run(Command::Symmetry);
    editor.held.shift = true;
    editor.pointer(drag(&arc([60.0, 128.0], -60.0, 60.0, 12)));
    assert_eq!(points(editor.document(), 0, 0).len(), 2);
    assert_eq!(shown(&editor), rearranged(&shown(&editor), |x, y| (255 - x, y)));
    editor.run(Command::Undo);
    assert_eq!(ink(&shown(&editor)), 0.0);
}

#[test]
fn the_global_pressure_curve_reaches_the_stroke() {
    let mut editor = editor_of(sheet(json!([])));
    editor.preferences.pressure = Curve(vec![[0.0, 0.0], [0.5, 1.0]]);
    editor.pointer(drag(&[[20.0, 128.0, 0.25], [200.0, 128.0, 0.25]]));
    assert!(saved(editor.document()).contains("[200.0,128.0,0.5]"));
}

#[test]
fn tools_do_not_leak_between_the_ends_of_the_pen() {
    let (mut editor, hover) = (editor_of(fence()), event(Phase::Move, [9.0, 9.0, 0.0]));
    let turned_over = |mut event: Event| {
        event.sample.eraser = true;
        event
    };
    editor.pointer(drag(&[[128.0, 110.0, 1.0], [128.0, 150.0, 1.0]]).into_iter().map(turned_over));
    assert_eq!(alpha(&shown(&editor), 128, 128), 0);
    editor.run(Command::Use(Tool::Lasso));
    editor.pointer([hover]);
    assert_eq!(editor.tool, Tool::Brush);
    editor.pointer([turned_over(hover)]);
    assert_eq!(editor.tool, Tool::Lasso);
}

#[test]
fn holding_a_tools_key_borrows_it_and_tapping_it_keeps_it() {
    let mut editor = editor_of(fence());
    editor.borrow_tool(Tool::Eraser);
    tap(&mut editor, 128.0, 128.0);
    editor.return_tool(false);
    assert_eq!((editor.tool, alpha(&shown(&editor), 128, 128)), (Tool::Brush, 0));
    editor.borrow_tool(Tool::Pose);
    editor.return_tool(false);
    assert_eq!((editor.tool, editor.workspace), (Tool::Pose, Workspace::Animate));
}

#[test]
fn each_eraser_takes_what_it_should() {
    for (mode, expected) in [
        (EraseMode::Partial, [255, 255, 0, 255]),
        (EraseMode::Whole, [0; 4]),
        (EraseMode::Trim, [255, 0, 0, 255]),
    ] {
        let mut editor = with_tool(fence(), Tool::Eraser);
        editor.preferences.tools.eraser_mode = mode;
        editor.pointer(drag(&[[128.0, 100.0, 1.0], [128.0, 150.0, 1.0]]));
        let image = shown(&editor);
        assert_eq!([50, 90, 128, 200].map(|x| alpha(&image, x, 128)), expected, "{mode:?}");
        assert_eq!(alpha(&image, 80, 60), 255);
    }
}

#[test]
fn trim_stops_at_a_strokes_own_crossing_and_at_a_line_that_ends_on_it() {
    let rub = |x: i32, y: i32| on_art("erase", json!({"path": [[x, y, 1]], "size": 4, "mode": "trim"}));
    let looped = sheet(json!([
        line("loop", json!([[20, 100, 1], [200, 100, 1], [200, 200, 1], [101, 200, 1], [101, 21, 1]])),
        rub(40, 100)
    ]));
    assert_eq!(
        [(40, 100), (150, 100), (101, 40)].map(|(x, y)| alpha(&picture(&looped, 0), x, y)),
        [0, 255, 255]
    );
    let corner = edit(&fence(), json!([rub(40, 128), rub(80, 60)]));
    assert_eq!(
        [(40, 128), (80, 60), (80, 200), (120, 128)].map(|(x, y)| alpha(&picture(&corner, 0), x, y)),
        [0, 0, 255, 255]
    );
}

#[test]
fn a_stroke_that_is_wholly_rubbed_out_is_gone() {
    let rubbed = edit(&fence(), on_art("erase", json!({"path": [[80, 30, 1], [80, 230, 1]], "size": 30})));
    assert_eq!(rubbed.layers[0].drawings[&0].marks.len(), 2);
}

#[test]
fn the_bucket_closes_gaps_tucks_under_lines_and_leaves_islands() {
    let open_box = line(
        "box",
        json!([[135, 60, 1], [200, 60, 1], [200, 200, 1], [60, 200, 1], [60, 60, 1], [121, 60, 1]]),
    );
    let island =
        line("island", json!([[100, 140, 1], [140, 140, 1], [140, 170, 1], [100, 170, 1], [100, 140, 1]]));
    let filled = |gap: f64| {
        let mut editor = with_tool(sheet(json!([open_box, island])), Tool::Fill);
        (editor.preferences.tools.fill_gap, editor.color) = (gap, Color([255, 0, 0, 255]));
        tap(&mut editor, 65.0, 65.0);
        editor.wait_for_job();
        assert_eq!(editor.notice.is_some(), gap == 0.0, "a flood is pointed out");
        shown(&editor)
    };
    let closed = filled(12.0);
    assert!((62..198).all(|y| {
        (60..200).all(|x| alpha(&closed, x, y) == 255 || (100..140).contains(&x) && (140..170).contains(&y))
    }));
    assert_eq!(
        [(170, 100), (200, 100), (205, 100), (128, 50), (120, 155)].map(|(x, y)| closed.pixel(x, y)),
        [[255, 0, 0, 255], [0, 0, 0, 255], [0; 4], [0; 4], [0; 4]]
    );
    assert_eq!([(0, 0), (255, 255), (128, 50)].map(|(x, y)| alpha(&filled(0.0), x, y)), [255; 3]);
}

#[test]
fn the_bucket_reads_other_layers_only_when_asked() {
    let document = edit(
        &fence(),
        json!([{"op": "addLayer", "id": "flats"}, {"op": "moveLayer", "layer": "flats", "to": 0}, line("top", json!([[70, 50, 1], [190, 50, 1]]))]),
    );
    let corner = |reads: &str| {
        let bucket = json!({"op": "bucketFill", "layer": "flats", "frame": 0, "at": [128, 90], "color": "#ff0000", "reads": reads});
        [(128, 90), (9, 9)].map(|(x, y)| alpha(&picture(&edit(&document, bucket.clone()), 0), x, y))
    };
    assert_eq!(["all", "above", "layer"].map(corner), [[255, 0], [255, 0], [255, 255]]);
}

#[test]
fn lasso_fill_paints_what_was_circled() {
    let mut editor = with_tool(sheet(json!([])), Tool::LassoFill);
    editor.pointer(drag(&arc([128.0, 128.0], 0.0, 355.0, 71)));
    assert!((ink(&shown(&editor)) / (std::f64::consts::PI * 3600.0) - 1.0).abs() < 0.01);
}

#[test]
fn tap_box_and_lasso_select() {
    let mut editor = with_tool(fence(), Tool::Select);
    tap(&mut editor, 80.0, 128.0);
    assert_eq!(selected(&editor), ["rail"]);
    editor.held.shift = true;
    tap(&mut editor, 178.0, 60.0);
    assert_eq!(selected(&editor), ["right", "rail"]);
    editor.held.shift = false;
    tap(&mut editor, 128.0, 60.0);
    assert!(selected(&editor).is_empty());
    editor.pointer(drag(&[[50.0, 20.0, 1.0], [110.0, 240.0, 1.0]]));
    assert_eq!(selected(&editor), ["left"]);
    editor.run(Command::Use(Tool::Lasso));
    editor.pointer(drag(&[[150.0, 20.0, 1.0], [210.0, 20.0, 1.0], [210.0, 240.0, 1.0], [150.0, 240.0, 1.0]]));
    assert_eq!((selected(&editor), editor.session.has_unsaved_work()), (vec!["right".to_owned()], false));
}

#[test]
fn the_selection_moves_turns_scales_and_flips() {
    let mut editor = with_tool(sheet(line("a", json!([[100, 100, 1], [140, 140, 1]]))), Tool::Select);
    editor.pointer(drag(&[[120.0, 120.0, 1.0], [130.0, 120.0, 1.0]]));
    assert_near(points(editor.document(), 0, 0)[0], [110.0, 100.0]);
    let knob = handles(&editor).unwrap().1.pop().unwrap().1;
    editor.pointer(drag(&[[knob.x, knob.y, 1.0], [200.0, 120.0, 1.0]]));
    assert_near(points(editor.document(), 0, 0)[0], [150.0, 100.0]);
    editor.run(Command::Selection(OnSelection::FlipAcross));
    let corner = handles(&editor).unwrap().0.max;
    editor.pointer(drag(&[[corner.x, corner.y, 1.0], [corner.x + 46.0, corner.y + 46.0, 1.0]]));
    assert_near(points(editor.document(), 0, 0)[1], [193.0, 183.0]);
    assert_eq!(editor.session.history.labels().0, ["Open", "Move", "Turn", "Flip Left to Right", "Scale"]);
}

#[test]
fn what_is_cut_pastes_on_another_layer_with_the_same_pixels() {
    let document = sheet(crate::corpus::marks(json!({})));
    let mut editor = editor_of(document.clone());
    for command in [Command::SelectAll, Command::Selection(OnSelection::Cut), Command::AddLayer] {
        editor.run(command);
    }
    assert_eq!(ink(&shown(&editor)), 0.0);
    editor.run(Command::Paste);
    assert_eq!((shown(&editor), editor.selected().len()), (picture(&document, 0), 11));
    let copy = json!({"op": "copyMarks", "layer": "art", "frame": 5, "fromLayer": "art", "fromFrame": 0});
    assert_eq!(picture(&edit(&document, copy), 5), picture(&document, 0));
}

#[test]
fn line_repair_pushes_smooths_thickens_and_thins() {
    let zigzag: Value = (0..=40).map(|step| json!([28 + 5 * step, 126 + 4 * (step % 2), 1])).collect();
    let repaired = |mode, points: Value, path: &[[f64; 3]]| {
        let mut editor = with_tool(sheet(line("a", points)), Tool::Repair);
        (
            editor.preferences.tools.repair_mode,
            editor.preferences.tools.repair_size,
            editor.preferences.tools.repair_strength,
        ) = (mode, 80.0, 1.0);
        editor.pointer(drag(path));
        reloaded(editor.document())
    };
    let (level, along) = (json!([[28, 128, 1], [228, 128, 1]]), [[90.0, 128.0, 1.0], [166.0, 128.0, 1.0]]);
    let pushed =
        picture(&repaired(RepairMode::Push, level.clone(), &[[128.0, 128.0, 1.0], [128.0, 158.0, 1.0]]), 0);
    assert_eq!([(128, 128), (128, 157), (40, 128)].map(|(x, y)| alpha(&pushed, x, y)), [0, 255, 255]);
    let smooth = points(&repaired(RepairMode::Smooth, zigzag, &along), 0, 0);
    assert!(
        smooth
            .iter()
            .filter(|point| (110.0..146.0).contains(&point.x))
            .all(|point| (point.y - 128.0).abs() < 0.5)
            && smooth.iter().any(|point| point.x < 40.0 && point.y == 130.0)
    );
    let [thick, thin] = [RepairMode::Thicken, RepairMode::Thin]
        .map(|mode| picture(&repaired(mode, level.clone(), &along), 0));
    assert!(
        width_at(&thick, 128) > 9.0
            && width_at(&thin, 128) < 5.0
            && width_at(&thick, 35) == width_at(&thin, 35)
    );
}

#[test]
fn changing_a_swatch_recolours_all_that_uses_it_and_the_picker_finds_it() {
    let mut editor = editor_of(fence());
    editor.color = Color([255, 0, 0, 255]);
    editor.run(Command::AddSwatch);
    editor.pointer(drag(&[[20.0, 20.0, 1.0], [60.0, 20.0, 1.0]]));
    editor.select(["left".into()]);
    editor.run(Command::Selection(OnSelection::Recolor));
    editor.held.alt = true;
    tap(&mut editor, 176.0, 60.0);
    assert_eq!(editor.paint(), (Some(Color::BLACK), None));
    tap(&mut editor, 80.0, 60.0);
    assert_eq!(editor.paint(), (None, Some("Colour 1".into())));

    let blue =
        edit(&reloaded(editor.document()), json!({"op": "setSwatch", "id": "Colour 1", "color": "#0000ff"}));
    assert_eq!([(40, 20), (80, 60), (176, 60)].map(|(x, y)| picture(&blue, 0).pixel(x, y)[2]), [255, 255, 0]);
    assert_eq!(
        picture(&reloaded(&edit(&blue, json!({"op": "removeSwatch", "id": "Colour 1"}))), 0),
        picture(&blue, 0)
    );
}

#[test]
fn a_locked_layer_refuses_every_tool_and_command() {
    let locked = edit(&fence(), json!({"op": "setLayer", "layer": "art", "locked": true, "name": "Ink"}));
    for tool in [Tool::Brush, Tool::Eraser, Tool::Fill, Tool::LassoFill, Tool::Repair] {
        let mut editor = with_tool(reloaded(&locked), tool);
        editor.pointer(drag(&arc([128.0, 128.0], 0.0, 90.0, 5)));
        assert!(
            matches!(&editor.notice, Some(Notice::Problem(text)) if text.contains("“Ink” is locked")),
            "{tool:?}"
        );
        for command in [Command::SelectAll, Command::Selection(OnSelection::Delete), Command::RemoveLayer] {
            editor.run(command);
        }
        assert!(!editor.session.has_unsaved_work());
    }
}

#[test]
fn layers_are_added_above_the_picked_one_restacked_soloed_and_deleted() {
    let mut editor = editor_of(fence());
    let after = |editor: &mut Editor, commands: &[Command]| {
        commands.iter().for_each(|&command| _ = editor.run(command));
        let layers = editor.document().layers.iter().filter(|layer| editor.shows(layer));
        layers.map(|layer| layer.name().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(
        after(&mut editor, &[Command::AddLayer, Command::LowerLayer, Command::AddLayer]),
        ["Layer 2", "Layer 3", "art"]
    );
    assert_eq!(after(&mut editor, &[Command::Solo]), ["Layer 3"]);
    assert_eq!(after(&mut editor, &[Command::Solo, Command::RemoveLayer]), ["Layer 2", "art"]);
    editor.session.history.go_to(1);
    assert_eq!(after(&mut editor, &[]), ["art", "Layer 2"]);
}

#[test]
fn every_command_has_a_label_and_keys_of_its_own_and_the_palette_finds_it() {
    for (at, info) in COMMANDS.iter().enumerate() {
        assert!(
            COMMANDS[..at]
                .iter()
                .all(|other| other.label != info.label
                    && other.keys.iter().all(|key| !info.keys.contains(key))),
            "{}",
            info.label
        );
        assert_eq!(Command::matching(info.label).contains(&info.command), !info.menu.is_empty());
    }
    assert_eq!(Command::matching("layer del"), [Command::RemoveLayer]);
}

#[test]
fn the_canvas_under_a_gesture_is_the_picture_drawn_afresh() {
    for (name, document, frame) in crate::corpus::scenes() {
        for tool in [Tool::Brush, Tool::Eraser] {
            let (mut editor, mut evaluator, mut canvas) =
                (with_tool(document.clone(), tool), Evaluator::default(), cpu::Canvas::default());
            editor.pick_layer("art".into());
            editor.go_to(frame);
            for event in drag(&arc([128.0, 128.0], 0.0, 300.0, 12)) {
                editor.pointer([event]);
                canvas.draw(evaluator.evaluate(editor.document(), frame), view_of(&document, 1.0));
                assert_eq!(*canvas.image(), picture(editor.document(), frame), "{tool:?} on {name}");
            }
        }
    }
}

#[test]
fn closing_gaps_leaves_no_hole_in_a_corner_or_round_a_pupil() {
    let ring = |[x, y]: [f64; 2], [wide, high]: [f64; 2]| {
        let point = |step: i32| (f64::from(step) * std::f64::consts::TAU / 48.0).sin_cos();
        stroke(
            json!({"size": 6}),
            (0..=48).map(point).map(|(sin, cos)| json!([x + wide * cos, y + high * sin, 1])).collect(),
            json!({}),
        )
    };
    for case in 0..24 {
        let (size, turn) = (22.0 + f64::from(case), f64::from(case) * 1.7);
        let eye = json!([
            ring([128.0, 128.0], [size, size * 1.2]),
            ring([128.0 + 3.0 * turn.cos(), 128.0 + 3.0 * turn.sin()], [8.0, 8.0])
        ]);
        let corner = crate::support::line(
            &[[20, 200], [230, 120 - 3 * case], [215 - case, 230], [20, 200]],
            json!({}),
        );
        for (art, at) in [(eye, [128.0 + size / 2.0 + 4.0, 128.0]), (corner, [170.0, 180.0])] {
            let [open, closed] = [0, 20].map(|gap| {
                sheet(json!([art, on_art("bucketFill", json!({"at": at, "gap": gap, "color": "#ff0000"}))]))
            });
            assert!((ink(&picture(&open, 0)) - ink(&picture(&closed, 0))).abs() < 2.0, "{case} at {at:?}");
        }
    }
}
