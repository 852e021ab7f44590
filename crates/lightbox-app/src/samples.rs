//! The documents that come with the program.

use lightbox_core::Document;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Sample {
    Fox,
    Cactus,
}

impl Sample {
    /// Its name, and a word about it.
    pub fn title(self) -> (&'static str, &'static str) {
        match self {
            Self::Fox => ("Running fox", "one layer; Enter plays it"),
            Self::Cactus => ("Waving cactus", "a first, simple rig"),
        }
    }

    pub fn document(self) -> Document {
        let file = match self {
            Self::Fox => include_str!("../../../assets/samples/fox.lightbox"),
            Self::Cactus => include_str!("../../../assets/samples/cactus.lightbox"),
        };
        lightbox_io::format::read(file).expect("a sample is a document")
    }
}
