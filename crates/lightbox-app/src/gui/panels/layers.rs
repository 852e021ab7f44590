//! The list of layers, top first.

use egui::{Role, Sense, Ui, WidgetInfo, vec2};
use lightbox_core::document::Layer;
use lightbox_core::edit::SetLayer;
use lucide_icons::Icon;

use crate::editor::{Command, Editor};
use crate::gui::Desk;
use crate::gui::theme::{self, GAP, RADIUS, ROW};
use crate::gui::widgets;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    ui.horizontal(|ui| {
        widgets::heading(ui, "Layers");
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            desk.button(ui, Icon::Plus, Command::AddLayer, ROW, false)
        });
    });
    let document = desk.editor.document().clone();
    if document.layers.is_empty() {
        ui.weak("Draw on the canvas to start the first layer.");
    }
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        document.layers.iter().rev().for_each(|layer| row(ui, desk.editor, layer));
    });
}

fn row(ui: &mut Ui, editor: &mut Editor, layer: &Layer) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
    let (is_active, hidden) =
        (editor.layer().is_some_and(|active| active.id == layer.id), layer.style.hidden);
    response.widget_info(|| WidgetInfo::selected(Role::ListBoxOption, true, is_active, layer.id.as_str()));
    if is_active || response.hovered() {
        ui.painter().rect_filled(rect, RADIUS, if is_active { theme::ACCENT_DIM } else { theme::RAISED });
    }
    if response.clicked() {
        editor.picked_layer = Some(layer.id.clone());
    }
    let mut ui = ui.new_child(
        egui::UiBuilder::new()
            .id_salt(&layer.id)
            .max_rect(rect)
            .layout(egui::Layout::left_to_right(egui::Align::Center)),
    );
    ui.spacing_mut().item_spacing.x = GAP;
    let (icon, label) = if hidden { (Icon::EyeOff, "Show Layer") } else { (Icon::Eye, "Hide Layer") };
    if widgets::icon_button(&mut ui, icon, label, ROW, false).on_hover_text(label).clicked() {
        // Hiding the layer that is active by default must not hand the brush to another.
        editor.picked_layer = editor.layer().map(|active| active.id.clone());
        editor.apply(label, &[SetLayer { hidden: Some(!hidden), ..SetLayer::of(layer.id.clone()) }.into()]);
    }
    ui.add(
        egui::Label::new(egui::RichText::new(layer.id.as_str()).color(if hidden {
            theme::TEXT_DIM
        } else {
            theme::TEXT
        }))
        .truncate(),
    );
}
