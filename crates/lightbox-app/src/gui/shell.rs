//! Opens the native window, and lets the pen layer see its raw events on their way to egui.

use std::cell::RefCell;
use std::error::Error;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use eframe::{EframeWinitApplication, UserEvent};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::inbox::Inbox;
use super::{App, Folders};
use crate::editor::{Editor, Pane, Session};
use crate::pen::Listener;
use crate::speaker::Speaker;

/// Runs the window until it is closed. A `.lightbox` file that does not exist yet starts blank.
pub fn run(file: Option<&Path>) -> Result<(), Box<dyn Error>> {
    let is_new = |path: &Path| {
        !path.exists() && path.extension().is_some_and(|ending| ending == lightbox_io::EXTENSION)
    };
    let (session, losses) = match file {
        None => (Session::blank(), Default::default()),
        Some(path) if is_new(path) => (Session::blank().at(path), Default::default()),
        Some(path) => Session::open(path)?,
    };
    let headless = |reason: &str| {
        let file = file.map_or("FILE".into(), Path::to_string_lossy);
        format!(
            "cannot open a window: {reason}.\nTo draw a frame without one, run:\n    lightbox render {file} -o frame.png"
        )
    };
    let event_loop = EventLoop::<UserEvent>::with_user_event().build().map_err(|error| {
        // winit's message starts with the place in its own source.
        let error = error.to_string();
        headless(&format!(
            "there is no display ({})",
            error.rsplit(": ").next().unwrap_or_default().trim_end_matches('.')
        ))
    })?;

    let inbox = Rc::new(RefCell::new(Inbox::default()));
    inbox.borrow_mut().listener = Listener::new(&event_loop);
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("lightbox")
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([900.0, 560.0]);
    let options = eframe::NativeOptions {
        viewport,
        dithering: false,
        clipboard_shortcuts: false,
        ..Default::default()
    };
    let started = std::cell::Cell::new(false);
    let create: eframe::AppCreator = Box::new(|creation| {
        started.set(true);
        let mut app = App::new(Editor::new(session), creation.wgpu_render_state.as_ref(), Folders::of_user());
        creation.winit_window().into_iter().for_each(|window| inbox.borrow_mut().listener.attach(window));
        if file.is_none() {
            app.panes.open(Pane::Welcome);
        }
        app.files.report(&losses);
        Ok(Box::new(Native { app, inbox: inbox.clone(), speaker: Speaker::default() }))
    });
    let eframe = eframe::create_native("Lightbox", options, create, &event_loop);
    event_loop.run_app(&mut Tap { eframe, inbox: inbox.clone() })?;
    if started.get() {
        Ok(())
    } else {
        Err(headless("no graphics driver (Vulkan, Metal, DirectX 12 or OpenGL) would start").into())
    }
}

struct Native {
    app: App,
    speaker: Speaker,
    inbox: Rc<RefCell<Inbox>>,
}

impl eframe::App for Native {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.inbox.borrow_mut().pass(|pointer| {
            self.app.show(ui, pointer);
            self.speaker.follow(&mut self.app.editor, ui.input(|input| input.time));
            self.app.readiness(ui.ctx())
        });
    }
}

struct Tap<'a> {
    eframe: EframeWinitApplication<'a>,
    inbox: Rc<RefCell<Inbox>>,
}

impl ApplicationHandler<UserEvent> for Tap<'_> {
    fn window_event(&mut self, event_loop: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        let other = self.inbox.borrow_mut().receive(window, event);
        other.into_iter().for_each(|event| self.eframe.window_event(event_loop, window, event));
    }

    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.eframe.resumed(event_loop);
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        self.eframe.new_events(event_loop, cause);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: UserEvent) {
        self.eframe.user_event(event_loop, event);
    }

    fn device_event(&mut self, event_loop: &ActiveEventLoop, device: DeviceId, event: DeviceEvent) {
        self.eframe.device_event(event_loop, device, event);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let has_tablet = self.inbox.borrow_mut().pump();
        let released = self.inbox.borrow_mut().release();
        released.into_iter().for_each(|(window, event)| self.eframe.window_event(event_loop, window, event));
        self.eframe.about_to_wait(event_loop);
        // With no time-out, winit sleeps on through events that are for another queue, as the tablet's are.
        if has_tablet && event_loop.control_flow() == ControlFlow::Wait {
            event_loop.set_control_flow(ControlFlow::wait_duration(Duration::from_secs(3600)));
        }
    }

    fn suspended(&mut self, event_loop: &ActiveEventLoop) {
        self.eframe.suspended(event_loop);
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.eframe.exiting(event_loop);
    }
}
