//! Turns key presses into commands. No key fires while the user types.

use egui::{Key, Modifiers};

use crate::editor::{COMMANDS, Command, Held};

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

/// The command's first key, as menus and tooltips show it.
pub fn shown(command: Command) -> String {
    let text = command.info().keys.first().copied().unwrap_or_default().replace("Minus", "−");
    if cfg!(target_os = "macos") { text.replace("Ctrl", "Cmd") } else { text }
}

pub fn tooltip(command: Command) -> String {
    let (label, key) = (command.info().label, shown(command));
    if key.is_empty() { label.to_owned() } else { format!("{label}  ({key})") }
}

pub fn held(context: &egui::Context) -> Held {
    let typing = context.text_edit_focused();
    context.input(|input| {
        let Modifiers { shift, command: ctrl, alt, .. } = input.modifiers;
        Held { shift, ctrl, alt, space: input.key_down(Key::Space) && !typing }
    })
}

/// Takes this pass's presses that are commands out of the input.
pub fn take_commands(context: &egui::Context) -> Vec<Command> {
    let mut commands = Vec::new();
    if context.text_edit_focused() || egui::Popup::is_any_open(context) {
        return commands;
    }
    context.input_mut(|input| {
        input.events.retain(|event| {
            let egui::Event::Key { key, modifiers, pressed: true, repeat, .. } = *event else { return true };
            // Some layouts need Shift for a digit or a sign, so it counts only for letters.
            let is_letter =
                key.name().len() == 1 && key.name().bytes().all(|byte| byte.is_ascii_alphabetic());
            let matches = |(own, wanted): (Key, Modifiers)| {
                own == key
                    && if is_letter {
                        modifiers.matches_exact(wanted)
                    } else {
                        modifiers.matches_logically(wanted)
                    }
            };
            let found =
                COMMANDS.iter().find(|info| info.keys.iter().filter_map(|text| chord(text)).any(matches));
            let toggles =
                |command: &Command| matches!(command, Command::Play | Command::Mirror | Command::Ask(_));
            commands.extend(found.map(|info| info.command).filter(|command| !(repeat && toggles(command))));
            found.is_none()
        });
    });
    commands
}
