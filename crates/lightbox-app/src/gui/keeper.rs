//! Keeps preferences and unsaved work on disk, and offers back what a crash left.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lightbox_core::Document;
use lightbox_core::brush::Brush;
use lightbox_io::FileError;
use lightbox_io::recovery::{Autosave, Orphan, orphans};

use super::dialogs::dialog;
use super::panes::Panes;
use crate::editor::{Editor, Pane, Preferences, Session};

/// How far the autosave may fall behind.
const AUTOSAVE_DELAY: Duration = Duration::from_secs(10);

pub struct Folders {
    pub preferences: PathBuf,
    pub recovery: PathBuf,
}

impl Folders {
    /// The places that the system sets aside for this user.
    pub(super) fn of_user() -> Option<Self> {
        let folders = directories::ProjectDirs::from("", "", "Lightbox")?;
        Some(Self {
            preferences: folders.config_dir().to_owned(),
            recovery: folders.data_local_dir().join("recovery"),
        })
    }
}

#[derive(Default)]
pub(super) struct Keeper {
    /// The file, and what it holds.
    preferences: Option<(PathBuf, Preferences)>,
    autosave: Option<(Autosave, Receiver<FileError>)>,
    /// What the autosave was last given.
    kept: Option<Arc<Document>>,
    orphans: Vec<Orphan>,
    /// The document's path when it was last put among the recent ones.
    noted: Option<PathBuf>,
}

impl Keeper {
    pub fn new(folders: Option<Folders>, editor: &mut Editor) -> Self {
        let (Some(folders), mut keeper) = (folders, Self::default()) else { return Self::default() };
        let path = folders.preferences.join("preferences.json");
        match Preferences::load(&path) {
            Ok(preferences) => {
                (keeper.preferences, editor.preferences) = (Some((path, preferences.clone())), preferences)
            }
            // The file may hold the user's brushes, so it is not written over.
            Err(error) => editor
                .refuse(format!("Preferences will not be kept until this is mended or deleted: {error}")),
        }
        if let Some((name, settings)) = editor.preferences.in_hand.clone()
            && let Some(brush) =
                editor.preferences.all_presets().find(|own| own.name == name).map(|own| own.brush())
        {
            (editor.preset, editor.brush) = (name, Brush { settings, ..brush });
        }
        keeper.orphans = orphans(&folders.recovery);
        let (sender, failures) = channel();
        match Autosave::start(&folders.recovery, AUTOSAVE_DELAY, move |error| drop(sender.send(error))) {
            Ok(autosave) => keeper.autosave = Some((autosave, failures)),
            Err(error) => editor.refuse(format!("There is no autosave: {error}")),
        }
        keeper
    }

    /// Hands the autosave what is unsaved, or nothing if the user has given that up.
    pub fn note_work(&mut self, session: &Session, is_given_up: bool) {
        let work = session.unsaved_work().filter(|_| !is_given_up);
        if work.as_ref().map(|(document, _)| Arc::as_ptr(document)) != self.kept.as_ref().map(Arc::as_ptr) {
            self.kept = work.as_ref().map(|(document, _)| document.clone());
            self.autosave.iter().for_each(|(autosave, _)| autosave.keep(work.clone()));
        }
    }

    pub fn keep(&mut self, context: &egui::Context, editor: &mut Editor) {
        if let Some((_, failures)) = &self.autosave {
            failures.try_iter().for_each(|error| editor.refuse(format!("Autosave failed: {error}")));
        }
        if let Some(path) =
            editor.session.path.as_ref().filter(|&path| Some(path) != self.noted.as_ref() && path.exists())
        {
            editor.preferences.note_recent(path);
            self.noted = Some(path.clone());
        }
        if context.input(|input| input.pointer.any_down()) {
            return;
        }
        context.set_zoom_factor(editor.preferences.scale as f32);
        editor.preferences.in_hand = Some((editor.preset.clone(), editor.brush.settings.clone()));
        if let Some((path, stored)) =
            self.preferences.as_mut().filter(|(_, stored)| *stored != editor.preferences)
        {
            *stored = editor.preferences.clone();
            stored.save(path).unwrap_or_else(|error| editor.refuse(error.to_string()));
        }
    }

    pub fn is_offering(&self) -> bool {
        !self.orphans.is_empty() && self.autosave.is_some()
    }

    /// Asks about the newest work that a crash left, and gives whether there is any.
    pub fn offer_recovery(
        &mut self,
        context: &egui::Context,
        editor: &mut Editor,
        panes: &mut Panes,
    ) -> bool {
        let (Some(orphan), Some((autosave, _))) = (self.orphans.last(), &self.autosave) else { return false };
        let age = match orphan.written.elapsed().unwrap_or_default().as_secs() / 60 {
            0..=1 => "a moment".to_owned(),
            minutes @ 2..120 => format!("{minutes} minutes"),
            minutes @ 120..2880 => format!("{} hours", minutes / 60),
            minutes => format!("{} days", minutes / 1440),
        };
        let text = format!(
            "Lightbox did not close properly. It kept a copy of “{}” from {age} ago.",
            orphan.origin.name
        );
        let choice = dialog(context, "Recover unsaved work?", &["Recover", "Discard", "Not Now"], |ui| {
            drop(ui.label(text))
        });
        let Some((choice, orphan)) = choice.and_then(|choice| Some((choice, self.orphans.pop()?))) else {
            return true;
        };
        let written = orphan.written;
        match choice {
            "Recover" => match autosave.adopt(orphan) {
                Ok((document, origin)) => {
                    editor.switch_to(Session::recovered(document, origin, written));
                    panes.close(Pane::Welcome);
                    // The window holds one document. Any others are offered at the next start.
                    self.orphans.clear();
                }
                Err(error) => editor.refuse(error.to_string()),
            },
            "Discard" => orphan.discard(),
            _ => {}
        }
        context.request_repaint();
        true
    }
}
