//! The symbol library: the swaps, and the symbols of the picked one.

use egui::Ui;
use lightbox_core::Id;
use lightbox_core::document::{Swap, SymbolId};
use lightbox_core::edit::{AssignSymbol, Focus, RemoveSwap, RemoveSymbol, RenameSymbol, SetSwap};
use lucide_icons::Icon;

use crate::editor::{Command, Editor, OnDrive, Request};
use crate::gui::previews::paint_texture;
use crate::gui::theme::{self, GAP};
use crate::gui::{Desk, widgets};

const ACROSS: usize = 4;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    widgets::header(ui, "Symbols", |_| {});
    let half = ui.available_width() / 2.0 - GAP;
    ui.horizontal(|ui| {
        [("+ Swap", OnDrive::Swap), ("+ Mouth Chart", OnDrive::MouthChart)]
            .map(|(text, action)| desk.text_button(ui, text, Command::Drive(action), half))
    });
    let armature = desk.editor.document().armature.clone();
    if armature.swaps.is_empty() {
        ui.weak("Select the marks of a hand or an eye, and add a swap to give it other drawings. A mouth chart has all the mouths of speech.");
    }
    let (showing, picked) = (desk.editor.posed().showing, desk.editor.swap().map(|swap| swap.id.clone()));
    for (swap, shown) in armature.swaps.iter().filter_map(|swap| Some((swap, showing.symbols.get(&swap.id)?)))
    {
        let is_picked = picked.as_ref() == Some(&swap.id);
        if widgets::text_row(ui, swap.id.as_str(), shown.as_str(), is_picked).clicked() {
            desk.editor.picked_swap = Some(swap.id.clone());
        }
        if is_picked {
            grid(ui, desk, swap, shown);
            settings(ui, desk.editor, swap, shown);
            desk.text_button(ui, "Import Lip-Sync…", Command::Ask(Request::LipSync), ui.available_width());
        }
    }
}

/// A tap shows a symbol, or while one is being drawn, draws that.
pub(super) fn grid(ui: &mut Ui, desk: &mut Desk, swap: &Swap, shown: &Id) {
    let side = (ui.available_width() + GAP) / ACROSS as f32 - GAP;
    let pictures = desk.symbols.of(ui.ctx(), desk.editor, swap).to_vec();
    for row in Vec::from_iter(swap.symbols.iter().enumerate()).chunks(ACROSS) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            for &(place, symbol) in row {
                let (response, painter, inside) = widgets::tile(ui, symbol.as_str(), side, symbol == shown);
                pictures
                    .get(place)
                    .into_iter()
                    .for_each(|picture| paint_texture(&painter, picture, inside, theme::PAPER));
                if response.clicked() && desk.editor.focus().is_some() {
                    desk.editor
                        .focus_on(Focus::Symbol(SymbolId { swap: swap.id.clone(), symbol: symbol.clone() }));
                } else if response.clicked() {
                    desk.editor.choose_symbol(swap, Some(place));
                }
            }
        });
    }
}

fn settings(ui: &mut Ui, editor: &mut Editor, swap: &Swap, shown: &Id) {
    let own = SymbolId { swap: swap.id.clone(), symbol: shown.clone() };
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (GAP, 2.5 * GAP);
        let button = |ui: &mut Ui, text: &str, hint: &str| ui.button(text).on_hover_text(hint).clicked();
        if button(ui, "Draw", "Draw in this symbol") {
            editor.focus_on(Focus::Symbol(own.clone()));
        }
        if button(ui, "New", "Draw a new symbol") {
            editor.add_symbol(swap, None);
        }
        if button(ui, "Copy", "Draw a new symbol from a copy of this one") {
            editor.add_symbol(swap, Some(shown.clone()));
        }
        if button(ui, "Auto", "Leave the choice to the drivers") {
            editor.choose_symbol(swap, None);
        }
        let (marks, layer) = (editor.selected(), editor.layer().map(|layer| layer.id.clone()));
        let adds = ui.add_enabled_ui(!marks.is_empty(), |ui| {
            widgets::tool_button(ui, Icon::SquarePlus, "Put the Selection in This Symbol")
        });
        if let Some(layer) = layer.filter(|_| adds.inner) {
            editor.apply(
                "Put in Symbol",
                &[AssignSymbol { layer, frame: editor.frame(), marks, to: Some(own.clone()) }.into()],
            );
        }
    });
    names(ui, editor, own);
}

pub(super) fn names(ui: &mut Ui, editor: &mut Editor, SymbolId { swap, symbol }: SymbolId) {
    match widgets::named_row(ui, "Symbol", &symbol) {
        Some(Some(name)) => editor.rename_symbol(RenameSymbol { swap: swap.clone(), symbol, name }),
        Some(None) => editor.apply("Delete Symbol", &[RemoveSymbol { swap: swap.clone(), symbol }.into()]),
        None => {}
    }
    if editor.focus().is_some() {
        return;
    }
    match widgets::named_row(ui, "Swap", &swap) {
        Some(Some(name)) => {
            editor.apply(
                "Rename Swap",
                &[SetSwap { id: swap.clone(), name: Some(name.clone()), bone: None }.into()],
            );
            editor.picked_swap = Some(if editor.notice.is_none() { name } else { swap });
        }
        Some(None) => editor.apply("Delete Swap", &[RemoveSwap { id: swap }.into()]),
        None => {}
    }
}
