//! The device on Linux: a PulseAudio or PipeWire server, through its socket.

use std::error::Error;

use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{ChannelMap, PlaybackStreamParams, SampleFormat, SampleSpec};
use pulseaudio::{AsPlaybackSource, Client};

const RATE: u32 = 48_000;
/// The bytes of a left and a right sample.
const PAIR: usize = 8;
/// How far ahead of what is heard the server reads: 30 ms.
const LATENCY: u32 = RATE * PAIR as u32 * 3 / 100;

/// Plays until the result is dropped. `fill` is given samples to write, the number of channels and the rate.
pub fn open(
    mut fill: impl FnMut(&mut [f32], usize, u32) + Send + 'static,
) -> Result<impl Sized, Box<dyn Error>> {
    let client = Client::from_env(c"Lightbox")?;
    let settings = PlaybackStreamParams {
        sample_spec: SampleSpec { format: SampleFormat::Float32Le, channels: 2, sample_rate: RATE },
        channel_map: ChannelMap::stereo(),
        buffer_attr: BufferAttr { target_length: LATENCY, ..BufferAttr::default() },
        flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
        ..PlaybackStreamParams::default()
    };
    let mut samples = Vec::new();
    let source = move |bytes: &mut [u8]| {
        samples.resize(bytes.len() / PAIR * 2, 0.0);
        fill(&mut samples, 2, RATE);
        bytes
            .chunks_exact_mut(4)
            .zip(&samples)
            .for_each(|(bytes, sample)| bytes.copy_from_slice(&sample.to_le_bytes()));
        samples.len() * 4
    };
    let stream = pollster::block_on(client.create_playback_stream(settings, source.as_playback_source()))?;
    Ok((stream, client))
}
