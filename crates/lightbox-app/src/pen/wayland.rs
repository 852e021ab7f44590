//! The pen on Wayland, through version 1 of the tablet protocol. It is no pointer there, so the window passes
//! these events on to egui too.
//!
//! octotablet 0.1 cannot serve here: it binds whatever version the compositor offers, and the first event of
//! version 2 then breaks the window's connection.

use std::any::Any;
use std::sync::Arc;

use glam::DVec2;
use wayland_backend::client::Backend;
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_client::{
    Connection, Dispatch, EventQueue, Proxy, QueueHandle, WEnum, delegate_noop, event_created_child,
};
use wayland_protocols::wp::tablet::zv2::client::{
    zwp_tablet_manager_v2::ZwpTabletManagerV2, zwp_tablet_pad_group_v2 as group,
    zwp_tablet_pad_ring_v2::ZwpTabletPadRingV2, zwp_tablet_pad_strip_v2::ZwpTabletPadStripV2,
    zwp_tablet_pad_v2 as pad, zwp_tablet_seat_v2 as seat, zwp_tablet_tool_v2 as tool,
    zwp_tablet_v2::ZwpTabletV2,
};
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};

use super::{Button, Event, Phase, Sample};

/// Linux's code for the lower barrel button.
const BTN_STYLUS: u32 = 0x14b;
const FULL_PRESSURE: f64 = 65_535.0;

pub struct Tablet {
    queue: EventQueue<State>,
    state: State,
    /// Owns the display. It is last, so that it is dropped after the queue.
    _window: Arc<dyn Any>,
}

#[derive(Default)]
struct State {
    /// The address of the window's surface. Its decorations have others.
    surface: Option<usize>,
    seat: Option<WlSeat>,
    manager: Option<ZwpTabletManagerV2>,
    tools: Vec<(tool::ZwpTabletToolV2, Pen)>,
    events: Vec<Event>,
}

#[derive(Default)]
struct Pen {
    sample: Sample,
    is_over_window: bool,
    /// The presses and releases of the frame in progress. Its axes may come after them.
    changes: Vec<Phase>,
    down: Vec<Button>,
}

impl Tablet {
    /// Nothing unless the window is Wayland's.
    #[expect(unsafe_code)]
    pub fn new(window: &Arc<impl HasDisplayHandle + HasWindowHandle + 'static>) -> Option<Self> {
        let RawDisplayHandle::Wayland(handle) = window.display_handle().ok()?.as_raw() else { return None };
        // SAFETY: the display lives as long as the window, which this keeps.
        let connection = Connection::from_backend(unsafe {
            Backend::from_foreign_display(handle.display.as_ptr().cast())
        });
        let queue = connection.new_event_queue();
        connection.display().get_registry(&queue.handle(), ());
        let surface = match window.window_handle().map(|handle| handle.as_raw()) {
            Ok(RawWindowHandle::Wayland(handle)) => Some(handle.surface.as_ptr() as usize),
            _ => None,
        };
        Some(Self { queue, state: State { surface, ..State::default() }, _window: window.clone() })
    }

    /// The events that the display has received since the last call. `scale` is its pixels to a surface unit.
    pub fn pump(&mut self, scale: f64) -> Vec<Event> {
        // If the connection has failed, so has the window's, which reports it.
        let _ = self.queue.dispatch_pending(&mut self.state);
        self.state.events.iter_mut().for_each(|event| event.sample.position *= scale);
        std::mem::take(&mut self.state.events)
    }
}

impl Dispatch<WlRegistry, ()> for State {
    fn event(
        state: &mut Self,
        registry: &WlRegistry,
        event: wl_registry::Event,
        (): &(),
        _: &Connection,
        queue: &QueueHandle<Self>,
    ) {
        let wl_registry::Event::Global { name, interface, .. } = event else { return };
        match interface.as_str() {
            "wl_seat" if state.seat.is_none() => state.seat = Some(registry.bind(name, 1, queue, ())),
            "zwp_tablet_manager_v2" if state.manager.is_none() => {
                state.manager = Some(registry.bind(name, 1, queue, ()))
            }
            _ => return,
        }
        if let (Some(manager), Some(seat)) = (&state.manager, &state.seat) {
            manager.get_tablet_seat(seat, queue, ());
        }
    }
}

impl Dispatch<tool::ZwpTabletToolV2, ()> for State {
    fn event(
        state: &mut Self,
        source: &tool::ZwpTabletToolV2,
        event: tool::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        let index = state.tools.iter().position(|(known, _)| known == source).unwrap_or_else(|| {
            state.tools.push((source.clone(), Pen::default()));
            state.tools.len() - 1
        });
        let pen = &mut state.tools[index].1;
        match event {
            tool::Event::Type { tool_type } => {
                pen.sample.eraser = tool_type == WEnum::Value(tool::Type::Eraser)
            }
            tool::Event::Capability { capability: WEnum::Value(tool::Capability::Pressure) } => {
                pen.sample.pressure = Some(0.0)
            }
            tool::Event::ProximityIn { surface, .. } => {
                pen.is_over_window = state.surface.is_none_or(|own| own == surface.id().as_ptr() as usize);
                pen.sample.pressure = pen.sample.pressure.map(|_| 0.0);
            }
            tool::Event::Motion { x, y } => pen.sample.position = DVec2::new(x, y),
            tool::Event::Pressure { pressure } => {
                pen.sample.pressure = Some(f64::from(pressure) / FULL_PRESSURE)
            }
            tool::Event::Tilt { tilt_x, tilt_y } => pen.sample.tilt = DVec2::new(tilt_x, tilt_y),
            tool::Event::Down { .. } => pen.changes.push(Phase::Down(Button::Tip)),
            tool::Event::Up => pen.changes.push(Phase::Up(Button::Tip)),
            tool::Event::Button { button, state, .. } => {
                let button = if button == BTN_STYLUS { Button::Middle } else { Button::Secondary };
                pen.changes.push(if state == WEnum::Value(tool::ButtonState::Pressed) {
                    Phase::Down(button)
                } else {
                    Phase::Up(button)
                });
            }
            // Whatever is still down when the pen leaves is let go.
            tool::Event::ProximityOut => {
                pen.changes.extend([Button::Tip, Button::Middle, Button::Secondary].map(Phase::Up))
            }
            tool::Event::Frame { .. } => pen.finish_frame(&mut state.events),
            tool::Event::Removed => state.tools.remove(index).0.destroy(),
            _ => {}
        }
    }
}

impl Pen {
    fn finish_frame(&mut self, events: &mut Vec<Event>) {
        for phase in [Phase::Move].into_iter().chain(self.changes.drain(..)).filter(|_| self.is_over_window) {
            match phase {
                Phase::Down(button) => self.down.push(button),
                Phase::Up(button) if self.down.extract_if(.., |down| *down == button).count() == 0 => {
                    continue;
                }
                _ => {}
            }
            events.push(Event { phase, sample: self.sample });
        }
    }
}

/// Objects whose events only announce others.
macro_rules! announce {
    ($($parent:ty: $($opcode:path => $child:ty),+;)+) => {$(
        impl Dispatch<$parent, ()> for State {
            fn event(_: &mut Self, _: &$parent, _: <$parent as Proxy>::Event, (): &(), _: &Connection, _: &QueueHandle<Self>) {}
            event_created_child!(State, $parent, [$($opcode => ($child, ())),+]);
        }
    )+};
}

announce! {
    seat::ZwpTabletSeatV2: seat::EVT_TABLET_ADDED_OPCODE => ZwpTabletV2, seat::EVT_TOOL_ADDED_OPCODE => tool::ZwpTabletToolV2,
        seat::EVT_PAD_ADDED_OPCODE => pad::ZwpTabletPadV2;
    pad::ZwpTabletPadV2: pad::EVT_GROUP_OPCODE => group::ZwpTabletPadGroupV2;
    group::ZwpTabletPadGroupV2: group::EVT_RING_OPCODE => ZwpTabletPadRingV2, group::EVT_STRIP_OPCODE => ZwpTabletPadStripV2;
}

delegate_noop!(State: ignore WlSeat);
delegate_noop!(State: ignore ZwpTabletManagerV2);
delegate_noop!(State: ignore ZwpTabletV2);
delegate_noop!(State: ignore ZwpTabletPadRingV2);
delegate_noop!(State: ignore ZwpTabletPadStripV2);
