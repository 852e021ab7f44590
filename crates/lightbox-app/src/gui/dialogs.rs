//! The frame that every dialog shares, and the asking for a path.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use egui::{Align, Layout, Ui};

use super::theme::{self, GAP};
use super::widgets;

/// No person cancels a dialog this soon after it was asked for, so the system had none to show.
const NO_DIALOG: Duration = Duration::from_millis(400);

/// Shows a dialog with `buttons`, the first of which is the main one and the last what Escape chooses. Gives
/// the one that was chosen.
pub fn dialog(
    context: &egui::Context,
    title: &str,
    buttons: &[&'static str],
    body: impl FnOnce(&mut Ui),
) -> Option<&'static str> {
    let frame = egui::Frame::window(&context.global_style()).fill(theme::PANEL);
    let shown = egui::Modal::new(egui::Id::unique("dialog").with(title)).frame(frame).show(context, |ui| {
        ui.set_width(440.0);
        ui.heading(title);
        ui.add_space(2.0 * GAP);
        body(ui);
        ui.add_space(4.0 * GAP);
        let row = |ui: &mut Ui| {
            let pressed = buttons.iter().enumerate().filter(|&(place, text)| {
                if place == 0 { widgets::main_button(ui, text).clicked() } else { ui.button(*text).clicked() }
            });
            pressed.last().map(|(_, text)| *text)
        };
        ui.allocate_ui_with_layout(
            egui::vec2(ui.available_width(), theme::ROW),
            Layout::right_to_left(Align::Center),
            row,
        )
        .inner
    });
    let key = |key| context.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key));
    let by_key = || {
        buttons
            .first()
            .filter(|_| key(egui::Key::Enter))
            .or(buttons.last().filter(|_| key(egui::Key::Escape)))
    };
    shown.inner.or_else(|| by_key().copied())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Want {
    FileToOpen,
    FileToSave,
    /// A file with this ending, or with none, a folder.
    Export(Option<&'static str>),
    /// A PNG to write.
    Picture,
    SheetDocument,
    Reference,
    View,
    Tip,
    Sound,
    LipSync,
}

/// Asks for a path through the system's dialog, or by typing where the system has none.
pub struct PathPrompt {
    title: &'static str,
    text: String,
    /// The system dialog's answer and how long it took, while that is awaited.
    system: Option<Receiver<(Option<PathBuf>, Duration)>>,
}

pub enum Answer {
    Waiting,
    Cancelled,
    /// The system's dialog has asked about replacing any file there.
    Chosen(PathBuf),
    Typed(PathBuf),
}

impl PathPrompt {
    pub fn new(context: &egui::Context, title: &'static str, want: Want, suggestion: PathBuf) -> Self {
        let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
        let folder = if !matches!(want, Want::FileToSave | Want::Export(_) | Want::Picture) {
            Some(&*suggestion)
        } else {
            suggestion.parent()
        };
        let system =
            rfd::AsyncFileDialog::new().set_title(title).set_directory(folder.unwrap_or(&suggestion));
        let picked: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match want {
            Want::FileToOpen => Box::pin(
                system.add_filter("Documents and SVG", &["lightbox", "svg", "svgz", "SVG"]).pick_file(),
            ),
            Want::FileToSave => {
                Box::pin(system.add_filter("Documents", &["lightbox"]).set_file_name(name).save_file())
            }
            Want::Reference => {
                Box::pin(system.add_filter("PNG and JPEG", &["png", "jpg", "jpeg", "PNG", "JPG"]).pick_file())
            }
            Want::View => Box::pin(
                system
                    .add_filter(
                        "SVG, PNG and JPEG",
                        &["svg", "svgz", "png", "jpg", "jpeg", "SVG", "PNG", "JPG"],
                    )
                    .pick_file(),
            ),
            Want::Sound => Box::pin(
                system.add_filter("Sounds", &["wav", "mp3", "ogg", "oga", "flac", "WAV", "MP3"]).pick_file(),
            ),
            Want::LipSync => Box::pin(
                system.add_filter("Rhubarb and Papagayo", &["tsv", "txt", "json", "pgo", "dat"]).pick_file(),
            ),
            Want::Tip => {
                Box::pin(system.add_filter("Brush tips", &["gbr", "png", "jpg", "jpeg"]).pick_file())
            }
            Want::SheetDocument => Box::pin(system.add_filter("Documents", &["lightbox"]).pick_file()),
            Want::Export(Some(ending)) => {
                Box::pin(system.add_filter(ending.to_uppercase(), &[ending]).set_file_name(name).save_file())
            }
            Want::Picture => Box::pin(system.add_filter("PNG", &["png"]).set_file_name(name).save_file()),
            Want::Export(None) => Box::pin(system.pick_folder()),
        };
        let ((sender, receiver), context, asked) = (channel(), context.clone(), Instant::now());
        std::thread::spawn(move || {
            let path = pollster::block_on(picked).map(|file| file.path().to_owned());
            // Nobody listens once the prompt has been cancelled.
            let _ = sender.send((path, asked.elapsed()));
            context.request_repaint();
        });
        Self { title, text: suggestion.to_string_lossy().into_owned(), system: Some(receiver) }
    }

    pub fn show(&mut self, context: &egui::Context) -> Answer {
        const TYPE: &str = "Type a Path";
        let field = egui::Id::unique("typed path");
        if let Some(system) = &self.system {
            let choice = match system.try_recv() {
                Ok((Some(path), _)) => return Answer::Chosen(path),
                Ok((None, took)) if took > NO_DIALOG => return Answer::Cancelled,
                Ok(_) => Some(TYPE),
                Err(_) => dialog(context, self.title, &[TYPE, "Cancel"], |ui| {
                    drop(ui.label("Choose in your system's file dialog."))
                }),
            };
            if choice != Some(TYPE) {
                return if choice.is_some() { Answer::Cancelled } else { Answer::Waiting };
            }
            self.system = None;
            context.request_repaint();
            return Answer::Waiting;
        }
        let choice = dialog(context, self.title, &["OK", "Cancel"], |ui| {
            if !ui.memory(|memory| memory.has_focus(field)) {
                widgets::select_all(ui, field);
            }
            ui.add(
                egui::TextEdit::singleline(&mut self.text)
                    .id(field)
                    .margin(1.5 * GAP)
                    .desired_width(f32::INFINITY),
            );
            ui.weak("Type the path here. On Linux, a file dialog needs xdg-desktop-portal or zenity.");
        });
        match choice {
            Some("OK") if !self.text.trim().is_empty() => {
                let path = std::path::Path::new(self.text.trim());
                Answer::Typed(
                    path.strip_prefix("~")
                        .ok()
                        .zip(std::env::home_dir())
                        .map_or(path.to_owned(), |(rest, home)| home.join(rest)),
                )
            }
            Some("Cancel") => Answer::Cancelled,
            _ => Answer::Waiting,
        }
    }
}
