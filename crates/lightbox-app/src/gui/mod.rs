//! The window. Panels read the editor and queue commands, which run once the pass is laid out.

mod canvas;
mod dialogs;
mod files;
mod keys;
mod panels;
mod shell;
mod theme;
mod timeline;
mod trickle;
mod widgets;

use canvas::Canvas;
use files::Files;
pub use shell::run;

use crate::editor::{Command, Editor, Request};
use crate::pen;

pub struct App {
    pub editor: Editor,
    canvas: Canvas,
    files: Files,
    title: String,
    has_theme: bool,
}

/// What a panel works with.
struct Desk<'a> {
    editor: &'a mut Editor,
    queued: Vec<Command>,
}

impl Desk<'_> {
    /// An icon button that runs a command.
    fn button(&mut self, ui: &mut egui::Ui, icon: lucide_icons::Icon, command: Command, side: f32, on: bool) {
        let button = |ui: &mut egui::Ui| widgets::icon_button(ui, icon, command.info().label, side, on);
        let response = ui.add_enabled(self.editor.can_run(command), button);
        if response.on_hover_text(keys::tooltip(command)).clicked() {
            self.queued.push(command);
        }
    }
}

impl App {
    /// The canvas is drawn on the GPU if `render_state` has a real one, and otherwise on the CPU.
    pub fn new(editor: Editor, render_state: Option<&eframe::egui_wgpu::RenderState>) -> Self {
        Self {
            editor,
            canvas: Canvas::new(render_state),
            files: Files::default(),
            title: String::new(),
            has_theme: false,
        }
    }

    /// One pass. `pointer` holds the events since the last, in the window's physical pixels.
    pub fn show(&mut self, ui: &mut egui::Ui, pointer: Vec<pen::Event>) {
        let context = ui.ctx().clone();
        if !std::mem::replace(&mut self.has_theme, true) {
            theme::install(&context);
            return context.request_repaint();
        }
        let now = context.input(|input| input.time);
        self.editor.held = keys::held(&context);
        // The pen comes before the keys, so that Undo straight after a stroke finds that stroke.
        self.canvas.take_pointer(&context, &mut self.editor, pointer, !self.files.is_busy());
        if !self.files.is_busy() {
            keys::take_commands(&context).into_iter().for_each(|command| self.run(command, &context));
        }
        self.editor.tick(now);

        let mut desk = Desk { editor: &mut self.editor, queued: Vec::new() };
        panels::menus(ui, &mut desk);
        panels::status(ui, &mut desk);
        timeline::show(ui, &mut desk);
        panels::tools(ui, &mut desk);
        panels::side(ui, &mut desk);
        panels::options(ui, &mut desk);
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

    fn run(&mut self, command: Command, context: &egui::Context) {
        if let Some(request) = self.editor.run(command) {
            self.files.request(request, context, &mut self.editor);
        }
    }
}
