//! The settings of the tools for anchors, inbetweens and the camera.

use egui::Ui;
use lightbox_core::Id;
use lightbox_core::animate::Ease;
use lightbox_core::edit::{PinAnchor, RemoveAnchor, SetAnchor};
use lucide_icons::Icon;

use super::options::NUMBER;
use crate::editor::tools::{Tool, Workspace, camera_keys};
use crate::editor::{Command, Editor, OnRig, OnTime, Switch};
use crate::gui::Desk;
use crate::gui::theme::{GAP, ROW};
use crate::gui::widgets::{self, Number};

pub(super) fn anchor(ui: &mut Ui, desk: &mut Desk) {
    desk.text_button(ui, "Anchor Every Joint", Command::Rig(OnRig::AnchorJoints), 38.0 * GAP);
    let editor = &mut *desk.editor;
    let armature = editor.document().armature.clone();
    let Some(anchor) = editor.picked_anchor.as_ref().and_then(|id| armature.anchor(id)) else {
        ui.weak("A limb between two anchors is checked for its length on every drawing.");
        return;
    };
    let same = || SetAnchor::of(anchor.id.clone());
    if let Some(name) = widgets::name_field(ui, "Anchor name", anchor.id.as_str(), 36.0 * GAP)
        .and_then(|name| Id::try_from(name).ok())
    {
        editor.apply("Rename Anchor", &[SetAnchor { name: Some(name.clone()), ..same() }.into()]);
        editor.picked_anchor = Some(name);
    }
    ui.weak("On");
    let bones = || armature.bones.iter().map(|bone| (bone.id.clone(), bone.id.to_string()));
    if let Some(bone) = widgets::choice(ui, "Anchor's bone", anchor.bone.as_str(), NUMBER, bones) {
        editor.apply("Anchor's Bone", &[SetAnchor { bone: Some(bone), ..same() }.into()]);
    }
    ui.weak("Limb from");
    let others = armature
        .anchors
        .iter()
        .filter(|other| other.id != anchor.id)
        .map(|other| (Some(other.id.clone()), other.id.to_string()));
    let now = anchor.limb_from.as_ref().map_or("None", Id::as_str);
    if let Some(other) = widgets::choice(ui, "Limb from", now, NUMBER, || {
        [(None, "None".to_owned())].into_iter().chain(others)
    }) {
        editor.apply("Limb", &[SetAnchor { limb_from: Some(other), ..same() }.into()]);
    }
    if widgets::tool_button(ui, Icon::Trash2, "Delete Anchor") {
        editor.apply("Delete Anchor", &[RemoveAnchor { id: anchor.id.clone() }.into()]);
    }
    let is_pinned = editor.workspace != Workspace::Rig
        && editor.drawing().is_some_and(|drawing| drawing.anchors.contains_key(&anchor.id));
    if let Some(layer) = editor.layer().filter(|_| is_pinned && ui.button("Back to Its Bone").clicked()) {
        let edit =
            PinAnchor { layer: layer.id.clone(), frame: editor.frame(), anchor: anchor.id.clone(), at: None };
        editor.apply("Unpin Anchor", &[edit.into()]);
    }
}

pub(super) fn pairs(ui: &mut Ui, desk: &mut Desk) {
    let options = &mut desk.editor.preferences.tools;
    let eases = [
        (Ease::Linear, "Even"),
        (Ease::EaseIn, "Slow Start"),
        (Ease::EaseOut, "Slow End"),
        (Ease::EaseInOut, "Both"),
    ];
    widgets::segments(ui, &mut options.tween_ease, &eases);
    ui.weak("Inbetweens");
    options.tween_every =
        widgets::step_choice(ui, "Inbetweens on", options.tween_every).unwrap_or(options.tween_every);
    desk.text_button(ui, "Draw Inbetweens", Command::Time(OnTime::Inbetween), 36.0 * GAP);
    ui.weak(match desk.editor.pairs().map(|pairs| pairs.frames) {
        Some([from, to]) => {
            format!("Frame {from} is solid and frame {to} dashed. Equal numbers pair; a dash fades.")
        }
        None if desk.editor.is_finding_pairs() => "Pairing the marks…".to_owned(),
        None => "Go to a frame between two drawings of this layer.".to_owned(),
    });
}

pub(super) fn camera(ui: &mut Ui, editor: &mut Editor) {
    let mut camera = editor.camera().unwrap_or_default();
    let reach = f64::from(editor.document().canvas.width);
    let pan = |label| Number::new(label, 0.0..=reach / 2.0, " px").unbounded().width(NUMBER);
    let change = pan("Pan X").show(ui, &mut camera.pan.x)
        | pan("Pan Y").show(ui, &mut camera.pan.y)
        | Number::percent("Zoom", 0.1..=10.0).logarithmic().width(NUMBER).show(ui, &mut camera.zoom)
        | Number::new("Roll", -45.0..=45.0, "°")
            .decimals(1)
            .unbounded()
            .width(NUMBER)
            .show(ui, &mut camera.roll);
    let kept = lightbox_core::animate::Camera::at(editor.session.history.document(), editor.frame());
    change.edit(editor, "Key Camera", camera_keys(editor, kept.unwrap_or_default(), camera));
}

/// At the right of the bar, whatever the tool.
pub(super) fn view(ui: &mut Ui, desk: &mut Desk) {
    if desk.editor.camera().is_some()
        && desk.editor.workspace != Workspace::Rig
        && desk.editor.tool != Tool::Camera
    {
        desk.button(
            ui,
            Icon::Video,
            Command::Time(OnTime::Toggle(Switch::ThroughCamera)),
            ROW,
            desk.editor.is_on(Switch::ThroughCamera),
        );
    }
}
