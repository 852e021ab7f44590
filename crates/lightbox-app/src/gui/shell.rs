//! Opens the native window, and lets the pen layer see its raw events on their way to egui.

use std::cell::RefCell;
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use eframe::{EframeWinitApplication, UserEvent};
use lightbox_core::evaluate::Evaluator;
use lightbox_render::{Image, View, cpu};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::WindowId;

use super::device_watch::DeviceWatch;
use super::inbox::Inbox;
use super::{App, Folders};
use crate::editor::{Editor, Pane, Session};
use crate::pen::Listener;
use crate::speaker::Speaker;

/// After this many lost devices, the window is not opened again.
const MOST_DEVICES: usize = 10;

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
    let mut event_loop = EventLoop::<UserEvent>::with_user_event().build().map_err(|error| {
        // winit's message starts with the place in its own source.
        let error = error.to_string();
        headless(&format!(
            "there is no display ({})",
            error.rsplit(": ").next().unwrap_or_default().trim_end_matches('.')
        ))
    })?;

    let mut first = Some(Editor::new(session));
    let window = Rc::new(RefCell::new(Window::default()));
    for _ in 0..MOST_DEVICES {
        window.borrow_mut().inbox.listener = Listener::new(&event_loop);
        let create: eframe::AppCreator = Box::new(|creation| {
            let (mut own, state) = (window.borrow_mut(), creation.wgpu_render_state.as_ref());
            own.watch = state.map(|state| DeviceWatch::new(&state.device, &creation.egui_ctx));
            creation.winit_window().into_iter().for_each(|native| own.inbox.listener.attach(native));
            if let Some(editor) = first.take() {
                let app = own.app.insert(App::new(editor, state, Folders::of_user()));
                if file.is_none() {
                    app.panes.open(Pane::Welcome);
                }
                app.files.report(&losses);
            }
            Ok(Box::new(Native { window: window.clone(), speaker: Speaker::default() }))
        });
        let eframe = eframe::create_native("Lightbox", options(), create, &event_loop);
        let mut tap = Tap { eframe, window: window.clone(), is_lost: false };
        event_loop.run_app_on_demand(&mut tap)?;
        let Window { app, watch, .. } = window.take();
        if watch.is_none() {
            break;
        } else if !tap.is_lost {
            return Ok(());
        }
        window.borrow_mut().app = app.map(App::without_gpu);
    }
    Err(match first {
        Some(_) => headless("no graphics driver (Vulkan, Metal, DirectX 12 or OpenGL) would start").into(),
        None => {
            "the graphics device was lost and will not start again; the next start offers any unsaved work"
                .into()
        }
    })
}

fn icon() -> egui::IconData {
    let art = lightbox_io::import::svg_from_bytes(include_bytes!("../../../../packaging/lightbox.svg"), None)
        .expect("the icon is an SVG")
        .document;
    let view = View::whole(art.canvas.size(), 1.0).expect("the icon is small");
    let Image { size, pixels } = cpu::render(Evaluator::default().evaluate(&art, 0), view);
    egui::IconData { rgba: pixels.into_flattened(), width: size.x, height: size.y }
}

fn options() -> eframe::NativeOptions {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("lightbox")
        .with_icon(icon())
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([900.0, 560.0]);
    eframe::NativeOptions { viewport, dithering: false, clipboard_shortcuts: false, ..Default::default() }
}

/// What eframe's passes and the event loop share. The app outlives a lost device, and the rest does not.
#[derive(Default)]
struct Window {
    app: Option<App>,
    inbox: Inbox,
    watch: Option<DeviceWatch>,
}

struct Native {
    window: Rc<RefCell<Window>>,
    speaker: Speaker,
}

impl eframe::App for Native {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let Window { app: Some(app), inbox, watch } = &mut *self.window.borrow_mut() else { return };
        inbox.pass(|pointer| {
            app.show(ui, pointer);
            self.speaker.follow(&mut app.editor, ui.input(|input| input.time));
            app.readiness(ui.ctx())
        });
        watch.iter().filter(|_| app.restarts_graphics).for_each(DeviceWatch::destroy);
    }
}

struct Tap<'a> {
    eframe: EframeWinitApplication<'a>,
    window: Rc<RefCell<Window>>,
    is_lost: bool,
}

impl Tap<'_> {
    /// eframe panics when it paints on a lost device, which ends only this window. Any other panic ends the
    /// program, once the work is safe.
    fn guarded(&mut self, event_loop: &ActiveEventLoop, call: impl FnOnce(&mut EframeWinitApplication)) {
        let panic =
            if self.is_lost { None } else { catch_unwind(AssertUnwindSafe(|| call(&mut self.eframe))).err() };
        let Window { app, watch, .. } = &mut *self.window.borrow_mut();
        self.is_lost |=
            watch.as_ref().is_some_and(|watch| watch.is_lost() || panic.is_some() && watch.turns_out_lost());
        if self.is_lost {
            event_loop.exit();
        } else if let Some(panic) = panic {
            app.iter_mut().for_each(App::rescue);
            resume_unwind(panic);
        }
    }
}

impl ApplicationHandler<UserEvent> for Tap<'_> {
    fn window_event(&mut self, event_loop: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        let Some(other) = self.window.borrow_mut().inbox.receive(window, event) else { return };
        self.guarded(event_loop, |eframe| eframe.window_event(event_loop, window, other));
    }

    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.guarded(event_loop, |eframe| eframe.resumed(event_loop));
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        self.guarded(event_loop, |eframe| eframe.new_events(event_loop, cause));
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: UserEvent) {
        self.guarded(event_loop, |eframe| eframe.user_event(event_loop, event));
    }

    fn device_event(&mut self, event_loop: &ActiveEventLoop, device: DeviceId, event: DeviceEvent) {
        self.guarded(event_loop, |eframe| eframe.device_event(event_loop, device, event));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let has_tablet = self.window.borrow_mut().inbox.pump();
        let released = self.window.borrow_mut().inbox.release();
        self.guarded(event_loop, |eframe| {
            released.into_iter().for_each(|(window, event)| eframe.window_event(event_loop, window, event));
            eframe.about_to_wait(event_loop);
        });
        // eframe would wait for one more event before it ends.
        if self.window.borrow().app.as_ref().is_some_and(|app| app.files.may_close()) {
            event_loop.exit();
        }
        // With no time-out, winit sleeps on through events that are for another queue, as the tablet's are.
        if has_tablet && event_loop.control_flow() == ControlFlow::Wait {
            event_loop.set_control_flow(ControlFlow::wait_duration(Duration::from_secs(3600)));
        }
    }

    fn suspended(&mut self, event_loop: &ActiveEventLoop) {
        self.guarded(event_loop, |eframe| eframe.suspended(event_loop));
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.guarded(event_loop, |eframe| eframe.exiting(event_loop));
    }
}
