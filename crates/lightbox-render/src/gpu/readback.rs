//! Draws a picture of any size on the GPU and brings it back.

use glam::UVec2;
use lightbox_core::evaluate::DisplayList;

use super::{Canvas, Gpu, GpuError, checked};
use crate::{Image, View};

/// The side of the squares that a picture is drawn in. Small coordinates also keep f32 precise.
const PART: u32 = 2048;

pub fn render(gpu: &Gpu, list: &DisplayList, view: View) -> Result<Image, GpuError> {
    let (mut image, mut canvas) = (Image::clear(view.size), Canvas::new(gpu.clone()));
    for y in (0..view.size.y).step_by(PART as usize) {
        for x in (0..view.size.x).step_by(PART as usize) {
            let corner = UVec2::new(x, y);
            canvas.draw(list.clone(), view.part(corner, (view.size - corner).min(UVec2::splat(PART))))?;
            let part = canvas.read()?;
            let rows = image.pixels.chunks_mut(view.size.x as usize).skip(y as usize);
            for (row, part) in rows.zip(part.pixels.chunks(part.size.x as usize)) {
                row[x as usize..][..part.len()].copy_from_slice(part);
            }
        }
    }
    Ok(image)
}

impl Canvas {
    /// Waits for the picture, and copies it from the GPU.
    pub fn read(&self) -> Result<Image, GpuError> {
        let (device, extent) = (&self.gpu.device, self.texture.size());
        let row_bytes = (extent.width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        checked(device, || {
            let buffer = device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("readback"),
                size: u64::from(row_bytes) * u64::from(extent.height),
                usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
                mapped_at_creation: false,
            });
            let layout = wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(row_bytes),
                rows_per_image: None,
            };
            let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
            encoder.copy_texture_to_buffer(
                self.texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                extent,
            );
            self.gpu.queue.submit([encoder.finish()]);
            // A failure to map shows when the range is asked for.
            buffer.map_async(wgpu::MapMode::Read, .., drop);
            self.gpu.wait()?;
            let bytes = buffer.get_mapped_range(..).map_err(|error| GpuError::Device(error.to_string()))?;
            let rows =
                bytes.chunks(row_bytes as usize).flat_map(|row| &row.as_chunks().0[..extent.width as usize]);
            Ok(Image { size: UVec2::new(extent.width, extent.height), pixels: rows.copied().collect() })
        })
    }
}
