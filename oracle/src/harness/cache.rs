//! The texels of each scene's last passing run, by hash, so that a change has something to be
//! shown against. Goldens hold only hashes; this lives outside git and may be deleted at will.

use std::path::{Path, PathBuf};

use image::codecs::png::CompressionType;
use twinpass_picture::{Picture, export, files};

use crate::Error;

pub(super) struct Cache(PathBuf);

impl Cache {
    pub fn new(work: &Path, scene: &str) -> Self {
        Self(work.join("cache-1").join(scene))
    }

    /// The picture with this hash, and with the format and size of `like`.
    pub fn get(&self, hash: &str, like: &Picture) -> Option<Picture> {
        let bytes = std::fs::read(self.path(hash)).ok()?;
        export::from_png(&bytes, like.format, like.size).filter(|picture| picture.hash() == hash)
    }

    pub fn put(&self, hash: &str, picture: &Picture) -> Result<(), Error> {
        let path = self.path(hash);
        if path.exists() {
            Ok(())
        } else {
            Ok(files::write(&path, &export::png(picture, CompressionType::Fast))?)
        }
    }

    /// Drops every picture whose hash isn't `wanted`.
    pub fn retain(&self, wanted: impl Fn(&str) -> bool) {
        for path in self.0.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
            let hash = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".png"));
            if hash.is_some_and(|hash| !wanted(hash)) {
                _ = std::fs::remove_file(&path);
            }
        }
    }

    fn path(&self, hash: &str) -> PathBuf {
        self.0.join(files::component(hash) + ".png")
    }
}
