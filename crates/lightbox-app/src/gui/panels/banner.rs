//! The bar that says what the tools are drawing into, or what a model is doing.

use egui::{Align, Layout, RichText, Ui};
use lightbox_core::edit::Focus;

use crate::editor::{Command, OnDrive, OnSheet};
use crate::gui::theme::{self, GAP, TOOL};
use crate::gui::{Desk, widgets};

pub fn banner(ui: &mut Ui, desk: &mut Desk) {
    if let Some(model) = desk.editor.asked() {
        if !desk.editor.has_draft() {
            return bar(
                ui,
                desk,
                &format!("Asking {model}"),
                "You can go on working, but keep this pose.",
                &[("Cancel", "Escape", Command::Sheet(OnSheet::Reject))],
            );
        }
        let choices = [
            ("Accept", "Enter", Command::Sheet(OnSheet::Accept)),
            ("Reject", "Escape", Command::Sheet(OnSheet::Reject)),
        ];
        return bar(ui, desk, &format!("A draft by {model}"), "It is not in the document yet.", &choices);
    }
    if let Some(view) = desk.editor.view() {
        let hint = "Draw it here. To name a part, pick its bone in Rig and use Cut Part.";
        return bar(
            ui,
            desk,
            &format!("View “{}”", view.name()),
            hint,
            &[("Done", "Enter", Command::Sheet(OnSheet::LeaveView))],
        );
    }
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
    bar(ui, desk, &title, hint, &[("Done", "Enter", Command::Drive(OnDrive::Done))]);
}

/// Each button has its words, its key and its command. The first is the main one.
fn bar(ui: &mut Ui, desk: &mut Desk, title: &str, hint: &str, buttons: &[(&str, &str, Command)]) {
    egui::Panel::top("banner")
        .resizable(false)
        .exact_size(TOOL + GAP)
        .frame(theme::panel(3, 0).fill(theme::ACCENT_DIM))
        .show(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                for (place, &(text, key, command)) in buttons.iter().enumerate() {
                    let button = if place == 0 { widgets::main_button(ui, text) } else { ui.button(text) };
                    desk.queued.extend(button.on_hover_text(key).clicked().then_some(command));
                }
                if desk.editor.has_draft() {
                    desk.editor.hides_draft ^=
                        widgets::switch(ui, "Show it", !desk.editor.hides_draft).clicked();
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    widgets::heading(ui, title);
                    ui.add(egui::Label::new(RichText::new(hint).color(theme::TEXT)).truncate());
                });
            });
        });
}
