//! The pen on macOS. It moves the pointer, and a local monitor reads the rest from each event on its way to
//! the window. This file has not been run on a Mac.

use std::cell::Cell;
use std::ptr::NonNull;
use std::rc::Rc;

use block2::RcBlock;
use glam::DVec2;
use objc2_app_kit::{NSEvent, NSEventMask, NSEventSubtype, NSEventType, NSPointingDeviceType};

use super::Sample;

/// AppKit gives tilt from -1 to 1, with y upward.
const FULL_TILT: DVec2 = DVec2::new(60.0, -60.0);

pub(super) struct Monitor(Rc<Cell<Sample>>);

impl Monitor {
    /// The monitor stays for the life of the program.
    #[expect(unsafe_code)]
    pub fn install() -> Self {
        let latest = Rc::new(Cell::new(Sample::default()));
        let shared = latest.clone();
        let handler = RcBlock::new(move |event: NonNull<NSEvent>| {
            // SAFETY: AppKit keeps the event alive while the handler runs.
            shared.set(read(unsafe { event.as_ref() }, shared.get()));
            event.as_ptr()
        });
        NSEvent::setMouseCoalescingEnabled(false);
        // SAFETY: the handler gives back the event that it was given.
        std::mem::forget(unsafe {
            NSEvent::addLocalMonitorForEventsMatchingMask_handler(NSEventMask::Any, &handler)
        });
        Self(latest)
    }

    pub fn follow_device(&self, pointer: &mut Sample) {
        *pointer = Sample { position: pointer.position, ..self.0.get() };
    }
}

/// Asking an event for what its type lacks raises an exception, so the type is checked first.
fn read(event: &NSEvent, last: Sample) -> Sample {
    let kind = event.r#type();
    let pointing = [
        NSEventType::MouseMoved,
        NSEventType::LeftMouseDown,
        NSEventType::LeftMouseDragged,
        NSEventType::LeftMouseUp,
    ];
    let subtype = pointing.contains(&kind).then(|| event.subtype());
    if kind == NSEventType::TabletProximity || subtype == Some(NSEventSubtype::TabletProximity) {
        Sample {
            eraser: event.isEnteringProximity() && event.pointingDeviceType() == NSPointingDeviceType::Eraser,
            ..last
        }
    } else if subtype == Some(NSEventSubtype::TabletPoint) {
        let (tilt, pressure) =
            (event.tilt(), if kind == NSEventType::MouseMoved { 0.0 } else { event.pressure().into() });
        Sample { pressure: Some(pressure), tilt: DVec2::new(tilt.x, tilt.y) * FULL_TILT, ..last }
    } else if subtype.is_some() {
        Sample::default()
    } else {
        last
    }
}
