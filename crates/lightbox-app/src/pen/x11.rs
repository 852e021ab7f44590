//! Says what the axes of X11's pointer mean.
//!
//! winit reports the valuators of the master pointer by number, and the master takes on the valuators of
//! whichever device last moved it. A second connection follows those changes through XInput2.

use std::error::Error;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{
    ConnectionExt as _, Device, DeviceClass, DeviceType, EventMask, Fp3232, XIEventMask,
};
use x11rb::protocol::xproto::{Atom, ConnectionExt as _};
use x11rb::rust_connection::RustConnection;

use super::Sample;

/// The labels of pressure and of the two tilts.
const LABELS: [&str; 3] = ["Abs Pressure", "Abs Tilt X", "Abs Tilt Y"];
/// Drivers give tilt in degrees, or in a range that stands for this many each way.
const FULL_TILT: f64 = 64.0;

#[derive(Clone, Copy)]
struct Axis {
    number: u32,
    min: f64,
    max: f64,
}

pub(super) struct Axes {
    connection: RustConnection,
    labels: [Atom; 3],
    /// In the order of `LABELS`, for the device that last moved the pointer.
    axes: [Option<Axis>; 3],
    eraser: bool,
}

impl Axes {
    pub fn connect() -> Result<Self, Box<dyn Error>> {
        let (connection, screen) = RustConnection::connect(None)?;
        connection.xinput_xi_query_version(2, 2)?.reply()?;
        let mask = EventMask { deviceid: Device::ALL_MASTER.into(), mask: vec![XIEventMask::DEVICE_CHANGED] };
        connection.xinput_xi_select_events(connection.setup().roots[screen].root, &[mask])?.check()?;
        let mut labels = [0; 3];
        for (atom, label) in labels.iter_mut().zip(LABELS) {
            *atom = connection.intern_atom(false, label.as_bytes())?.reply()?.atom;
        }
        let masters = connection.xinput_xi_query_device(Device::ALL_MASTER)?.reply()?.infos;
        let mut axes = Self { connection, labels, axes: [None; 3], eraser: false };
        if let Some(pointer) = masters.iter().find(|master| master.type_ == DeviceType::MASTER_POINTER) {
            axes.adopt(&pointer.classes);
        }
        Ok(axes)
    }

    /// Makes `pointer` a pen or a mouse, as the device in use is. A pen starts with no pressure.
    pub fn follow_device(&mut self, pointer: &mut Sample) {
        while let Ok(Some(event)) = self.connection.poll_for_event() {
            // The master keyboard changes too, and has no valuators.
            if let Event::XinputDeviceChanged(changed) = event
                && changed.classes.iter().any(|class| class.data.as_valuator().is_some())
            {
                self.adopt(&changed.classes);
                *pointer = Sample { position: pointer.position, ..Sample::default() };
            }
        }
        pointer.pressure = self.axes[0].map(|_| pointer.pressure.unwrap_or(0.0));
        pointer.eraser = self.eraser;
    }

    pub fn read(&self, number: u32, value: f64, pointer: &mut Sample) {
        let [pressure, tilt_x, tilt_y] = self.axes.map(|axis| axis.filter(|axis| axis.number == number));
        let share = |axis: Axis| ((value - axis.min) / (axis.max - axis.min)).clamp(0.0, 1.0);
        let degrees = |axis: Axis| match axis.min < 0.0 && axis.max <= 90.0 {
            true => value.clamp(-90.0, 90.0),
            false => (share(axis) * 2.0 - 1.0) * FULL_TILT,
        };
        pointer.pressure = pressure.map(share).or(pointer.pressure);
        pointer.tilt.x = tilt_x.map_or(pointer.tilt.x, degrees);
        pointer.tilt.y = tilt_y.map_or(pointer.tilt.y, degrees);
    }

    fn adopt(&mut self, classes: &[DeviceClass]) {
        let number = |fixed: Fp3232| f64::from(fixed.integral) + f64::from(fixed.frac) / 2f64.powi(32);
        self.axes = self.labels.map(|label| {
            let valuator = classes
                .iter()
                .filter_map(|class| class.data.as_valuator())
                .find(|axis| axis.label == label)?;
            let axis =
                Axis { number: valuator.number.into(), min: number(valuator.min), max: number(valuator.max) };
            (axis.max > axis.min).then_some(axis)
        });
        // Each driver makes the eraser end a device of its own, and says so only in its name.
        let source = classes
            .first()
            .and_then(|class| self.connection.xinput_xi_query_device(class.sourceid).ok()?.reply().ok());
        let is_eraser = |name: &[u8]| String::from_utf8_lossy(name).to_lowercase().contains("eraser");
        self.eraser = source.is_some_and(|source| source.infos.iter().any(|info| is_eraser(&info.name)));
    }
}
