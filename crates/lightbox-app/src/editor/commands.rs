//! The one table of commands, which feeds the menus and the keys.

use lightbox_core::edit::{AddLayer, AutoBind, Bake};
use lightbox_core::{Id, limits};

use super::tools::Tool;
use super::{Editor, Notice, Playback};

/// What one press of a zoom or size key multiplies by.
const ZOOM_STEP: f64 = std::f64::consts::SQRT_2;
const SIZE_STEP: f64 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Ask(Request),
    Use(Tool),
    Undo,
    Redo,
    Cancel,
    Smaller,
    Larger,
    ZoomIn,
    ZoomOut,
    Fit,
    ActualSize,
    Mirror,
    Play,
    FirstFrame,
    PreviousFrame,
    NextFrame,
    AddLayer,
    AutoBind,
    Bake,
}

/// A command that needs a dialog, and so the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    New,
    Open,
    Save,
    SaveAs,
    ExportFrames,
    Quit,
}

pub struct CommandInfo {
    pub command: Command,
    /// The menu that lists it, or none.
    pub menu: &'static str,
    /// Whether a line parts it from the command before.
    pub starts_group: bool,
    pub label: &'static str,
    pub keys: &'static [&'static str],
}

const fn row(
    menu: &'static str,
    label: &'static str,
    keys: &'static [&'static str],
    command: Command,
) -> CommandInfo {
    CommandInfo { command, menu, starts_group: false, label, keys }
}

impl CommandInfo {
    const fn parted(self) -> Self {
        Self { starts_group: true, ..self }
    }
}

pub const COMMANDS: &[CommandInfo] = &[
    row("File", "New", &["Ctrl+N"], Command::Ask(Request::New)),
    row("File", "Open…", &["Ctrl+O"], Command::Ask(Request::Open)),
    row("File", "Save", &["Ctrl+S"], Command::Ask(Request::Save)).parted(),
    row("File", "Save As…", &["Ctrl+Shift+S"], Command::Ask(Request::SaveAs)),
    row("File", "Export PNG Frames…", &["Ctrl+E"], Command::Ask(Request::ExportFrames)),
    row("File", "Quit", &["Ctrl+Q"], Command::Ask(Request::Quit)).parted(),
    row("Edit", "Undo", &["Ctrl+Z"], Command::Undo),
    row("Edit", "Redo", &["Ctrl+Shift+Z", "Ctrl+Y"], Command::Redo),
    row("", "Cancel", &["Escape"], Command::Cancel),
    row("View", "Zoom In", &["Ctrl+=", "Ctrl+Plus"], Command::ZoomIn),
    row("View", "Zoom Out", &["Ctrl+Minus"], Command::ZoomOut),
    row("View", "Fit Canvas", &["Ctrl+0"], Command::Fit),
    row("View", "Actual Size", &["Ctrl+1"], Command::ActualSize),
    row("View", "Mirror View", &["M"], Command::Mirror).parted(),
    row("Tools", "Brush", &["B"], Command::Use(Tool::Brush)),
    row("Tools", "Pose", &["P"], Command::Use(Tool::Pose)),
    row("Tools", "Hand", &["H"], Command::Use(Tool::Hand)),
    row("Tools", "Smaller Brush", &["["], Command::Smaller).parted(),
    row("Tools", "Larger Brush", &["]"], Command::Larger),
    row("Layer", "New Layer", &["Ctrl+Shift+N"], Command::AddLayer),
    row("Layer", "Bind New Marks to Bones", &[], Command::AutoBind).parted(),
    row("Layer", "Bake to Drawings", &[], Command::Bake),
    row("Time", "Play or Pause", &["Enter"], Command::Play),
    row("Time", "First Frame", &["Home"], Command::FirstFrame),
    row("Time", "Previous Frame", &[","], Command::PreviousFrame),
    row("Time", "Next Frame", &["."], Command::NextFrame),
];

impl Command {
    pub fn info(self) -> &'static CommandInfo {
        COMMANDS.iter().find(|info| info.command == self).expect("every command is in the table")
    }
}

impl Editor {
    pub fn can_run(&self, command: Command) -> bool {
        let (history, document) = (&self.session.history, self.document());
        match command {
            Command::Undo => history.undo_label().is_some() || self.gesture().is_some(),
            Command::Redo => history.redo_label().is_some(),
            Command::AutoBind => !document.armature.bones.is_empty() && !self.unbound_marks().is_empty(),
            Command::Bake => {
                !document.armature.bones.is_empty()
                    && self.layer().is_some_and(|layer| !layer.drawings.is_empty())
            }
            _ => true,
        }
    }

    /// Runs the command, or gives it back if it needs the window.
    pub fn run(&mut self, command: Command) -> Option<Request> {
        if !self.can_run(command) {
            return None;
        }
        if command == Command::Cancel || command == Command::Undo && self.gesture().is_some() {
            self.cancel_gesture();
            return None;
        }
        self.finish_gesture();
        self.notice = None;
        let (frame, length, middle) = (self.frame(), self.timeline_length(), self.viewport.middle());
        match command {
            Command::Ask(request) => return Some(request),
            Command::Use(tool) => self.tool = tool,
            Command::Undo => self.session.history.undo(),
            Command::Redo => self.session.history.redo(),
            Command::Cancel => {}
            Command::Smaller => self.resize_brush(SIZE_STEP.recip()),
            Command::Larger => self.resize_brush(SIZE_STEP),
            Command::ZoomIn => self.viewport.zoom_about(middle, ZOOM_STEP),
            Command::ZoomOut => self.viewport.zoom_about(middle, ZOOM_STEP.recip()),
            Command::Fit => self.viewport.fit(),
            Command::ActualSize => self.viewport.actual_size(),
            Command::Mirror => self.viewport.mirror(),
            Command::Play => self.playback = self.playback.is_none().then(|| Playback::from_frame(frame)),
            Command::FirstFrame => self.go_to(0),
            Command::PreviousFrame => self.go_to((frame + length - 1) % length),
            Command::NextFrame => self.go_to((frame + 1) % length),
            Command::AddLayer => {
                let id = self.fresh_layer_id("Layer ", self.document().layers.len() + 1);
                self.apply("New Layer", &[AddLayer { id: id.clone() }.into()]);
                self.picked_layer = Some(id);
            }
            Command::AutoBind => {
                let (layer, marks) = (self.layer()?.id.clone(), Some(self.unbound_marks()));
                self.apply(
                    "Bind to Bones",
                    &[AutoBind { layer, bones: None, marks, frame: Some(frame) }.into()],
                );
                self.notice
                    .get_or_insert(Notice::Info("The new marks now follow the nearest bones.".to_owned()));
            }
            Command::Bake => {
                let (layer, to) = (self.layer()?.id.clone(), self.document().frame_count() - 1);
                let into = self.fresh_layer_id(&format!("{layer} baked "), 1);
                self.apply("Bake to Drawings", &[Bake { layer, from: 0, to, into: into.clone() }.into()]);
                self.picked_layer = Some(into);
            }
        }
        None
    }

    pub(super) fn fresh_layer_id(&self, prefix: &str, from: usize) -> Id {
        Id::fresh(prefix, from, |id| self.document().layer(id).is_some())
    }

    fn unbound_marks(&self) -> Vec<Id> {
        let marks = self
            .layer()
            .and_then(|layer| layer.drawing_at(self.frame()))
            .into_iter()
            .flat_map(|(_, drawing)| &drawing.marks);
        marks.filter(|mark| mark.weights.is_none()).map(|mark| mark.id.clone()).collect()
    }

    fn resize_brush(&mut self, factor: f64) {
        let size = &mut self.brush.settings.size;
        *size = ((*size * factor * 10.0).round() / 10.0).clamp(0.5, limits::BRUSH_SIZE);
    }
}
