//! The bar that says what the tools are drawing into.

use egui::{Align, Layout, RichText, Ui};
use lightbox_core::edit::Focus;

use crate::editor::{Command, OnDrive};
use crate::gui::theme::{self, GAP, TOOL};
use crate::gui::{Desk, widgets};

pub fn banner(ui: &mut Ui, desk: &mut Desk) {
    let (title, hint) = match desk.editor.focus() {
        None => return,
        Some(Focus::Stop(stop)) => {
            let place = desk.editor.document().armature.stop(stop).map(|(driver, stop)| {
                format!("“{}” at {}", driver.id, super::drivers::words(driver, stop.at))
            });
            (
                place.unwrap_or_default(),
                "Push or redraw lines, draw, erase, or pose other bones. It all blends in toward this value.",
            )
        }
        Some(Focus::Symbol(own)) => (
            format!("“{}”: {}", own.swap, own.symbol),
            "The tools change only this symbol, and what you draw shows only with it.",
        ),
        Some(Focus::Part(bones)) => {
            let names = Vec::from_iter(bones.iter().map(|bone| format!("“{bone}”")));
            (
                format!("Part {}", names.join(", ")),
                "Draw what the dimmed parts hide. It goes behind them, and shows when they move.",
            )
        }
    };
    egui::Panel::top("banner")
        .resizable(false)
        .exact_size(TOOL + GAP)
        .frame(theme::panel(3, 0).fill(theme::ACCENT_DIM))
        .show(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                desk.queued.extend(
                    widgets::main_button(ui, "Done")
                        .on_hover_text("Enter")
                        .clicked()
                        .then_some(Command::Drive(OnDrive::Done)),
                );
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    widgets::heading(ui, &title);
                    ui.add(egui::Label::new(RichText::new(hint).color(theme::TEXT)).truncate());
                });
            });
        });
}
