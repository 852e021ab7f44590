//! Spreads a quick tap or drag over several passes.
//!
//! egui sees only where the pointer is at the end of a pass, so it loses a drag that begins and ends within
//! one. A pen is that quick whenever a picture takes long to draw.

use std::collections::VecDeque;

use egui::Event;

#[derive(Default)]
pub(super) struct Trickle {
    waiting: VecDeque<Event>,
    is_down: bool,
}

impl Trickle {
    /// Leaves in `events` what the next pass may see, and gives whether more is waiting.
    pub fn hold_back(&mut self, events: &mut Vec<Event>) -> bool {
        self.waiting.extend(events.drain(..));
        let mut has_dragged = false;
        let is_release = |event: &Event| matches!(event, Event::PointerButton { pressed: false, .. });
        while let Some(event) = self.waiting.pop_front_if(|event| !(has_dragged && is_release(event))) {
            has_dragged |= self.is_down && matches!(event, Event::PointerMoved(_));
            let pressed = if let Event::PointerButton { pressed, .. } = event { Some(pressed) } else { None };
            events.push(event);
            if let Some(pressed) = pressed {
                self.is_down = pressed;
                break;
            }
        }
        !self.waiting.is_empty()
    }
}
