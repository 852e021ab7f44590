//! The settings of the tools that rig and pose.

use egui::Ui;
use lightbox_core::edit::PaintMode;
use lucide_icons::Icon;

use super::options::{NUMBER, size};
use crate::editor::tools::{Grip, Heat, Workspace};
use crate::editor::{Command, Editor, OnConstraint, OnRig, OnSelection, Switch, counted};
use crate::gui::Desk;
use crate::gui::theme::{self, GAP, ROW};
use crate::gui::widgets::{self, Number};

pub(super) fn bone(ui: &mut Ui, editor: &Editor) {
    ui.weak(match editor.bone() {
        Some(bone) => format!("The next bone is a child of “{}”, or of the bone that it starts on.", bone.id),
        None => "The next bone is a root, unless it starts on a bone.".to_owned(),
    });
}

pub(super) fn mirror(ui: &mut Ui, editor: &mut Editor) {
    let on = &mut editor.preferences.tools.rig_mirror;
    let button = widgets::icon_button(ui, Icon::SquareSplitHorizontal, "X Symmetry", ROW, *on);
    *on ^=
        button.on_hover_text("X Symmetry: the other side follows, through its .L or .R bone  (X)").clicked();
}

pub(super) fn cut(ui: &mut Ui, desk: &mut Desk) {
    desk.text_button(ui, "Cut", Command::Rig(OnRig::CloseRegion), 16.0 * GAP);
    if ui.add_enabled(!desk.editor.region.is_empty(), egui::Button::new("Start Again")).clicked() {
        desk.editor.region.clear();
    }
    ui.weak("In the bind pose. The part goes to the bones inside the region, or to the ticked ones.");
    limit(ui, desk);
}

pub(super) fn weights(ui: &mut Ui, desk: &mut Desk) {
    use PaintMode::*;
    let options = &mut desk.editor.preferences.tools;
    widgets::segments(
        ui,
        &mut options.weight_mode,
        &[(Add, "Add"), (Subtract, "Subtract"), (Smooth, "Smooth"), (Replace, "Replace")],
    );
    if options.weight_mode == Replace {
        Number::percent("Weight", 0.0..=1.0).width(NUMBER).show(ui, &mut options.weight_value);
    }
    size(ui, &mut options.weight_size);
    Number::percent("Strength", 0.02..=1.0).width(NUMBER + 3.0 * GAP).show(ui, &mut options.weight_strength);
    mirror(ui, desk.editor);
    limit(ui, desk);
}

pub(super) fn limit(ui: &mut Ui, desk: &mut Desk) {
    if let Some(marks) = desk.editor.marks_meant() {
        ui.colored_label(theme::ACCENT, format!("Only {}", counted(marks.len(), "selected mark")));
        desk.button(ui, Icon::X, Command::Selection(OnSelection::Deselect), ROW, false);
    }
}

pub(super) fn pose(ui: &mut Ui, desk: &mut Desk) {
    widgets::segments(ui, &mut desk.editor.preferences.tools.pulls, &[(false, "Turn"), (true, "Pull")]);
    let is_pinned = desk.editor.picked_bone.as_ref().is_some_and(|bone| desk.editor.pinned.contains(bone));
    desk.button(ui, Icon::Pin, Command::Constrain(OnConstraint::Pin), ROW, is_pinned);
    let editor = &mut *desk.editor;
    let Some(bone) = editor.bone().map(|bone| bone.id.clone()) else {
        ui.weak(match editor.workspace {
            _ if editor.document().armature.bones.is_empty() => {
                "There are no bones yet. Draw some with Add Bone, in Rig."
            }
            Workspace::Rig if !editor.document().pose_track.curves.is_empty() => {
                "Rig starts from the bind pose. To change a keyed pose, go to Animate."
            }
            Workspace::Rig => "Drag a bone, or its art, to try a pose. It leaves no key.",
            _ if editor.is_on(Switch::AutoKey) => "Drag a bone, or its art, to key it on this frame.",
            _ => "Auto-key is off. Drag bones, then press K to key the pose.",
        });
        return;
    };
    ui.label(bone.as_str());
    let (mut pose, reach) = (
        editor.keyed_pose().get(&bone).copied().unwrap_or_default(),
        f64::from(editor.document().canvas.size().max_element()),
    );
    let changes = [
        (
            Grip::Turn,
            Number::new("Turn", -90.0..=90.0, "°")
                .decimals(1)
                .unbounded()
                .width(NUMBER)
                .show(ui, &mut pose.rotate),
        ),
        (
            Grip::Move,
            Number::new("X", 0.0..=reach / 4.0, " px")
                .unbounded()
                .width(24.0 * GAP)
                .show(ui, &mut pose.translate.x),
        ),
        (
            Grip::Move,
            Number::new("Y", 0.0..=reach / 4.0, " px")
                .unbounded()
                .width(24.0 * GAP)
                .show(ui, &mut pose.translate.y),
        ),
        (
            Grip::Stretch,
            Number::percent("Length", 0.0..=2.0).unbounded().width(NUMBER).show(ui, &mut pose.scale.x),
        ),
        (
            Grip::Stretch,
            Number::percent("Width", 0.0..=2.0).unbounded().width(NUMBER).show(ui, &mut pose.scale.y),
        ),
    ];
    for (grip, change) in changes.into_iter().filter(|_| editor.gesture().is_none()).collect::<Vec<_>>() {
        if change.changed {
            editor.preview_pose(&[(bone.clone(), grip, pose)]);
        }
        if change.finished {
            editor.finish_pose();
        }
    }
}

/// At the right of the bar, whatever the tool.
pub(super) fn view(ui: &mut Ui, desk: &mut Desk) {
    if desk.editor.workspace == Workspace::Rig {
        let mut heat = desk.editor.heat();
        widgets::segments(
            ui,
            &mut heat,
            &[(Heat::All, "All Bones"), (Heat::Bone, "Heat"), (Heat::Off, "Art")],
        );
        if heat != desk.editor.heat() {
            desk.editor.show_heat(heat);
        }
    }
    if desk.editor.has_test_pose() && !desk.editor.tool.needs_bind_pose() {
        desk.text_button(ui, "Reset Pose", Command::Rig(OnRig::ResetPose), 24.0 * GAP);
        desk.text_button(ui, "Key Pose", Command::Time(crate::editor::OnTime::Key), 24.0 * GAP);
    }
}
