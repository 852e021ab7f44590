//! The device on Windows and macOS: the system's default output.

use std::error::Error;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

/// Plays until the result is dropped. `fill` is given samples to write, the number of channels and the rate.
pub fn open(
    mut fill: impl FnMut(&mut [f32], usize, u32) + Send + 'static,
) -> Result<impl Sized, Box<dyn Error>> {
    let device = cpal::default_host().default_output_device().ok_or("the system has no output")?;
    let settings = device.default_output_config()?.config();
    let (channels, rate) = (usize::from(settings.channels), settings.sample_rate);
    let source = move |out: &mut [f32], _: &cpal::OutputCallbackInfo| fill(out, channels, rate);
    let stream =
        device.build_output_stream(settings, source, |error| eprintln!("lightbox: sound: {error}"), None)?;
    stream.play()?;
    Ok(stream)
}
