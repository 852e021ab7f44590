//! Notices that the window's graphics device is gone, as after a driver's reset.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub(super) struct DeviceWatch {
    device: wgpu::Device,
    lost: Arc<AtomicBool>,
}

impl DeviceWatch {
    pub fn new(device: &wgpu::Device, context: &egui::Context) -> Self {
        let lost = Arc::new(AtomicBool::new(false));
        let (flag, context) = (lost.clone(), context.clone());
        device.set_device_lost_callback(move |_, _| {
            flag.store(true, Ordering::Relaxed);
            context.request_repaint();
        });
        Self { device: device.clone(), lost }
    }

    pub fn is_lost(&self) -> bool {
        self.lost.load(Ordering::Relaxed)
    }

    /// Like `is_lost`, once the device has finished its work. wgpu may not tell before that.
    pub fn turns_out_lost(&self) -> bool {
        let wait = || drop(self.device.poll(wgpu::PollType::wait_indefinitely()));
        // Polling a lost device can itself panic.
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(wait)).is_err() || self.is_lost()
    }

    pub fn destroy(&self) {
        self.device.destroy();
    }
}
