//! The pen on Wayland, through the tablet protocol. It is no pointer there, so the window passes these events
//! on to egui too.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use glam::{DVec2, Vec2};
use octotablet::events::{Event as TabletEvent, ToolEvent};
use octotablet::{Builder, Manager, tool};
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::{Button, Event, Phase, Sample};

/// Linux's code for the lower barrel button.
const BTN_STYLUS: u32 = 0x14b;

pub struct Tablet {
    manager: Manager,
    sample: Sample,
    /// The buttons that are down, the tip among them.
    down: Vec<Button>,
}

impl Tablet {
    /// Nothing unless the window is Wayland's.
    pub fn new(window: &Arc<impl HasDisplayHandle + HasWindowHandle + 'static>) -> Option<Self> {
        Some(Self {
            manager: Builder::new().build_shared(window).ok()?,
            sample: Sample::default(),
            down: Vec::new(),
        })
    }

    /// The events that the display has received since the last call. `scale` is its pixels to a surface unit.
    pub fn pump(&mut self, scale: f64) -> Vec<Event> {
        let (mut events, mut phases) = (Vec::new(), Vec::new());
        // If the connection has failed, so has the window's, which reports it.
        for event in self.manager.pump().into_iter().flatten() {
            let TabletEvent::Tool { tool, event } = event else { continue };
            self.sample.eraser = tool.tool_type == Some(tool::Type::Eraser);
            match event {
                ToolEvent::Pose(pose) => {
                    self.sample.position = Vec2::from(pose.position).as_dvec2() * scale;
                    self.sample.pressure =
                        tool.axes.pressure.map(|_| pose.pressure.get().map_or(0.0, f64::from));
                    self.sample.tilt = pose
                        .tilt
                        .map_or(DVec2::ZERO, |tilt| Vec2::from(tilt).as_dvec2().map(f64::to_degrees));
                    phases.insert(0, Phase::Move);
                }
                ToolEvent::Down => phases.push(Phase::Down(Button::Tip)),
                ToolEvent::Up => phases.push(Phase::Up(Button::Tip)),
                ToolEvent::Button { button_id, pressed } => {
                    let button = if digest(button_id) == digest(BTN_STYLUS) {
                        Button::Middle
                    } else {
                        Button::Secondary
                    };
                    phases.push(if pressed { Phase::Down(button) } else { Phase::Up(button) });
                }
                // octotablet drops an Up that shares its frame with leaving.
                ToolEvent::Out => phases.extend(self.down.iter().copied().map(Phase::Up)),
                // A frame's pose comes after its Down, so nothing is sent until the frame is whole.
                ToolEvent::Frame(_) => {
                    for phase in phases.drain(..) {
                        match phase {
                            Phase::Down(button) => self.down.push(button),
                            Phase::Up(button)
                                if self.down.extract_if(.., |down| *down == button).count() == 0 =>
                            {
                                continue;
                            }
                            _ => {}
                        }
                        events.push(Event { phase, sample: self.sample });
                    }
                }
                _ => {}
            }
        }
        events
    }
}

/// octotablet hides a button's code, but hashes it as that number.
fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
