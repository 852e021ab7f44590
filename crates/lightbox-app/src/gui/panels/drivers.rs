//! The drivers, and all that the picked one drives.

use egui::Ui;
use glam::DVec2;
use lightbox_core::Id;
use lightbox_core::document::{Dial, Driver, Steps};
use lightbox_core::edit::{
    DriveDepth, DriveSymbol, Edit, Focus, MoveStop, RemoveDriver, RemoveStop, SetDriver,
};
use lucide_icons::Icon;

use super::steps;
use crate::editor::{Command, Editor, OnDrive};
use crate::gui::Desk;
use crate::gui::number::Change;
use crate::gui::theme::{self, GAP, ROW};
use crate::gui::widgets::{self, Number};

/// A reading, as people see it.
pub(in crate::gui) fn words(driver: &Driver, reading: DVec2) -> String {
    let tidy = (reading * 100.0).round() / 100.0 + 0.0;
    match driver.dial() {
        None => format!("{}°", reading.x.round() + 0.0),
        Some(dial) if dial.is_pad() => format!("{}, {}", tidy.x, tidy.y),
        Some(_) => tidy.x.to_string(),
    }
}

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let (armature, third) =
        (desk.editor.document().armature.clone(), (ui.available_width() - 4.0 * GAP) / 3.0);
    desk.text_button(ui, "Draw a Corrective", Command::Drive(OnDrive::Corrective), ui.available_width());
    ui.horizontal(|ui| {
        [("+ Joint", OnDrive::Joint), ("+ Dial", OnDrive::Dial), ("+ Pad", OnDrive::Pad)]
            .map(|(text, action)| desk.text_button(ui, text, Command::Drive(action), third))
    });
    if armature.drivers.is_empty() {
        ui.weak("Bend a joint with the Pose tool, then draw a corrective to mend its lines. A dial can turn a head, or pose many bones at once.");
    }
    let readings = desk.editor.posed().readings;
    for (driver, &reading) in armature.drivers.iter().zip(&readings) {
        let is_picked = desk.editor.picked_driver.as_ref() == Some(&driver.id);
        if widgets::text_row(ui, driver.id.as_str(), &words(driver, reading), is_picked).clicked() {
            desk.editor.picked_driver = (!is_picked).then(|| driver.id.clone());
        }
        if is_picked {
            settings(ui, desk.editor, driver, reading);
            stops(ui, desk, driver);
            depths(ui, desk.editor, driver, reading);
            symbols(ui, desk.editor, driver, reading);
            ui.separator();
        }
    }
}

fn settings(ui: &mut Ui, editor: &mut Editor, driver: &Driver, mut reading: DVec2) {
    let same = || SetDriver::of(driver.id.clone());
    match widgets::named_row(ui, "Driver", &driver.id) {
        Some(Some(name)) => {
            editor.apply("Rename Driver", &[SetDriver { name: Some(name.clone()), ..same() }.into()]);
            editor.picked_driver = Some(if editor.notice.is_none() { name } else { driver.id.clone() });
        }
        Some(None) => editor.apply("Delete Driver", &[RemoveDriver { id: driver.id.clone() }.into()]),
        None => {}
    }
    let Some(mut dial) = driver.dial().copied() else { return };
    let (is_pad, end) =
        (dial.is_pad(), |label| Number::new(label, -2.0..=2.0, "").decimals(1).unbounded().width(18.0 * GAP));
    for axis in 0..1 + usize::from(is_pad) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            let label = if is_pad { ["Across", "Down"][axis] } else { "Value" };
            let turned = steps::reading(driver, label, axis)
                .width(ui.available_width() - 38.0 * GAP)
                .show(ui, &mut reading[axis]);
            if turned.changed {
                editor.preview_dial(driver, reading);
            }
            if turned.finished {
                editor.session.commit("Key Dial");
                editor.finish_pose();
            }
            let change = end("Min").show(ui, &mut dial.min[axis]) | end("Max").show(ui, &mut dial.max[axis]);
            let [min_y, max_y] = [dial.min.y, dial.max.y].map(|end| is_pad.then_some(end));
            change.edit(
                editor,
                "Dial Range",
                SetDriver { min: Some(dial.min.x), max: Some(dial.max.x), min_y, max_y, ..same() },
            );
        });
    }
}

fn stops(ui: &mut Ui, desk: &mut Desk, driver: &Driver) {
    for stop in &driver.stops {
        let (axes, editor) = (1 + usize::from(driver.dial().is_some_and(Dial::is_pad)), &mut *desk.editor);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            let (mut at, width) = (stop.at, (ui.available_width() - 2.0 * ROW - GAP) / axes as f32 - GAP);
            let fields = (0..axes).map(|axis| {
                steps::reading(driver, ["Stop at", "and"][axis], axis).width(width).show(ui, &mut at[axis])
            });
            let change = fields.fold(Change::default(), |all, one| all | one);
            change.edit(editor, "Move Stop", MoveStop { id: stop.id.clone(), at: at.into() });
            if widgets::tool_button(ui, Icon::Pencil, "Draw and Pose at This Stop") {
                editor.focus_on(Focus::Stop(stop.id.clone()));
            }
            if widgets::tool_button(ui, Icon::X, "Delete Stop") {
                editor.apply("Delete Stop", &[RemoveStop { id: stop.id.clone() }.into()]);
            }
        });
    }
    desk.text_button(
        ui,
        "Draw and Pose at This Value",
        Command::Drive(OnDrive::DrawHere),
        ui.available_width(),
    );
}

fn wide_button(ui: &mut Ui, text: String) -> bool {
    ui.add_sized([ui.available_width(), ROW], egui::Button::new(text).truncate()).clicked()
}

fn depths(ui: &mut Ui, editor: &mut Editor, driver: &Driver, reading: DVec2) {
    let edit = |bone: &Id, Steps { axis, steps }| {
        Edit::from(DriveDepth { driver: driver.id.clone(), bone: bone.clone(), steps, axis })
    };
    for (bone, mut own) in driver.depths.clone() {
        ui.label(egui::RichText::new(format!("Depth of “{bone}”")).color(theme::TEXT_DIM));
        let change = steps::show(ui, driver, &mut own, |ui, depth, width| {
            super::parts::depth_field("Depth").width(width).show(ui, depth)
        });
        change.edit(editor, "Drive Depth", edit(&bone, own));
    }
    let Some(bone) = editor.bone().map(|bone| &bone.id).or(driver.joint()).cloned() else { return };
    let showing = editor.posed().showing;
    let now = showing.depth(&bone);
    let [front, behind] =
        ["in Front", "Behind"].map(|way| wide_button(ui, format!("“{bone}” Goes {way} from Here")));
    if front || behind {
        // Bones below it that have depths of their own go along.
        let armature = editor.document().armature.clone();
        let limb = Vec::from_iter(armature.bones.iter().filter(|own| {
            own.id == bone || own.depth.is_some() && armature.lineage(&own.id).any(|above| above.id == bone)
        }));
        let depths = || limb.iter().map(|own| showing.depth(&own.id));
        let by = if behind {
            (now - 1.0).min(-1.0) - depths().fold(now, f64::max)
        } else {
            showing.depths.values().copied().fold(0.0, f64::max) + 1.0 - depths().fold(now, f64::min)
        };
        let edits = limb.iter().zip(depths()).map(|(own, now)| {
            edit(&own.id, steps::with_step(driver, driver.depths.get(&own.id), reading, [now, now + by]))
        });
        editor.apply("Drive Depth", &Vec::from_iter(edits));
    }
}

fn symbols(ui: &mut Ui, editor: &mut Editor, driver: &Driver, reading: DVec2) {
    let armature = editor.document().armature.clone();
    let edit = |swap: &Id, Steps { axis, steps }| {
        Edit::from(DriveSymbol { driver: driver.id.clone(), swap: swap.clone(), steps, axis })
    };
    for (swap, mut own) in
        driver.symbols.iter().filter_map(|(swap, own)| Some((armature.swap(swap)?, own.clone())))
    {
        ui.label(egui::RichText::new(format!("Symbol of “{}”", swap.id)).color(theme::TEXT_DIM));
        let change = steps::show(ui, driver, &mut own, |ui, symbol, width| {
            let chosen = widgets::choice(ui, "Step's symbol", symbol.as_str(), width, || {
                swap.symbols.iter().map(|own| (own.clone(), own.to_string()))
            });
            Change::tapped(chosen.map(|chosen| *symbol = chosen).is_some())
        });
        change.edit(editor, "Drive Symbol", edit(&swap.id, own));
    }
    let all = || {
        armature
            .swaps
            .iter()
            .flat_map(|swap| swap.symbols.iter().map(move |own| ((swap, own), format!("{}: {own}", swap.id))))
    };
    if let Some((swap, new)) = (!armature.swaps.is_empty())
        .then(|| {
            widgets::choice(ui, "New step's symbol", "Show a Symbol from Here", ui.available_width(), all)
        })
        .flatten()
    {
        let own = driver.symbols.get(&swap.id);
        let old = own.and_then(|own| own.at(reading)).unwrap_or(&swap.symbols[0]);
        editor.apply(
            "Drive Symbol",
            &[edit(&swap.id, steps::with_step(driver, own, reading, [old.clone(), new.clone()]))],
        );
    }
}
