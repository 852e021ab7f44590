//! The rows of a step function: from which reading on a bone has which depth, or a swap which symbol.

use egui::Ui;
use glam::DVec2;
use lightbox_core::document::{Axis, Driver, Steps};
use lightbox_core::limits;
use lucide_icons::Icon;

use crate::gui::number::Change;
use crate::gui::theme::{GAP, ROW};
use crate::gui::widgets::{self, Number};

/// A step from here holds for every reading below the next.
const LOWEST: f64 = -limits::ANGLE;

/// A field for one axis of a driver's reading.
pub(super) fn reading<'a>(driver: &Driver, label: &'a str, axis: usize) -> Number<'a> {
    match driver.dial() {
        Some(dial) => Number::new(label, dial.min[axis]..=dial.max[axis], "")
            .decimals(if dial.max[axis] - dial.min[axis] > 50.0 { 1 } else { 2 }),
        None => Number::new(label, -180.0..=180.0, "°").unbounded(),
    }
}

/// The steps with one more, which gives `new` from a reading on, away from rest. `old` is what shows there now.
pub(super) fn with_step<T: Clone>(
    driver: &Driver,
    steps: Option<&Steps<T>>,
    reading: DVec2,
    [old, new]: [T; 2],
) -> Steps<T> {
    let away = reading - driver.rest();
    let mut steps = steps.cloned().unwrap_or(Steps {
        axis: if away.y.abs() > away.x.abs() { Axis::Y } else { Axis::X },
        steps: Vec::new(),
    });
    let axis = steps.axis as usize;
    let (at, list) =
        (if driver.joint().is_some() { reading.x.round() } else { reading[axis] }, &mut steps.steps);
    list.retain(|step| step.0 != at);
    let place = list.partition_point(|step| step.0 < at);
    match (away[axis] < 0.0, place.checked_sub(1)) {
        (false, _) => list.insert(place, (at, new)),
        (true, before) => {
            // The reading itself belongs to the new step, which ends just above it.
            let above = driver
                .dial()
                .map_or(1.0, |dial| (dial.max - dial.min)[axis] / 100.0)
                .min(list.get(place).map_or(f64::MAX, |next| (next.0 - at) / 2.0));
            list.insert(place, (at + above, old));
            match before {
                Some(before) => list[before].1 = new,
                None => list.insert(0, (LOWEST, new)),
            }
        }
    }
    steps
}

/// `value` shows the field for what a step gives, in the room that is left.
pub(super) fn show<T>(
    ui: &mut Ui,
    driver: &Driver,
    steps: &mut Steps<T>,
    mut value: impl FnMut(&mut Ui, &mut T, f32) -> Change,
) -> Change {
    let (mut change, mut removed, width) =
        (Change::default(), None, (ui.available_width() - ROW) / 2.0 - GAP);
    for index in 0..steps.steps.len() {
        let bounds =
            [index.wrapping_sub(1), index + 1].map(|other| steps.steps.get(other).map(|step| step.0));
        let (from, own) = &mut steps.steps[index];
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            let mut typed = *from;
            if *from == LOWEST {
                ui.add_sized(
                    [width, ROW],
                    egui::Label::new(
                        egui::RichText::new(if bounds[1].is_some() { "Below the next" } else { "Always" })
                            .weak(),
                    ),
                );
            } else {
                change = change
                    | reading(driver, ["From", "From y"][steps.axis as usize], steps.axis as usize)
                        .width(width)
                        .show(ui, &mut typed);
            }
            if bounds[0].is_none_or(|before| before < typed) && bounds[1].is_none_or(|after| typed < after) {
                *from = typed;
            }
            change = change | value(ui, own, width);
            if widgets::tool_button(ui, Icon::X, "Delete Step") {
                removed = Some(index);
            }
        });
    }
    change | Change::tapped(removed.map(|index| steps.steps.remove(index)).is_some())
}
