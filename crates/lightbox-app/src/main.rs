/// Posing makes and frees a few small blocks for each stroke, on any thread. The system's allocator is slow at that.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    lightbox_app::cli::run()
}
