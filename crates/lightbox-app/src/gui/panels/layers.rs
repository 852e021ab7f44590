//! The settings of the picked layer, and the list of layers, top first.

use egui::{Align, Layout, Rect, Sense, Ui, vec2};
use lightbox_core::document::{Blend, Layer};
use lightbox_core::edit::SetLayer;
use lucide_icons::Icon;

use crate::editor::{Command, Editor};
use crate::gui::Desk;
use crate::gui::previews::paint_texture;
use crate::gui::theme::{self, GAP, ROW};
use crate::gui::widgets::{self, Number};

const THUMBNAIL: egui::Vec2 = vec2(13.0 * GAP, 9.0 * GAP);

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let (document, picked) = (desk.editor.document().clone(), desk.editor.layer().cloned());
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP / 2.0;
        desk.button(ui, Icon::Plus, Command::AddLayer, ROW, false);
        desk.button(ui, Icon::ChevronUp, Command::RaiseLayer, ROW, false);
        desk.button(ui, Icon::ChevronDown, Command::LowerLayer, ROW, false);
        desk.button(ui, Icon::Focus, Command::Solo, ROW, desk.editor.solo);
        let style = picked.as_ref().map(|layer| &layer.style);
        desk.button(ui, Icon::CornerLeftDown, Command::ClipLayer, ROW, style.is_some_and(|style| style.clip));
        desk.button(ui, Icon::Lock, Command::LockLayer, ROW, style.is_some_and(|style| style.locked));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            desk.button(ui, Icon::Trash2, Command::RemoveLayer, ROW, false)
        });
    });
    match &picked {
        Some(layer) => settings(ui, desk.editor, layer),
        None => drop(ui.weak("Draw on the canvas to start the first layer.")),
    }
    ui.add_space(GAP);
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        THUMBNAIL.y + 2.0 * GAP,
        document.art_layers().len(),
        |ui, rows| {
            for layer in document.art_layers().iter().rev().take(rows.end).skip(rows.start) {
                row(ui, desk, layer, picked.as_ref().is_some_and(|picked| picked.id == layer.id));
            }
        },
    );
}

fn settings(ui: &mut Ui, editor: &mut Editor, layer: &Layer) {
    let (same, half) = (|| SetLayer::of(layer.id.clone()), (ui.available_width() - 2.0 * GAP) / 2.0);
    ui.horizontal(|ui| {
        if let Some(name) = widgets::name_field(ui, "Layer name", layer.name(), half) {
            editor.apply("Rename Layer", &[SetLayer { name: Some(name), ..same() }.into()]);
        }
        let mut opacity = layer.style.opacity;
        let change = Number::percent("Opacity", 0.0..=1.0).show(ui, &mut opacity);
        change.edit(editor, "Layer Opacity", SetLayer { opacity: Some(opacity), ..same() });
    });
    let mut blend = layer.style.blend;
    ui.horizontal(|ui| {
        widgets::segments(
            ui,
            &mut blend,
            &[(Blend::Normal, "Normal"), (Blend::Multiply, "Multiply"), (Blend::Screen, "Screen")],
        )
    });
    if blend != layer.style.blend {
        editor.apply("Layer Blend", &[SetLayer { blend: Some(blend), ..same() }.into()]);
    }
}

fn row(ui: &mut Ui, desk: &mut Desk, layer: &Layer, is_picked: bool) {
    let (editor, style) = (&mut *desk.editor, &layer.style);
    let (response, mut ui) = widgets::list_row(ui, layer.name(), THUMBNAIL.y + 2.0 * GAP, is_picked);
    if response.clicked() {
        editor.pick_layer(layer.id.clone());
    }
    let (icon, label) = if style.hidden { (Icon::EyeOff, "Show Layer") } else { (Icon::Eye, "Hide Layer") };
    if widgets::tool_button(&mut ui, icon, label) {
        editor.show_or_hide(layer);
    }
    let badge = |ui: &mut Ui, icon| {
        let (rect, _) = ui.allocate_exact_size(vec2(4.0 * GAP, ROW), Sense::hover());
        widgets::paint_icon(ui, rect.center(), icon, 14.0, theme::TEXT_DIM);
    };
    if style.clip {
        badge(&mut ui, Icon::CornerLeftDown);
    }
    let (frame, _) = ui.allocate_exact_size(THUMBNAIL, Sense::hover());
    let canvas = egui::Vec2::from(editor.document().canvas.size().as_vec2().to_array());
    let page = Rect::from_center_size(frame.center(), canvas * (THUMBNAIL / canvas).min_elem());
    ui.painter().rect_filled(page, 0, theme::PAPER);
    if let Some(texture) = desk.thumbnails.of(&layer.id) {
        paint_texture(ui.painter(), texture, page, theme::PAPER);
    }
    ui.add_space(GAP);
    if style.locked {
        badge(&mut ui, Icon::Lock);
    }
    widgets::paint_name(&ui, layer.name(), if editor.shows(layer) { theme::TEXT } else { theme::TEXT_FAINT });
}
