//! The GPU back end: one compute pass places the dabs, and one draws the tiles.
//!
//! Each shader is the twin of the file of its name under `cpu/`.

mod device;
mod readback;
mod resident;
mod scene;

pub use device::Gpu;
use device::checked;
use glam::UVec2;
use lightbox_core::evaluate::DisplayList;
pub use readback::render;
use resident::Resident;
use scene::{Job, Scene};

use crate::binning::Bins;
use crate::damage::Shown;
use crate::{Tiles, View};

/// Runs placed by one workgroup, and workgroups in one tile.
const RUNS_PER_WORKGROUP: usize = 16;
const WORKGROUPS_PER_TILE: u32 = 64;
/// wgpu's default limit on workgroups along one axis.
const MOST_WORKGROUPS: usize = 65_535;

#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    #[error("no GPU or software Vulkan driver was found; use the CPU back end")]
    NoAdapter(#[from] wgpu::RequestAdapterError),
    #[error("the GPU cannot run compute shaders: {0}")]
    NoDevice(#[from] wgpu::RequestDeviceError),
    #[error("the GPU stopped answering: {0}")]
    Lost(#[from] wgpu::PollError),
    #[error("the GPU failed: {0}")]
    Device(String),
    #[error("more dabs fall on one tile than the GPU's buffers hold; use the CPU back end")]
    TooDense,
}

/// A texture that is kept up to date by redrawing only the tiles that change.
pub struct Canvas {
    gpu: Gpu,
    texture: wgpu::Texture,
    shown: Shown,
    batches: Batches,
}

impl Canvas {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            texture: new_texture(&gpu, UVec2::ONE),
            gpu,
            shown: Shown::default(),
            batches: Batches::default(),
        }
    }

    /// The pixels of an `Image`, as `Rgba8Unorm`. A new size makes a new texture.
    pub fn texture(&self) -> &wgpu::Texture {
        &self.texture
    }

    /// Makes the next `draw` redo every pixel. Dabs in bind space stay on the GPU.
    pub fn forget(&mut self) {
        self.shown.forget();
    }

    /// Submits the work that brings the texture up to date, and gives the tiles that it redraws.
    pub fn draw(&mut self, list: DisplayList, view: View) -> Result<Tiles, GpuError> {
        let drawn = checked(&self.gpu.device, || {
            if UVec2::new(self.texture.width(), self.texture.height()) != view.size {
                self.texture = new_texture(&self.gpu, view.size);
            }
            let (tiles, list) = self.shown.replace(list, view);
            let job = Job { list, view: &view, tiles: &tiles, bins: &Bins::new(list, &view, &tiles) };
            let target = self.texture.create_view(&wgpu::TextureViewDescriptor::default());
            for indices in tiles.indices().collect::<Vec<_>>().chunks(MOST_WORKGROUPS) {
                self.batches.draw(&self.gpu, &job, indices, &target)?;
            }
            Ok(tiles)
        });
        drawn.inspect_err(|_| (self.shown, self.batches) = Default::default())
    }
}

fn new_texture(gpu: &Gpu, size: UVec2) -> wgpu::Texture {
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("picture"),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::STORAGE_BINDING
            | wgpu::TextureUsages::TEXTURE_BINDING
            | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    })
}

/// The buffers that batches of tiles pass through.
#[derive(Default)]
struct Batches {
    scene: Scene,
    resident: Resident,
    /// By binding, as in scene.wgsl.
    buffers: [Option<wgpu::Buffer>; 6],
}

const RESIDENT: usize = 1;

impl Batches {
    /// Draws the tiles in one batch if their data fits the buffers, and otherwise in halves.
    fn draw(
        &mut self,
        gpu: &Gpu,
        job: &Job,
        indices: &[usize],
        target: &wgpu::TextureView,
    ) -> Result<(), GpuError> {
        self.scene.pack(job, indices, &mut self.resident);
        let room = self.buffers[RESIDENT].as_ref().map_or(0, |buffer| buffer.size() as usize);
        if self.resident.uploaded > 0 && self.resident.words() * 4 > room {
            // The buffer is full, perhaps of strokes that are gone. Start it again with only these.
            self.resident = Resident::default();
            self.scene.pack(job, indices, &mut self.resident);
        }
        let Scene { globals, words, items, runs, placed } = &self.scene;
        let contents: [&[u8]; 5] = [
            bytemuck::bytes_of(globals),
            bytemuck::cast_slice(&self.resident.pending),
            bytemuck::cast_slice(words),
            bytemuck::cast_slice(items),
            bytemuck::cast_slice(runs),
        ];
        let mut sizes: Vec<usize> = contents.iter().map(|bytes| bytes.len()).chain([placed * 16]).collect();
        sizes[RESIDENT] = self.resident.words() * 4;
        let workgroups = runs.len().div_ceil(RUNS_PER_WORKGROUP);
        if sizes.iter().any(|&size| size > gpu.buffer_limit) || workgroups > MOST_WORKGROUPS {
            self.resident = Resident::default();
            let (first, second) = indices.split_at(indices.len() / 2);
            if first.is_empty() {
                return Err(GpuError::TooDense);
            }
            return self.draw(gpu, job, first, target).and_then(|()| self.draw(gpu, job, second, target));
        }

        let mut entries = Vec::new();
        for (binding, (slot, size)) in self.buffers.iter_mut().zip(sizes).enumerate() {
            let buffer = reserve(gpu, slot, size, binding == 0);
            let offset = if binding == RESIDENT { self.resident.uploaded as u64 * 4 } else { 0 };
            gpu.queue.write_buffer(buffer, offset, contents.get(binding).copied().unwrap_or_default());
            entries
                .push(wgpu::BindGroupEntry { binding: binding as u32, resource: buffer.as_entire_binding() });
        }
        entries
            .push(wgpu::BindGroupEntry { binding: 6, resource: wgpu::BindingResource::TextureView(target) });
        self.resident.uploaded += std::mem::take(&mut self.resident.pending).len();

        let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        let stages = [
            (&gpu.place, &entries[..6], (workgroups as u32, 1)),
            (&gpu.draw, &entries[..], (WORKGROUPS_PER_TILE, indices.len() as u32)),
        ];
        for (pipeline, entries, (x, y)) in stages {
            let layout = &pipeline.get_bind_group_layout(0);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(
                0,
                &gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }),
                &[],
            );
            pass.dispatch_workgroups(x, y, 1);
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        Ok(())
    }
}

/// The buffer in `slot`, which is replaced by an empty and roomier one if it holds less than `size` bytes.
fn reserve<'a>(
    gpu: &Gpu,
    slot: &'a mut Option<wgpu::Buffer>,
    size: usize,
    uniform: bool,
) -> &'a wgpu::Buffer {
    slot.take_if(|buffer| (buffer.size() as usize) < size);
    slot.get_or_insert_with(|| {
        let (usage, least) =
            if uniform { (wgpu::BufferUsages::UNIFORM, 0) } else { (wgpu::BufferUsages::STORAGE, 1 << 20) };
        gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (size * 2).max(least).min(gpu.buffer_limit).next_multiple_of(16) as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    })
}
