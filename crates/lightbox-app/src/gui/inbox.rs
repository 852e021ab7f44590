//! Hands the window's input to its passes in the order in which it happened.
//!
//! A pass takes keys, then the pen, then the controls, and egui sees only where the pointer ends up. So when
//! passes are slow, a tap on a brush could land after the stroke that followed it, and a quick drag on a
//! number be lost. The inbox holds back whatever would be mixed up until the next pass.

use std::collections::VecDeque;

use winit::event::{ElementState, WindowEvent};
use winit::window::WindowId;

use crate::pen::{self, Listener, Phase};

enum Item {
    Pen(pen::Event),
    Window(WindowId, Box<WindowEvent>),
}

/// What the last pass left the window ready for.
#[derive(Clone, Copy, Default)]
pub(super) struct Readiness {
    /// Where a press goes to the canvas and to nothing else, in physical pixels.
    pub canvas: Option<egui::Rect>,
    pub is_typing: bool,
}

#[derive(Default)]
pub(super) struct Inbox {
    pub listener: Listener,
    waiting: VecDeque<Item>,
    readiness: Readiness,
    /// For a button that is down, whether it went down on the canvas.
    press_is_on_canvas: Option<bool>,
    next: Pass,
}

/// What the next pass has been given so far.
#[derive(Default)]
struct Pass {
    pen: Vec<pen::Event>,
    has_gesture: bool,
    is_full: bool,
}

impl Inbox {
    /// Keeps an event that is input, and gives back any other.
    pub fn receive(&mut self, window: WindowId, event: WindowEvent) -> Option<WindowEvent> {
        use WindowEvent::*;
        let is_motion = matches!(event, CursorMoved { .. } | AxisMotion { .. });
        match &event {
            // Repeats would pile up, and carry on after the key is let go.
            KeyboardInput { event, .. } if event.repeat && !self.waiting.is_empty() => return None,
            KeyboardInput { .. } | ModifiersChanged(_) | Ime(_) | Focused(_) | CloseRequested => {}
            CursorMoved { .. }
            | AxisMotion { .. }
            | CursorLeft { .. }
            | MouseInput { .. }
            | MouseWheel { .. }
            | Touch(_) => {}
            _ => return Some(event),
        }
        self.listener.window_event(&event);
        self.waiting.extend(self.listener.take(!is_motion).into_iter().map(Item::Pen));
        self.waiting.push_back(Item::Window(window, Box::new(event)));
        None
    }

    /// Reads a pen that has a queue of its own, and gives whether there is one.
    pub fn pump(&mut self) -> bool {
        let Some((window, events)) = self.listener.pump() else { return false };
        self.waiting.extend(
            events
                .into_iter()
                .flat_map(|(pen, mouse)| [Item::Pen(pen), Item::Window(window, Box::new(mouse))]),
        );
        true
    }

    /// The events that egui may now have for its next pass.
    pub fn release(&mut self) -> Vec<(WindowId, WindowEvent)> {
        self.waiting.extend(self.listener.take(true).into_iter().map(Item::Pen));
        let mut released = Vec::new();
        while let Some(item) =
            self.waiting.pop_front_if(|item| self.next.admits(item, self.press_is_on_canvas))
        {
            match item {
                Item::Pen(event) => {
                    if matches!(event.phase, Phase::Down(_)) {
                        let place = event.sample.position.as_vec2().to_array().into();
                        self.press_is_on_canvas =
                            Some(self.readiness.canvas.is_some_and(|canvas| canvas.contains(place)));
                    }
                    self.next.has_gesture |= self.press_is_on_canvas.is_some();
                    self.next.pen.push(event);
                    // egui asks for no pass when only the pressure changes, and what waits behind needs one.
                    self.listener.request_pass();
                }
                Item::Window(window, event) => {
                    self.next.is_full = self.ends_pass(&event);
                    released.push((window, *event));
                }
            }
        }
        released
    }

    fn ends_pass(&mut self, event: &WindowEvent) -> bool {
        match event {
            WindowEvent::MouseInput { state: ElementState::Pressed, .. } => {
                self.press_is_on_canvas == Some(false)
            }
            WindowEvent::MouseInput { .. }
            | WindowEvent::Touch(winit::event::Touch { phase: winit::event::TouchPhase::Ended, .. }) => {
                self.press_is_on_canvas.take() == Some(false)
            }
            WindowEvent::KeyboardInput { event, .. } => {
                let is_letter = matches!(event.logical_key, winit::keyboard::Key::Character(_));
                event.state.is_pressed() && !(self.readiness.is_typing && is_letter)
            }
            _ => false,
        }
    }

    /// Runs a pass on the pen's events, and makes room for the next.
    pub fn pass(&mut self, run: impl FnOnce(Vec<pen::Event>) -> Readiness) {
        self.readiness = run(std::mem::take(&mut self.next).pen);
    }
}

impl Pass {
    fn admits(&self, item: &Item, press_is_on_canvas: Option<bool>) -> bool {
        let must_come_first = match item {
            Item::Pen(event) => matches!(event.phase, Phase::Up(_)) && press_is_on_canvas == Some(false),
            Item::Window(_, event) => {
                matches!(**event, WindowEvent::KeyboardInput { .. } | WindowEvent::ModifiersChanged(_))
            }
        };
        !(self.is_full || must_come_first && self.has_gesture)
    }
}
