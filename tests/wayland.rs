//! The Wayland pen layer, against a compositor that has only a seat and a tablet, and offers version 2 of the
//! tablet protocol.

use std::os::unix::net::UnixStream;
use std::ptr::NonNull;
use std::sync::Arc;

use lightbox_app::pen::wayland::Tablet;
use lightbox_app::pen::{Button, Phase};
use wayland_client::protocol::{
    wl_compositor as client_compositor, wl_registry, wl_surface as client_surface,
};
use wayland_client::{Connection, QueueHandle, delegate_noop};
use wayland_protocols::wp::tablet::zv2::server::zwp_tablet_manager_v2::{self, ZwpTabletManagerV2};
use wayland_protocols::wp::tablet::zv2::server::zwp_tablet_seat_v2::ZwpTabletSeatV2;
use wayland_protocols::wp::tablet::zv2::server::zwp_tablet_tool_v2::{
    ButtonState, Capability, Type, ZwpTabletToolV2,
};
use wayland_protocols::wp::tablet::zv2::server::zwp_tablet_v2::{Bustype, ZwpTabletV2};
use wayland_server::protocol::wl_compositor::{self, WlCompositor};
use wayland_server::protocol::wl_seat::WlSeat;
use wayland_server::protocol::wl_surface::WlSurface;
use wayland_server::{Client, DataInit, Dispatch, Display, DisplayHandle, GlobalDispatch, New, Resource};
use winit::raw_window_handle::{self as raw, HandleError, HasDisplayHandle, HasWindowHandle};

#[derive(Default)]
struct Compositor {
    surface: Option<WlSurface>,
    seat: Option<ZwpTabletSeatV2>,
}

impl<I: Resource + 'static> GlobalDispatch<I, ()> for Compositor
where
    Self: Dispatch<I, ()>,
{
    fn bind(_: &mut Self, _: &DisplayHandle, _: &Client, new: New<I>, (): &(), init: &mut DataInit<Self>) {
        init.init(new, ());
    }
}

macro_rules! answer {
    ($($interface:ty $(: $request:pat => $field:ident = $new:ident)?;)+) => {$(
        impl Dispatch<$interface, ()> for Compositor {
            fn request(_state: &mut Self, _: &Client, _: &$interface, _request: <$interface as Resource>::Request, (): &(), _: &DisplayHandle, _init: &mut DataInit<Self>) {
                $(if let $request = _request {
                    _state.$field = Some(_init.init($new, ()));
                })?
            }
        }
    )+};
}

answer! {
    WlCompositor: wl_compositor::Request::CreateSurface { id } => surface = id;
    ZwpTabletManagerV2: zwp_tablet_manager_v2::Request::GetTabletSeat { tablet_seat, .. } => seat = tablet_seat;
    WlSeat; WlSurface; ZwpTabletSeatV2; ZwpTabletV2; ZwpTabletToolV2;
}

/// Stands in for winit: it owns the connection and a surface.
struct Window(Connection);

delegate_noop!(Window: ignore wl_registry::WlRegistry);
delegate_noop!(Window: client_compositor::WlCompositor);
delegate_noop!(Window: ignore client_surface::WlSurface);

impl HasDisplayHandle for Window {
    #[expect(unsafe_code)]
    fn display_handle(&self) -> Result<raw::DisplayHandle<'_>, HandleError> {
        let display = NonNull::new(self.0.backend().display_ptr().cast()).ok_or(HandleError::Unavailable)?;
        // SAFETY: the connection lives as long as this borrow.
        Ok(unsafe { raw::DisplayHandle::borrow_raw(raw::WaylandDisplayHandle::new(display).into()) })
    }
}

impl HasWindowHandle for Window {
    fn window_handle(&self) -> Result<raw::WindowHandle<'_>, HandleError> {
        Err(HandleError::NotSupported)
    }
}

#[test]
#[ignore = "needs libwayland-client"]
fn pressure_tilt_buttons_and_the_eraser_end_come_through_the_tablet_protocol() {
    let (mut display, mut compositor, (near, far)) =
        (Display::<Compositor>::new().unwrap(), Compositor::default(), UnixStream::pair().unwrap());
    let mut handle = display.handle();
    handle.create_global::<Compositor, WlCompositor, ()>(1, ());
    handle.create_global::<Compositor, WlSeat, ()>(1, ());
    handle.create_global::<Compositor, ZwpTabletManagerV2, ()>(2, ());
    let client = handle.insert_client(far, Arc::new(())).unwrap();

    let window = Arc::new(Window(Connection::from_socket(near).unwrap()));
    let queue = window.0.new_event_queue::<Window>();
    let own: QueueHandle<Window> = queue.handle();
    window
        .0
        .display()
        .get_registry(&own, ())
        .bind::<client_compositor::WlCompositor, _, _>(1, 1, &own, ())
        .create_surface(&own, ());
    let mut tablet = Tablet::new(&window).unwrap();
    let mut exchange = |compositor: &mut Compositor| {
        window.0.flush().unwrap();
        display.dispatch_clients(compositor).unwrap();
        display.flush_clients().unwrap();
        // Some rounds have nothing to read.
        let _ = window.0.prepare_read().map(|guard| guard.read());
        tablet.pump(2.0)
    };
    (0..2).for_each(|_| assert!(exchange(&mut compositor).is_empty()));

    let (seat, surface) = (compositor.seat.clone().unwrap(), compositor.surface.clone().unwrap());
    let slab = client.create_resource::<ZwpTabletV2, (), Compositor>(&handle, seat.version(), ()).unwrap();
    seat.tablet_added(&slab);
    if slab.version() >= 2 {
        slab.bustype(Bustype::Usb);
    }
    slab.done();
    let [pen, eraser] = [Type::Pen, Type::Eraser].map(|kind| {
        let tool =
            client.create_resource::<ZwpTabletToolV2, (), Compositor>(&handle, seat.version(), ()).unwrap();
        seat.tool_added(&tool);
        tool._type(kind);
        tool.capability(Capability::Pressure);
        tool.capability(Capability::Tilt);
        tool.done();
        tool
    });
    // Coming in shares a frame with going down, and going out with lifting, as in a quick tap.
    for tool in [&pen, &eraser] {
        tool.proximity_in(1, &slab, &surface);
        tool.motion(10.5, 20.0);
        tool.down(2);
        tool.frame(0);
        tool.motion(30.0, 20.0);
        tool.pressure(65_535);
        tool.tilt(30.0, -45.0);
        tool.button(3, 0x14b + u32::from(tool == &eraser), ButtonState::Pressed);
        tool.frame(1);
        tool.up();
        tool.proximity_out();
        tool.frame(2);
    }
    let events = exchange(&mut compositor);
    let expected = [Button::Middle, Button::Secondary].map(|barrel| {
        [
            Phase::Move,
            Phase::Down(Button::Tip),
            Phase::Move,
            Phase::Down(barrel),
            Phase::Move,
            Phase::Up(Button::Tip),
            Phase::Up(barrel),
        ]
    });
    assert_eq!(events.iter().map(|event| event.phase).collect::<Vec<_>>(), expected.concat());
    let (down, moved) = (events[1].sample, events[2].sample);
    assert_eq!((down.position.to_array(), down.pressure, down.eraser), ([21.0, 40.0], Some(0.0), false));
    assert_eq!(
        (moved.pressure, moved.tilt.round().to_array(), events[8].sample.eraser),
        (Some(1.0), [30.0, -45.0], true)
    );
}
