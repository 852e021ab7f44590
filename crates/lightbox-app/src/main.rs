fn main() -> std::process::ExitCode {
    lightbox_app::cli::run()
}
