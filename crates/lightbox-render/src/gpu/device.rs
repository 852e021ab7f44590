//! A GPU, with the compute pipelines built for it.

use super::GpuError;

const SHADER: &str = concat!(
    include_str!("scene.wgsl"),
    include_str!("place.wgsl"),
    include_str!("texture.wgsl"),
    include_str!("stamp.wgsl"),
    include_str!("fill.wgsl"),
    include_str!("paint.wgsl"),
    include_str!("blend.wgsl"),
    include_str!("tile.wgsl"),
);

#[derive(Clone)]
pub struct Gpu {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) place: wgpu::ComputePipeline,
    pub(super) draw: wgpu::ComputePipeline,
    /// The most bytes in one buffer.
    pub(super) buffer_limit: usize,
    name: String,
}

impl Gpu {
    /// The best adapter there is, software included, with no window.
    pub fn headless() -> Result<Self, GpuError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor::default()))?;
        Self::new(&adapter, device, queue)
    }

    /// Builds the pipelines on a device that a window has opened.
    pub fn new(adapter: &wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Result<Self, GpuError> {
        let (place, draw) = checked(&device, || {
            let source = wgpu::ShaderSource::Wgsl(SHADER.into());
            let module =
                device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("lightbox"), source });
            let pipeline = |name| {
                device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: Some(name),
                    layout: None,
                    module: &module,
                    entry_point: Some(name),
                    compilation_options: wgpu::PipelineCompilationOptions::default(),
                    cache: None,
                })
            };
            Ok((pipeline("place"), pipeline("draw")))
        })?;
        let buffer_limit = device.limits().max_storage_buffer_binding_size.min(128 << 20) as usize;
        Ok(Self { device, queue, place, draw, buffer_limit, name: adapter.get_info().name })
    }

    /// The same GPU, made to keep each buffer within `bytes`, and so to draw in more batches.
    pub fn with_buffer_limit(self, bytes: usize) -> Self {
        Self { buffer_limit: bytes.min(self.buffer_limit), ..self }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns when all submitted work is done.
    pub fn wait(&self) -> Result<(), GpuError> {
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }
}

/// Runs `work`, turning what the device reports into an error where wgpu would panic.
pub(super) fn checked<T>(
    device: &wgpu::Device,
    work: impl FnOnce() -> Result<T, GpuError>,
) -> Result<T, GpuError> {
    let filters =
        [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory, wgpu::ErrorFilter::Internal];
    let scopes = filters.map(|filter| device.push_error_scope(filter));
    let result = work();
    let reported: Vec<_> =
        scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
    reported.first().map_or(result, |error| Err(GpuError::Device(error.to_string())))
}
