//! What binds the picked layer's art to bones, and changes its weights as a whole.

use egui::Ui;
use lightbox_core::edit::{BindMarks, Side};

use crate::editor::{Command, Editor, OnRig, counted};
use crate::gui::Desk;
use crate::gui::theme::{self, GAP, ROW};
use crate::gui::widgets::{self, Number};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    widgets::header(ui, "Binding", |_| {});
    let editor = &*desk.editor;
    let (total, unbound) =
        (editor.drawing().map_or(0, |drawing| drawing.marks.len()), editor.unbound_marks().len());
    let marks =
        editor.marks_meant().map_or("All marks".to_owned(), |marks| counted(marks.len(), "selected mark"));
    let bones = Some(editor.ticked().len())
        .filter(|&count| count > 0)
        .map_or("all bones".to_owned(), |count| counted(count, "ticked bone"));
    ui.weak(match (total, editor.document().armature.bones.len()) {
        (0, _) => "Pick a layer with art on it.".to_owned(),
        (_, 0) => "Add bones, then bind the art to them.".to_owned(),
        _ if editor.marks_meant().is_none() && editor.ticked().is_empty() => {
            "All marks except cut parts".to_owned()
        }
        _ => format!("{marks} to {bones}"),
    });
    let (whole, can_bind) = (ui.available_width(), editor.can_run(Command::Rig(OnRig::AutoBind)));
    let half = whole / 2.0 - GAP;
    let layout = egui::Layout::centered_and_justified(egui::Direction::LeftToRight);
    let bind = ui.add_enabled_ui(can_bind, |ui| {
        ui.allocate_ui_with_layout(egui::vec2(whole, ROW), layout, |ui| widgets::main_button(ui, "Auto-Bind"))
            .inner
    });
    desk.queued.extend(bind.inner.clicked().then_some(Command::Rig(OnRig::AutoBind)));
    let pair = |ui: &mut Ui, desk: &mut Desk, buttons: [(&str, OnRig); 2]| {
        ui.horizontal(|ui| {
            buttons.map(|(text, action)| desk.text_button(ui, text, Command::Rig(action), half))
        });
    };
    pair(ui, desk, [("To One Bone", OnRig::BindRigidly), ("Unbind", OnRig::Unbind)]);
    let frame = desk.editor.posed();
    let has_bound_art = frame
        .document
        .layers
        .iter()
        .any(|layer| frame.drawing(layer).is_some_and(|drawing| drawing.is_bound()));
    if unbound > 0 && has_bound_art {
        ui.colored_label(theme::ACCENT, format!("{} not bound", counted(unbound, "mark")));
        pair(ui, desk, [("Select", OnRig::SelectUnbound), ("Attach", OnRig::Attach)]);
    }
    if widgets::switch(ui, "Keep volume at joints", desk.editor.document().armature.keep_volume).clicked() {
        desk.queued.push(Command::Rig(OnRig::KeepVolume));
    }
    widgets::header(ui, "Weights", |_| {});
    typed_weight(ui, desk.editor);
    pair(
        ui,
        desk,
        [
            ("Mirror L to R", OnRig::MirrorWeights(Side::Left)),
            ("Mirror R to L", OnRig::MirrorWeights(Side::Right)),
        ],
    );
    ui.horizontal(|ui| {
        desk.text_button(ui, "Prune", Command::Rig(OnRig::Prune), half);
        Number::percent("Under", 0.01..=0.5)
            .width(half)
            .show(ui, &mut desk.editor.preferences.tools.prune_below);
    });
    widgets::flip(ui, "Colour-blind heat ramp", &mut desk.editor.preferences.tools.colour_blind);
}

/// The picked bone's mean weight on the selected marks.
fn typed_weight(ui: &mut Ui, editor: &mut Editor) {
    let (Some(bone), Some(marks), Some(layer), Some(drawing)) =
        (editor.bone(), editor.marks_meant(), editor.layer(), editor.drawing())
    else {
        ui.weak("Select marks and pick a bone to type a weight.");
        return;
    };
    let ids: std::collections::HashSet<_> = marks.iter().collect();
    let selected =
        drawing.marks.iter().filter(|mark| ids.contains(&mark.id)).filter_map(|mark| mark.weights.as_ref());
    let mut weight =
        selected.map(|weights| weights.mean().weight(&bone.id)).fold(0.0, |sum, weight| sum + weight)
            / marks.len() as f64;
    let change = ui
        .add_enabled_ui(!layer.style.locked, |ui| {
            Number::percent("Weight of selection", 0.0..=1.0).show(ui, &mut weight)
        })
        .inner;
    let edit = BindMarks {
        layer: layer.id.clone(),
        frame: Some(editor.frame()),
        marks: Some(marks),
        bone: bone.id.clone(),
        weight,
    };
    change.edit(editor, "Set Weight", edit);
}
