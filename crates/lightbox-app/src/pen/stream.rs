//! Joins a platform's pen events with the mouse events that it also sends for them.

use super::{Button, Event, Phase, Sample};

#[derive(Default)]
pub struct Stream {
    events: Vec<Event>,
    /// While the pen is down, mouse events are only its echo.
    pen_is_down: bool,
    mouse_is_down: bool,
    /// Whether the mouse's release is still to come for a press that the pen took over.
    echo_is_down: bool,
}

impl Stream {
    /// An event from a route that only pens use.
    pub fn pen(&mut self, mut event: Event) {
        match event.phase {
            Phase::Down(Button::Tip) => {
                self.pen_is_down = true;
                if std::mem::take(&mut self.mouse_is_down) {
                    // The echo came first. If nothing has read it yet, the pen's contact takes its place.
                    self.echo_is_down = true;
                    match self.events.iter().rposition(|event| event.phase == Phase::Down(Button::Tip)) {
                        Some(press) => self.events.truncate(press),
                        None => event.phase = Phase::Move,
                    }
                }
            }
            Phase::Up(Button::Tip) => self.pen_is_down = false,
            _ => {}
        }
        self.events.push(event);
    }

    /// An event from the route that moves the system's pointer.
    pub fn pointer(&mut self, phase: Phase, sample: Sample) {
        let is_echo = self.pen_is_down || self.echo_is_down;
        match phase {
            Phase::Down(Button::Tip) => {
                (self.mouse_is_down, self.echo_is_down) = (!self.pen_is_down, self.pen_is_down)
            }
            Phase::Up(Button::Tip) => (self.mouse_is_down, self.echo_is_down) = (false, false),
            _ => {}
        }
        if !is_echo {
            self.events.push(Event { phase, sample });
        }
    }

    /// Every event since the last call, in order.
    pub fn take(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }
}
