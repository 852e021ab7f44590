//! New, open, save, export and quit, as steps that wait for the user without ever dropping unsaved work.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lightbox_io::import::{self, Loss};
use lightbox_io::{EXTENSION, FileError};

use super::dialogs::{Answer, PathPrompt, Want, dialog};
use super::export_dialogs;
use super::imports::{add_reference, add_sound, add_view, lip_sync, load_tip};
use crate::editor::Export;
use crate::editor::{Editor, Notice, Request, Session};
use lightbox_core::edit::Cues;

#[derive(Default)]
pub(super) struct Files {
    step: Option<Step>,
    /// What to do once the present document is saved or given up.
    then: Option<Leave>,
    closing: bool,
    /// A changed file that fails to load is not tried again before this time.
    next_look: f64,
    watcher: super::watcher::Watcher,
}

/// A way to leave the present document.
pub(super) enum Leave {
    To(Box<Session>),
    Open(PathBuf),
    Quit,
}

enum Step {
    AskToSave,
    AskPath(Want, PathPrompt),
    AskToReplace(Want, PathBuf),
    AskWhichVersion(PathBuf),
    AskWhichVoice(Vec<(String, Cues)>),
    /// And whether it repeats the last.
    Export(Export, bool),
    Tell {
        title: &'static str,
        text: String,
    },
}

impl Files {
    pub fn is_busy(&self) -> bool {
        self.step.is_some()
    }

    pub fn may_close(&self) -> bool {
        self.closing
    }

    /// Lists what an import could not carry.
    pub fn report(&mut self, losses: &BTreeMap<Loss, usize>) {
        let lines: Vec<String> = losses.iter().map(|(loss, count)| format!("•  {loss} ({count}×)")).collect();
        if !lines.is_empty() {
            self.step = Some(Step::Tell { title: "Imported, with some changes", text: lines.join("\n") });
        }
    }

    pub fn request(&mut self, request: Request, context: &egui::Context, editor: &mut Editor) {
        if matches!(self.step, Some(Step::Export(..))) {
            return;
        }
        let session = &editor.session;
        let here = session
            .path
            .as_deref()
            .and_then(|path| std::path::absolute(path).ok()?.parent().map(Path::to_owned));
        let folder = here.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let mut ask = |title, want, name: String| {
            self.step = Some(Step::AskPath(want, PathPrompt::new(context, title, want, folder.join(name))));
        };
        match (request, session.path.clone()) {
            (Request::AddReference, _) => ask("Add Reference Image", Want::Reference, String::new()),
            (Request::ImportView, _) => ask("Import a View", Want::View, String::new()),
            (Request::LoadTip, _) => ask("Load Brush Tip", Want::Tip, String::new()),
            (Request::AddSound, _) => ask("Add Sound", Want::Sound, String::new()),
            (Request::LipSync, _) => ask("Import Lip-Sync", Want::LipSync, String::new()),
            (Request::Open, _) => ask("Open", Want::FileToOpen, String::new()),
            (Request::Export, _) => {
                let (format, last) = (editor.export_plan.options.format, editor.last_export.as_ref());
                let again = last
                    .filter(|last| last.0.options.format == format)
                    .map(|last| last.1.to_string_lossy().into_owned());
                ask(
                    if format.ending().is_some() { "Export to a File" } else { "Export into a Folder" },
                    Want::Export(format.ending()),
                    again.unwrap_or(editor.export_name()),
                )
            }
            (Request::ExportPicture, _) => {
                ask("Export This Picture", Want::Picture, format!("{}.png", session.name()))
            }
            (Request::AddToSheet, _) => {
                ask("Add a Document to the Sheet", Want::SheetDocument, String::new())
            }
            (Request::ExportAgain, _) => {
                self.step = editor
                    .last_export
                    .clone()
                    .map(|(plan, path)| Step::Export(editor.start_export(plan, &path), true))
            }
            (Request::Save, Some(path)) if session.changed_on_disk() => {
                self.step = Some(Step::AskWhichVersion(path))
            }
            (Request::Save, Some(path)) => self.save(&path, context, editor),
            (Request::Save | Request::SaveAs, _) => {
                ask("Save As", Want::FileToSave, format!("{}.{EXTENSION}", session.name()))
            }
            (Request::New, _) => self.leave(Leave::To(Box::new(Session::blank())), context, editor),
            (Request::Quit, _) => self.leave(Leave::Quit, context, editor),
        }
    }

    pub fn show(&mut self, context: &egui::Context, editor: &mut Editor) {
        self.watcher.follow(context, editor.session.path.as_deref());
        let Some(mut step) = self.step.take() else {
            let is_idle = editor.gesture().is_none() && !editor.session.has_unsaved_work();
            let now = context.input(|input| input.time);
            if is_idle && now >= self.next_look && editor.session.changed_on_disk() {
                reload(editor);
                self.next_look = if editor.session.changed_on_disk() { now + 1.0 } else { now };
                context.request_repaint();
            }
            return;
        };
        match &mut step {
            Step::AskToSave => {
                let text = format!("“{}” has changes that are not saved.", editor.session.name());
                match dialog(context, "Save your changes?", &["Save", "Don't Save", "Cancel"], |ui| {
                    drop(ui.label(text))
                }) {
                    None => return self.step = Some(step),
                    Some("Save") => self.request(Request::Save, context, editor),
                    Some("Don't Save") => self.carry_on(context, editor),
                    Some(_) => {}
                }
            }
            Step::AskPath(want, prompt) => match prompt.show(context) {
                Answer::Waiting => return self.step = Some(step),
                Answer::Cancelled => {}
                Answer::Chosen(path) => self.use_path(*want, path, true, context, editor),
                Answer::Typed(path) => self.use_path(*want, path, false, context, editor),
            },
            Step::AskToReplace(want, path) => {
                let text = format!(
                    "{} {}.",
                    path.display(),
                    if path.is_dir() {
                        "already has such files. This export takes their place"
                    } else {
                        "already exists"
                    }
                );
                match dialog(context, "Replace the file?", &["Replace", "Cancel"], |ui| drop(ui.label(text)))
                {
                    None => return self.step = Some(step),
                    Some("Replace") if let Want::Export(_) = want => {
                        self.step =
                            Some(Step::Export(editor.start_export(editor.export_plan.clone(), path), false))
                    }
                    Some("Replace") => self.use_path(*want, path.clone(), true, context, editor),
                    Some(_) => {}
                }
            }
            Step::AskWhichVersion(path) => {
                let text = format!(
                    "Another program has changed {} since you opened or saved it. After Reload, Undo brings your version back.",
                    path.display()
                );
                match dialog(
                    context,
                    "The file has changed",
                    &["Save As…", "Reload", "Overwrite", "Cancel"],
                    |ui| drop(ui.label(text)),
                ) {
                    None => return self.step = Some(step),
                    Some("Save As…") => self.request(Request::SaveAs, context, editor),
                    Some("Reload") => reload(editor),
                    Some("Overwrite") => self.save(path, context, editor),
                    Some(_) => {}
                }
            }
            Step::AskWhichVoice(voices) => {
                let mut chosen = None;
                let list = |ui: &mut egui::Ui| {
                    chosen = voices
                        .iter()
                        .filter(|voice| super::widgets::text_row(ui, &voice.0, "", false).clicked())
                        .last()
                };
                match (dialog(context, "Which voice is this mouth?", &["Cancel"], list), chosen) {
                    (_, Some(voice)) => lip_sync(voice.1.clone(), editor),
                    (None, _) => return self.step = Some(step),
                    _ => {}
                }
            }
            Step::Export(export, _) if !export.thread.is_finished() => {
                export_dialogs::show_progress(context, export);
                return self.step = Some(step);
            }
            Step::Export(..) => {
                if let Step::Export(export, is_repeat) = step {
                    self.step = export_dialogs::finish(export, is_repeat, editor)
                        .map(|(title, text)| Step::Tell { title, text });
                }
            }
            Step::Tell { title, text } => {
                if dialog(context, title, &["OK"], |ui| drop(ui.label(text.as_str()))).is_none() {
                    return self.step = Some(step);
                }
            }
        }
        if matches!(self.step, None | Some(Step::Tell { .. })) {
            self.then = None;
        }
        context.request_repaint();
    }

    fn use_path(
        &mut self,
        want: Want,
        mut path: PathBuf,
        confirmed: bool,
        context: &egui::Context,
        editor: &mut Editor,
    ) {
        match want {
            Want::FileToOpen => self.leave(Leave::Open(path), context, editor),
            Want::FileToSave | Want::Picture => {
                let ending = if matches!(want, Want::Picture) { "png" } else { EXTENSION };
                let renamed = path.extension().is_none_or(|own| !own.eq_ignore_ascii_case(ending))
                    && path.add_extension(ending);
                if path.exists() && (renamed || !confirmed) {
                    self.step = Some(Step::AskToReplace(want, path));
                } else if ending == EXTENSION {
                    self.save(&path, context, editor);
                } else if let Err(error) = editor.export_picture(&path) {
                    self.step = Some(Step::Tell { title: "Nothing was exported", text: error.to_string() });
                }
            }
            Want::Reference => add_reference(&path, editor).unwrap_or_else(|error| self.cannot_open(&error)),
            Want::View => add_view(&path, editor).unwrap_or_else(|error| self.cannot_open(&error)),
            Want::Tip => load_tip(&path, editor).unwrap_or_else(|error| self.cannot_open(&error)),
            Want::Sound => add_sound(&path, editor).unwrap_or_else(|error| self.cannot_open(&error)),
            Want::LipSync => match import::voices(&path) {
                Ok(voices) if voices.len() > 1 => self.step = Some(Step::AskWhichVoice(voices)),
                Ok(mut voices) => lip_sync(voices.pop().unwrap_or_default().1, editor),
                Err(error) => self.cannot_open(&error),
            },
            Want::SheetDocument => editor.export_plan.others.push(path),
            Want::Export(ending) => {
                let renamed =
                    ending.is_some_and(|ending| path.extension().is_none() && path.add_extension(ending));
                let replaces = match ending {
                    Some(_) => path.exists() && (renamed || !confirmed),
                    None => lightbox_io::export::may_replace(
                        editor.session.name(),
                        editor.export_plan.options.format,
                        &path,
                    ),
                };
                self.step = Some(if replaces {
                    Step::AskToReplace(want, path)
                } else {
                    Step::Export(editor.start_export(editor.export_plan.clone(), &path), false)
                });
            }
        }
    }

    /// A dropped picture becomes a reference, a GIMP brush the tip, a sound the track and timing a mouth's keys. Anything else is opened.
    pub fn take_dropped(&mut self, path: PathBuf, context: &egui::Context, editor: &mut Editor) {
        let want = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "png" | "jpg" | "jpeg" => Want::Reference,
            "gbr" => Want::Tip,
            "wav" | "mp3" | "ogg" | "oga" | "flac" => Want::Sound,
            "pgo" | "dat" | "tsv" if editor.swap().is_some() => Want::LipSync,
            _ => Want::FileToOpen,
        };
        editor.finish_gesture();
        self.use_path(want, path, true, context, editor);
    }

    fn cannot_open(&mut self, error: &FileError) {
        self.step = Some(Step::Tell { title: "The file cannot be opened", text: error.to_string() });
    }

    fn save(&mut self, path: &Path, context: &egui::Context, editor: &mut Editor) {
        match editor.session.save(path) {
            Ok(()) => {
                let lacks = if editor.has_test_pose() { ", without the test pose. K keys that." } else { "" };
                editor.notice = Some(Notice::Info(format!("Saved {}{lacks}", path.display())));
                self.carry_on(context, editor);
            }
            Err(error) => {
                let text = format!("{error}\n\nYour work is still open. Save As can put it somewhere else.");
                self.step = Some(Step::Tell { title: "The document was not saved", text });
            }
        }
    }

    pub fn leave(&mut self, leave: Leave, context: &egui::Context, editor: &mut Editor) {
        self.then = Some(leave);
        if editor.session.has_unsaved_work() {
            self.step = Some(Step::AskToSave)
        } else {
            self.carry_on(context, editor)
        }
    }

    fn carry_on(&mut self, context: &egui::Context, editor: &mut Editor) {
        match self.then.take() {
            None => {}
            Some(Leave::To(session)) => editor.switch_to(*session),
            Some(Leave::Open(path)) => match Session::open(&path) {
                Ok((session, losses)) => {
                    editor.switch_to(session);
                    self.report(&losses);
                }
                Err(error) => self.cannot_open(&error),
            },
            Some(Leave::Quit) => {
                self.closing = true;
                context.send_viewport_cmd(egui::ViewportCommand::Close);
            }
        }
    }
}

fn reload(editor: &mut Editor) {
    editor.notice = Some(match editor.session.reload() {
        Ok(()) => Notice::Info("Reloaded, since another program changed the file.".to_owned()),
        Err(error) => Notice::Problem(error.to_string()),
    });
}
