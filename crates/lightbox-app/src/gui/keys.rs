//! Turns key presses into commands. No key fires while the user types.

use egui::{Event, Key, Modifiers, ViewportCommand};

use crate::editor::{COMMANDS, Command, Held, Preferences};

/// The key and modifiers that text such as `Ctrl+Shift+Z` names. Ctrl is Command on a Mac.
fn chord(text: &str) -> Option<(Key, Modifiers)> {
    let mut parts = text.rsplit('+');
    let key = Key::from_name(parts.next()?)?;
    let modifier = |name| match name {
        "Ctrl" => Modifiers::COMMAND,
        "Shift" => Modifiers::SHIFT,
        _ => Modifiers::ALT,
    };
    Some((key, parts.map(modifier).fold(Modifiers::NONE, Modifiers::plus)))
}

/// The text that `chord` reads, spelled as the table of commands spells it.
pub fn chord_text(key: Key, modifiers: Modifiers) -> String {
    let held = [(modifiers.command, "Ctrl"), (modifiers.alt, "Alt"), (modifiers.shift, "Shift")];
    let symbol = Some(key.symbol_or_name()).filter(|symbol| symbol.is_ascii() && *symbol != "+");
    held.iter()
        .filter(|pair| pair.0)
        .map(|pair| pair.1)
        .chain([symbol.unwrap_or(key.name())])
        .collect::<Vec<_>>()
        .join("+")
}

/// The command's first key, as menus and tooltips show it.
pub fn shown(preferences: &Preferences, command: Command) -> String {
    let text = preferences.keys(command).first().copied().unwrap_or_default().replace("Minus", "−");
    if cfg!(target_os = "macos") { text.replace("Ctrl", "Cmd") } else { text }
}

pub fn tooltip(preferences: &Preferences, command: Command) -> String {
    let (label, key) = (command.info().label, shown(preferences, command));
    if key.is_empty() { label.to_owned() } else { format!("{label}  ({key})") }
}

pub fn held(context: &egui::Context) -> Held {
    let typing = context.text_edit_focused();
    context.input(|input| {
        let Modifiers { shift, command: ctrl, alt, .. } = input.modifiers;
        Held { shift, ctrl, alt, space: input.key_down(Key::Space) && !typing }
    })
}

/// Takes this pass's presses that are commands out of the input, and gives each with its key.
pub fn take_commands(context: &egui::Context, preferences: &Preferences) -> Vec<(Command, Key)> {
    let mut commands = Vec::new();
    if context.text_edit_focused() || egui::Popup::is_any_open(context) {
        return commands;
    }
    context.input_mut(|input| {
        input.events.retain(|event| {
            let Event::Key { key, modifiers, pressed: true, repeat, .. } = *event else { return true };
            let find = |fits: &dyn Fn(Modifiers) -> bool| {
                let matches = |(own, wanted): (Key, Modifiers)| own == key && fits(wanted);
                COMMANDS
                    .iter()
                    .map(|info| info.command)
                    .find(|&command| preferences.keys(command).into_iter().filter_map(chord).any(matches))
            };
            // Some layouts need Shift for a digit or a sign, so there it may go unnamed.
            let is_letter =
                key.name().len() == 1 && key.name().bytes().all(|byte| byte.is_ascii_alphabetic());
            let found = find(&|wanted| modifiers.matches_exact(wanted))
                .or_else(|| find(&|wanted| !is_letter && modifiers.matches_logically(wanted)));
            let repeats = |command: &Command| {
                use Command::*;
                matches!(
                    command,
                    Undo | Redo | Smaller | Larger | ZoomIn | ZoomOut | PreviousFrame | NextFrame
                )
            };
            commands
                .extend(found.filter(|command| !repeat || repeats(command)).map(|command| (command, key)));
            found.is_none()
        });
    });
    commands
}

/// The window takes Ctrl+C, X and V as keys, so that they can be remapped. A text field gets them back.
pub fn pass_clipboard_keys_to_text(context: &egui::Context) {
    for (key, request) in [
        (Key::C, ViewportCommand::RequestCopy),
        (Key::X, ViewportCommand::RequestCut),
        (Key::V, ViewportCommand::RequestPaste),
    ] {
        if context.text_edit_focused()
            && context.input_mut(|input| input.consume_key(Modifiers::COMMAND, key))
        {
            context.send_viewport_cmd(request);
        }
    }
}
