//! The window. Panels read the editor and queue commands, which run once the pass is laid out.

mod canvas;
mod curve_editor;
mod device_watch;
mod dialogs;
mod export_dialogs;
mod files;
mod imports;
mod inbox;
mod keeper;
mod keys;
mod number;
mod panels;
mod panes;
mod previews;
mod shell;
mod symbol_pictures;
mod theme;
mod thumbnails;
mod timeline;
mod view_pictures;
mod watcher;
mod widgets;

use canvas::Canvas;
pub use canvas::HeatMap;
use files::Files;
pub use keeper::Folders;
use keeper::Keeper;
use panes::Panes;
use previews::Previews;
pub use shell::run;
use symbol_pictures::SymbolPictures;
use thumbnails::Thumbnails;

use crate::editor::tools::Workspace;
use crate::editor::{Command, Editor, Notice, Pane, Request};
use crate::pen;

/// A tool's key that is held this many seconds only borrows the tool, even if it goes unused.
const LONG_PRESS: f64 = 1.5;

pub struct App {
    pub editor: Editor,
    canvas: Canvas,
    files: Files,
    panes: Panes,
    keeper: Keeper,
    previews: Previews,
    symbols: SymbolPictures,
    views: view_pictures::ViewPictures,
    thumbnails: Thumbnails,
    timeline: timeline::Timeline,
    /// The tool key that is down, and since when.
    tool_key: Option<(egui::Key, f64)>,
    title: String,
    has_theme: bool,
    /// Whether the user has asked for a new graphics device.
    restarts_graphics: bool,
}

/// What a panel works with.
struct Desk<'a> {
    editor: &'a mut Editor,
    previews: &'a mut Previews,
    symbols: &'a mut SymbolPictures,
    thumbnails: &'a Thumbnails,
    queued: Vec<Command>,
}

impl Desk<'_> {
    /// An icon button that runs a command.
    fn button(&mut self, ui: &mut egui::Ui, icon: lucide_icons::Icon, command: Command, side: f32, on: bool) {
        let button = |ui: &mut egui::Ui| widgets::icon_button(ui, icon, command.info().label, side, on);
        let response = ui.add_enabled(self.editor.can_run(command), button);
        if response.on_hover_text(keys::tooltip(&self.editor.preferences, command)).clicked() {
            self.queued.push(command);
        }
    }

    /// The same, with words on it.
    fn text_button(&mut self, ui: &mut egui::Ui, text: &str, command: Command, width: f32) {
        let button =
            |ui: &mut egui::Ui| ui.add_sized([width, theme::ROW], egui::Button::new(text).truncate());
        let response = ui.add_enabled(self.editor.can_run(command), button);
        if response.on_hover_text(keys::tooltip(&self.editor.preferences, command)).clicked() {
            self.queued.push(command);
        }
    }
}

impl App {
    /// The canvas is drawn on the GPU if `render_state` has a real one, and otherwise on the CPU. With no
    /// `folders`, nothing lasts beyond this run.
    pub fn new(
        mut editor: Editor,
        render_state: Option<&eframe::egui_wgpu::RenderState>,
        folders: Option<Folders>,
    ) -> Self {
        Self {
            keeper: Keeper::new(folders, &mut editor),
            editor,
            canvas: Canvas::new(render_state),
            files: Files::default(),
            panes: Panes::default(),
            previews: Previews::default(),
            symbols: SymbolPictures::default(),
            views: Default::default(),
            thumbnails: Thumbnails::default(),
            timeline: timeline::Timeline::default(),
            tool_key: None,
            title: String::new(),
            has_theme: false,
            restarts_graphics: false,
        }
    }

    /// The same work and history, for a new window whose canvas is drawn on the CPU.
    fn without_gpu(self) -> Self {
        let Self { mut editor, keeper, .. } = self;
        editor.finish_gesture();
        editor.notice = Some(Notice::Info(
            "The graphics device was restarted. The canvas is now drawn on the CPU.".to_owned(),
        ));
        Self { keeper, ..Self::new(editor, None, None) }
    }

    /// Writes what is unsaved before anything else is let go of, since that may fail too.
    fn rescue(&mut self) {
        std::mem::take(&mut self.keeper).note_work(&self.editor.session, self.files.may_close());
    }

    /// One pass. `pointer` holds the events since the last, in the window's physical pixels.
    pub fn show(&mut self, ui: &mut egui::Ui, pointer: Vec<pen::Event>) {
        let context = ui.ctx().clone();
        if !std::mem::replace(&mut self.has_theme, true) {
            theme::install(&context);
            return context.request_repaint();
        }
        let now = context.input(|input| input.time);
        self.take_input(&context, pointer, now);
        self.editor.tick(now);
        self.thumbnails.update(&context, &self.editor);

        let shows_time = match self.editor.workspace {
            Workspace::Draw => {
                let has_several = self.editor.document().layers.iter().any(|layer| layer.drawings.len() > 1);
                self.editor.view().is_none()
                    && (has_several || self.editor.frame() > 0 || self.editor.playback.is_some())
            }
            Workspace::Rig => false,
            Workspace::Animate => true,
        };
        let mut desk = Desk {
            editor: &mut self.editor,
            previews: &mut self.previews,
            symbols: &mut self.symbols,
            thumbnails: &self.thumbnails,
            queued: Vec::new(),
        };
        panels::menus(ui, &mut desk);
        panels::status(ui, &mut desk);
        if shows_time {
            self.timeline.show(ui, &mut desk);
        }
        panels::options(ui, &mut desk);
        panels::tools(ui, &mut desk);
        panels::side(ui, &mut desk);
        panels::sheet(ui, &mut desk, &mut self.views);
        panels::banner(ui, &mut desk);
        if !self.files.is_busy() && !self.keeper.offer_recovery(&context, desk.editor, &mut self.panes) {
            self.panes.show(&context, &mut desk, &mut self.files);
        }
        for command in desk.queued {
            self.run(command, &context);
            context.request_repaint();
        }
        self.canvas.show(ui, &mut self.editor);

        if context.input(|input| input.viewport().close_requested()) && !self.files.may_close() {
            context.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            self.run(Command::Ask(Request::Quit), &context);
        }
        self.files.show(&context, &mut self.editor);
        self.keeper.note_work(&self.editor.session, self.files.may_close());
        self.keeper.keep(&context, &mut self.editor);
        if self.editor.job().is_some()
            || self.editor.is_finding_gaps()
            || self.editor.is_finding_pairs()
            || self.editor.asked().is_some() && !self.editor.has_draft()
            || self.editor.is_decoding()
        {
            context.request_repaint_after_secs(0.02);
        }
        if let Some(playback) = &self.editor.playback {
            context.request_repaint_after_secs(playback.wait(now, self.editor.document().timing.fps) as f32);
        }
        let session = &self.editor.session;
        let title =
            format!("{}{} – Lightbox", session.name(), if session.has_unsaved_work() { " •" } else { "" });
        if title != self.title {
            context.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    /// A pass of the timeline alone, over the whole window, for the benchmark.
    pub(crate) fn show_timeline_alone(&mut self, ui: &mut egui::Ui) {
        if !std::mem::replace(&mut self.has_theme, true) {
            return theme::install(ui.ctx());
        }
        let Self { editor, previews, symbols, thumbnails, .. } = self;
        self.timeline.fill(ui, &mut Desk { editor, previews, symbols, thumbnails, queued: Vec::new() });
    }

    fn is_open(&self) -> bool {
        !self.files.is_busy() && !self.panes.is_modal() && !self.keeper.is_offering()
    }

    fn readiness(&self, context: &egui::Context) -> inbox::Readiness {
        let is_bare = self.is_open() && !self.panes.floats() && !egui::Popup::is_any_open(context);
        let is_typing = context.text_edit_focused();
        inbox::Readiness {
            canvas: (is_bare && !is_typing).then(|| self.canvas.area() * context.pixels_per_point()),
            is_typing,
        }
    }

    fn take_input(&mut self, context: &egui::Context, pointer: Vec<pen::Event>, now: f64) {
        let is_open = self.is_open();
        self.editor.held = keys::held(context);
        self.editor.latest_samples = pointer.iter().map(|event| event.sample).collect();
        keys::pass_clipboard_keys_to_text(context);
        self.release_tool_key(context, now);
        for (command, key) in
            if is_open { keys::take_commands(context, &self.editor.preferences) } else { Vec::new() }
        {
            if let Command::Use(tool) = command {
                self.editor.borrow_tool(tool);
                self.tool_key = Some((key, now));
            } else {
                self.run(command, context);
            }
        }
        self.canvas.take_pointer(context, &mut self.editor, pointer, is_open);

        let dropped =
            context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        if let Some(path) = dropped.filter(|_| !self.files.is_busy()) {
            self.panes.close(Pane::Welcome);
            self.files.take_dropped(path, context, &mut self.editor);
        }
    }

    fn release_tool_key(&mut self, context: &egui::Context, now: f64) {
        if let Some((_, since)) =
            self.tool_key.take_if(|(key, _)| !context.input(|input| input.key_down(*key)))
        {
            self.editor.return_tool(now - since > LONG_PRESS);
        }
    }

    fn run(&mut self, command: Command, context: &egui::Context) {
        match self.editor.run(command) {
            Some(Command::Ask(request)) => self.files.request(request, context, &mut self.editor),
            Some(Command::Show(pane)) => self.panes.open(pane),
            Some(Command::RestartGraphics) => self.restarts_graphics = true,
            _ => {}
        }
    }
}
