//! Reads the pointer from a window's raw events, which hold more than egui passes on.

use std::sync::Arc;

use glam::DVec2;
use winit::event::{DeviceId, ElementState, Force, MouseButton, Touch, TouchPhase, WindowEvent};
use winit::window::{Window, WindowId};

use super::{Button, Event, Phase, Sample, Stream};

const BUTTONS: [(Button, MouseButton); 3] = [
    (Button::Tip, MouseButton::Left),
    (Button::Middle, MouseButton::Middle),
    (Button::Secondary, MouseButton::Right),
];

#[derive(Default)]
pub struct Listener {
    stream: Stream,
    pointer: Sample,
    /// Whether `pointer` has changed since it was last sent. On X11 one motion arrives as a position and then
    /// an event for each axis, so it is whole only when something else begins.
    unsent: bool,
    last_axis: Option<u32>,
    /// The touch that is down.
    touch: Option<u64>,
    #[cfg(target_os = "linux")]
    axes: Option<super::x11::Axes>,
    #[cfg(target_os = "linux")]
    tablet: Option<super::wayland::Tablet>,
    #[cfg(target_os = "macos")]
    monitor: Option<super::macos::Monitor>,
    window: Option<Arc<Window>>,
}

impl Listener {
    pub fn new(#[allow(unused_variables)] event_loop: &winit::event_loop::EventLoop<impl Sized>) -> Self {
        #[cfg(target_os = "linux")]
        if winit::platform::x11::EventLoopExtX11::is_x11(event_loop) {
            let axes = super::x11::Axes::connect();
            let axes =
                axes.inspect_err(|error| eprintln!("lightbox: a pen will work as a mouse: {error}")).ok();
            return Self { axes, ..Self::default() };
        }
        Self::default()
    }

    /// Starts the routes that need the window to exist.
    pub fn attach(&mut self, window: &Arc<Window>) {
        #[cfg(target_os = "linux")]
        {
            self.tablet = super::wayland::Tablet::new(window);
        }
        #[cfg(target_os = "macos")]
        {
            self.monitor = Some(super::macos::Monitor::install());
        }
        self.window = Some(window.clone());
    }

    pub fn request_pass(&self) {
        self.window.iter().for_each(|window| window.request_redraw());
    }

    /// Where the pen has a queue of its own, reads that, and gives each event with the mouse event that
    /// lets the pen work the controls.
    pub fn pump(&mut self) -> Option<(WindowId, Vec<(Event, WindowEvent)>)> {
        #[cfg(target_os = "linux")]
        if let (Some(tablet), Some(window)) = (&mut self.tablet, &self.window) {
            let events = tablet.pump(window.scale_factor());
            return Some((window.id(), events.into_iter().map(|event| (event, as_mouse(event))).collect()));
        }
        None
    }

    pub fn window_event(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::CursorMoved { position, .. } => {
                self.begin_motion();
                self.pointer.position = DVec2::new(position.x, position.y);
            }
            WindowEvent::AxisMotion { axis, value, .. } => {
                if !self.unsent || self.last_axis.is_some_and(|last| last >= axis) {
                    self.begin_motion();
                }
                self.last_axis = Some(axis);
                #[cfg(target_os = "linux")]
                if let Some(axes) = &self.axes {
                    axes.read(axis, value, &mut self.pointer);
                }
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let Some(&(button, _)) = BUTTONS.iter().find(|pair| pair.1 == button) else { return };
                self.send_motion();
                self.follow_device();
                let phase =
                    if state == ElementState::Pressed { Phase::Down(button) } else { Phase::Up(button) };
                self.stream.pointer(phase, self.pointer);
            }
            WindowEvent::Touch(touch) => self.touch(touch),
            _ => {}
        }
    }

    /// Every event since the last call, in order. The latest motion comes too only if it `is_whole`.
    pub fn take(&mut self, is_whole: bool) -> Vec<Event> {
        if is_whole {
            self.send_motion();
        }
        self.stream.take()
    }

    fn begin_motion(&mut self) {
        self.send_motion();
        self.follow_device();
        self.unsent = true;
    }

    fn send_motion(&mut self) {
        self.last_axis = None;
        if std::mem::take(&mut self.unsent) {
            self.stream.pointer(Phase::Move, self.pointer);
        }
    }

    fn follow_device(&mut self) {
        #[cfg(target_os = "linux")]
        if let Some(axes) = &mut self.axes {
            axes.follow_device(&mut self.pointer);
        }
        #[cfg(target_os = "macos")]
        if let Some(monitor) = &self.monitor {
            monitor.follow_device(&mut self.pointer);
        }
    }

    /// Windows reports a pen as a touch with force, and its hover as `Moved`.
    fn touch(&mut self, touch: Touch) {
        // A finger has no force, and a palm that rests beside the pen must not draw.
        let pressure = touch.force.as_ref().map(Force::normalized);
        if pressure.is_none()
            && self.touch != Some(touch.id)
            && (self.touch.is_some() || touch.phase != TouchPhase::Moved)
        {
            return;
        }
        let phase = match (touch.phase, self.touch) {
            (TouchPhase::Started | TouchPhase::Moved, None)
                if pressure.is_some_and(|pressure| pressure > 0.0) =>
            {
                self.touch = Some(touch.id);
                Phase::Down(Button::Tip)
            }
            (TouchPhase::Ended | TouchPhase::Cancelled, Some(_)) => {
                self.touch = None;
                Phase::Up(Button::Tip)
            }
            _ => Phase::Move,
        };
        let position = DVec2::new(touch.location.x, touch.location.y);
        let sample = Sample { position, pressure: Some(pressure.unwrap_or(0.0)), ..Sample::default() };
        self.stream.pen(Event { phase, sample });
    }
}

#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
fn as_mouse(Event { phase, sample }: Event) -> WindowEvent {
    let device_id = DeviceId::dummy();
    let click = |state, button: Button| WindowEvent::MouseInput {
        device_id,
        state,
        button: BUTTONS[button as usize].1,
    };
    match phase {
        Phase::Move => WindowEvent::CursorMoved { device_id, position: sample.position.to_array().into() },
        Phase::Down(button) => click(ElementState::Pressed, button),
        Phase::Up(button) => click(ElementState::Released, button),
    }
}
