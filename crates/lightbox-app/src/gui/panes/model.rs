//! Which model drafts marks, if any.

use crate::agent::{Api, KEY_VARIABLE, Provider, store_key};
use crate::editor::{Editor, Notice};
use crate::gui::dialogs::dialog;
use crate::gui::theme::{self, GAP, ROW};
use crate::gui::widgets::{self, Number};

#[derive(Default)]
pub(super) struct State {
    /// As it is being changed.
    provider: Option<Option<Provider>>,
    key: String,
    problem: String,
}

fn field(ui: &mut egui::Ui, label: &str, field: egui::TextEdit) {
    ui.horizontal(|ui| {
        let label = ui.add_sized([16.0 * GAP, ROW], egui::Label::new(egui::RichText::new(label).weak()));
        ui.add(field.desired_width(f32::INFINITY)).labelled_by(label.id);
    });
}

/// Gives whether it is still open.
pub(super) fn show(context: &egui::Context, editor: &mut Editor, state: &mut State) -> bool {
    let provider = state.provider.get_or_insert_with(|| editor.preferences.model.clone());
    let choice = dialog(context, "AI Model", &["OK", "Cancel"], |ui| {
        let mut api = provider.as_ref().map(|own| own.api);
        ui.horizontal(|ui| {
            widgets::segments(
                ui,
                &mut api,
                &[
                    (None, "None"),
                    (Some(Api::Anthropic), "Anthropic"),
                    (Some(Api::Openai), "OpenAI-Compatible"),
                ],
            )
        });
        if api != provider.as_ref().map(|own| own.api) {
            *provider = api.map(Provider::new);
            state.key.clear();
        }
        let Some(provider) = provider else {
            return drop(
                ui.weak("Gaps are filled from the character sheet, and nothing leaves this computer."),
            );
        };
        field(ui, "Address", widgets::text_field(&mut provider.url));
        field(
            ui,
            "Model",
            widgets::text_field(&mut provider.model).hint_text("The name of one that can see pictures"),
        );
        field(
            ui,
            "Key",
            widgets::text_field(&mut state.key)
                .password(true)
                .hint_text("Leave empty to keep the one that there is"),
        );

        Number::new("Wait at most", 5.0..=1800.0, " s").logarithmic().show_whole(ui, &mut provider.timeout);
        ui.weak(format!("The key goes in the system's key store. Or set {KEY_VARIABLE}. A local server, such as http://localhost:11434/v1, needs none."));
        ui.weak("Nothing is sent until you ask for a draft. Then pictures and strokes of the frame and the sheet go to this address.");
        ui.colored_label(theme::PROBLEM, &state.problem);
    });
    if choice != Some("OK") {
        return choice.is_none();
    }
    let keep = |provider: &Provider| {
        provider.host().map_err(|failure| failure.to_string())?;
        match (provider.model.trim(), state.key.trim()) {
            ("", _) => Err("name the model".to_owned()),
            (_, "") => Ok(()),
            (_, key) => store_key(provider, key).map_err(|failure| failure.to_string()),
        }
    };
    let problem = provider.iter().try_for_each(keep).err();
    match &problem {
        None => (editor.preferences.model, editor.sheet.is_open) = (provider.clone(), true),
        Some(problem) => state.problem = Notice::sentence(problem) + ".",
    }
    problem.is_some()
}
