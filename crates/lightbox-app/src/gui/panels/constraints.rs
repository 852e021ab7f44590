//! The constraints in the order in which they are solved, and the settings of the picked one.

use egui::Ui;
use lightbox_core::Id;
use lightbox_core::document::{Channel, Constraint, CurveId, Ik, Parents, Spring};
use lightbox_core::edit::{
    BakeConstraint, MoveConstraint, RemoveConstraint, SetBone, SwitchIk, SwitchParent,
};
use lucide_icons::Icon;

use crate::editor::tools::Workspace;
use crate::editor::{Command, Editor, OnConstraint, SPRING_PRESETS};
use crate::gui::Desk;
use crate::gui::number::Change;
use crate::gui::theme::{GAP, ROW};
use crate::gui::widgets::{self, Number};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    use OnConstraint::*;
    let (armature, third) =
        (desk.editor.document().armature.clone(), (ui.available_width() - 4.0 * GAP) / 3.0);

    for row in [
        [("IK", Ik), ("Spline", Spline), ("Spring", Spring)],
        [("Aim", Aim), ("Copy", Copy), ("Parent", Parent)],
    ] {
        ui.horizontal(|ui| {
            row.map(|(text, action)| desk.text_button(ui, text, Command::Constrain(action), third))
        });
    }
    if armature.constraints.is_empty() {
        ui.weak("Pick the shin or forearm for IK, or the first bone of a tail.");
    }
    let (editor, order) = (&mut *desk.editor, armature.solving_order().unwrap_or_default());
    for (place, constraint) in order.iter().map(|&at| &armature.constraints[at]).enumerate() {
        let (id, is_picked) = (constraint.id(), editor.picked_constraint.as_ref() == Some(constraint.id()));
        let (row, mut inside) = widgets::list_row(ui, id.as_str(), ROW, is_picked);
        inside.add_sized([ROW, ROW], egui::Label::new(egui::RichText::new((place + 1).to_string()).weak()));
        inside.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let mut button = |icon, name| is_picked && widgets::tool_button(ui, icon, name);
            if button(Icon::Trash2, "Delete Constraint") {
                editor.apply("Delete Constraint", &[RemoveConstraint { id: id.clone() }.into()]);
            }
            if place > 0 && button(Icon::ChevronUp, "Solve Earlier") {
                let before = Some(armature.constraints[order[place - 1]].id().clone());
                editor.apply("Solve Earlier", &[MoveConstraint { id: id.clone(), before }.into()]);
            }
            widgets::paint_name(ui, id.as_str(), crate::gui::theme::TEXT);
        });
        if row.clicked() {
            editor.picked_constraint = (!is_picked).then(|| id.clone());
            let last = if let Constraint::Ik(ik) = constraint {
                ik.bones.last()
            } else {
                constraint.bones().first().copied()
            };
            editor.picked_bone = last.cloned();
        }
        if is_picked {
            settings(ui, editor, constraint.clone());
            ui.separator();
        }
    }
    limits(ui, editor);
}

fn pair(ui: &mut Ui, numbers: [(Number, &mut f64); 2]) -> Change {
    let half = ui.available_width() / 2.0 - GAP;
    let [first, second] =
        ui.horizontal(|ui| numbers.map(|(number, value)| number.width(half).show(ui, value))).inner;
    first | second
}

/// Gives the bone that was chosen. With a name for `none`, that can be chosen too.
fn choose_bone(
    ui: &mut Ui,
    editor: &Editor,
    label: &str,
    now: Option<&Id>,
    none: Option<&str>,
) -> Option<Option<Id>> {
    let bones = editor
        .document()
        .armature
        .tree()
        .into_iter()
        .map(|(_, bone)| (Some(bone.id.clone()), bone.id.to_string()));
    let choose = |ui: &mut Ui| {
        ui.add_sized([17.0 * GAP, ROW], egui::Label::new(egui::RichText::new(label).weak()));
        let shown = now.map(Id::as_str).or(none).unwrap_or_default();
        widgets::choice(ui, &format!("{label} bone"), shown, ui.available_width(), || {
            none.map(|none| (None, none.to_owned())).into_iter().chain(bones)
        })
    };
    ui.horizontal(choose).inner
}

fn target(ui: &mut Ui, editor: &Editor, target: &mut Id) -> Change {
    Change::tapped(
        choose_bone(ui, editor, "Target", Some(target), None)
            .flatten()
            .map(|chosen| *target = chosen)
            .is_some(),
    )
}

/// In Animate, the bend is keyed, and so is the mix unless it plays. Everything else is a setting of the rig.
fn settings(ui: &mut Ui, editor: &mut Editor, mut constraint: Constraint) {
    let (mut mix, is_keying) =
        (editor.setting(&constraint, Channel::Mix), editor.workspace == Workspace::Animate);
    let mut change = Number::percent("Mix", 0.0..=1.0).show(ui, &mut mix);
    if is_keying && editor.playback.is_none() {
        std::mem::take(&mut change).edit(
            editor,
            "Key Mix",
            editor.keying([(CurveId::bone(constraint.id(), Channel::Mix), mix)]),
        );
    } else if change.changed {
        *constraint.mix_mut() = mix;
    }
    let (angle, pixels) = (
        |label| Number::new(label, -180.0..=180.0, "°"),
        |label| Number::new(label, 0.0..=200.0, "").unbounded(),
    );
    let own = match &mut constraint {
        Constraint::Ik(own) => ik(ui, editor, own, mix),
        Constraint::Aim(aim) => {
            target(ui, editor, &mut aim.target) | angle("Offset").show(ui, &mut aim.offset)
        }
        Constraint::Copy(copy) => {
            let share = |label| Number::percent(label, 0.0..=1.0);
            target(ui, editor, &mut copy.target)
                | pair(ui, [(share("Turn"), &mut copy.rotation), (angle("Plus"), &mut copy.turn_offset)])
                | pair(
                    ui,
                    [
                        (share("Scale"), &mut copy.scale),
                        (Number::percent("Times", 0.0..=4.0), &mut copy.scale_offset),
                    ],
                )
                | share("Position").show(ui, &mut copy.position)
                | pair(ui, [(pixels("Plus x"), &mut copy.offset.x), (pixels("Plus y"), &mut copy.offset.y)])
        }
        Constraint::Parent(own) => parent(ui, editor, own),
        Constraint::Spline(spline) => widgets::flip(ui, "Stretch with the curve", &mut spline.stretch),
        Constraint::Spring(own) => spring(ui, own),
    };
    let id = constraint.id().clone();
    (change | own).edit(editor, "Change Constraint", constraint.edit());
    if is_keying
        && ui
            .button("Bake to Keys")
            .on_hover_text("Keys its bones on every frame that plays, and turns it off there")
            .clicked()
    {
        editor.apply(
            "Bake to Keys",
            &[BakeConstraint { id, clip: editor.clip().map(|clip| clip.id.clone()) }.into()],
        );
    }
}

fn ik(ui: &mut Ui, editor: &mut Editor, ik: &mut Ik, mix: f64) -> Change {
    let (is_keying, mut change) = (editor.workspace == Workspace::Animate, Change::default());
    ui.horizontal(|ui| {
        if ui.add_enabled(ik.pole.is_none(), egui::Button::new("Flip Bend")).clicked() {
            let curve = CurveId::bone(&ik.id, Channel::Bend);
            let bend = if editor.document().value(&curve, editor.frame()) < 0.0 { 1.0 } else { -1.0 };
            if is_keying {
                editor.apply("Key Bend", &[editor.hold_keying(curve, bend)])
            } else {
                (ik.bend, change) = (-ik.bend, Change::tapped(true))
            }
        }
        let label = if mix < 1.0 { "Match and Use IK" } else { "Match and Use FK" };
        if is_keying && ui.button(label).clicked() {
            editor
                .apply(label, &[SwitchIk { id: ik.id.clone(), frame: editor.frame(), on: mix < 1.0 }.into()]);
        }
    });
    change = change | target(ui, editor, &mut ik.target);
    change = change
        | Change::tapped(
            choose_bone(ui, editor, "Pole", ik.pole.as_ref(), Some("None"))
                .map(|pole| ik.pole = pole)
                .is_some(),
        );
    let child = ik.bones.last().and_then(|last| editor.document().armature.art_children(last).next());
    if let Some(child) =
        child.filter(|_| widgets::switch(ui, "The foot turns with the target", ik.foot.is_some()).clicked())
    {
        (ik.foot, change) = (ik.foot.is_none().then(|| child.id.clone()), Change::tapped(true));
    }
    let softness = Number::new("Softness", 0.0..=100.0, " px").width(36.0 * GAP);
    change
        | ui.horizontal(|ui| {
            softness.show(ui, &mut ik.softness) | widgets::flip(ui, "Stretch", &mut ik.stretch)
        })
        .inner
}

fn parent(ui: &mut Ui, editor: &mut Editor, own: &Parents) -> Change {
    let (document, frame) = (editor.document().clone(), editor.frame());
    let now = document
        .armature
        .bone(&own.bone)
        .and_then(|bone| document.carrier(bone, frame))
        .filter(|id| own.parents.contains(id));
    if editor.workspace != Workspace::Animate {
        ui.weak("In Animate, choose what carries it on each frame.");
    } else if let Some(to) = choose_bone(ui, editor, "Carried by", now, Some("Its own parent")) {
        editor.apply("Hand Over", &[SwitchParent { id: own.id.clone(), frame, to }.into()]);
    }
    Change::default()
}

fn spring(ui: &mut Ui, spring: &mut Spring) -> Change {
    let now =
        SPRING_PRESETS.iter().find(|preset| preset.1 == [spring.stiffness, spring.damping, spring.gravity]);
    let presets = || SPRING_PRESETS.into_iter().map(|(name, values)| (values, name.to_owned()));
    let chosen = widgets::choice(
        ui,
        "Preset",
        now.map_or("Presets", |preset| preset.0),
        ui.available_width(),
        presets,
    );
    chosen.into_iter().for_each(|values| [spring.stiffness, spring.damping, spring.gravity] = values);
    let force = |label| Number::new(label, 0.0..=4000.0, "").unbounded();
    Change::tapped(chosen.is_some())
        | Number::new("Stiffness", 0.2..=12.0, " swings a second")
            .decimals(1)
            .logarithmic()
            .show(ui, &mut spring.stiffness)
        | pair(
            ui,
            [
                (Number::percent("Damping", 0.02..=1.5), &mut spring.damping),
                (Number::new("Limit", 0.0..=170.0, "°"), &mut spring.limit),
            ],
        )
        | pair(ui, [(force("Gravity"), &mut spring.gravity), (force("Wind"), &mut spring.wind.x)])
}

fn limits(ui: &mut Ui, editor: &mut Editor) {
    let Some(bone) = editor.bone().cloned() else { return };
    let (mut is_limited, [mut least, mut most]) =
        (bone.limits.is_some(), bone.limits.unwrap_or([-90.0, 90.0]));
    let mut change = widgets::flip(ui, "Limit the picked bone's turn in IK", &mut is_limited);
    if is_limited {
        change = change
            | pair(
                ui,
                [
                    (Number::new("From", -180.0..=0.0, "°"), &mut least),
                    (Number::new("To", 0.0..=180.0, "°"), &mut most),
                ],
            );
    }
    change.edit(
        editor,
        "Limits",
        SetBone { limits: Some(is_limited.then_some([least, most])), ..SetBone::of(bone.id) },
    );
}
