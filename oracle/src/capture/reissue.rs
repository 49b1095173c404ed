//! Running one captured pass on any adapter, and reading back what it wrote.

use twinpass_device::tape::{self, Issued, Reissue};
use twinpass_picture::Picture;

use crate::driver::Driver;
use crate::{Error, Gpu, Part};

/// What `pass` writes on `gpu` from its captured inputs: a picture for each of its outputs.
pub(crate) fn reissue(pass: &tape::Pass, gpu: &Gpu, how: &Reissue) -> Result<Vec<Picture>, Error> {
    let driver = &gpu.driver;
    let words = driver.guarded(|| {
        let issued = pass.reissue(gpu.device(), gpu.queue(), how).map_err(Error::Usage)?;
        issued.iter().map(|issued| read(driver, issued)).collect::<Result<Vec<_>, _>>()
    });
    let words = words.map_err(|error| {
        let named = |cause| format!("the pass `{}` can't be replayed: {cause}", pass.name);
        match error {
            Error::Driver { adapter, message } => {
                Error::Driver { adapter, message: named(message) }
            }
            other => Error::Usage(named(other.to_string())),
        }
    })?;
    let pictures = pass.outputs.iter().zip(words.into_iter().flatten());
    let pictures = pictures.map(|(output, mut words)| {
        words.resize(output.words().len(), 0);
        Picture { format: output.format, size: output.size, words }
    });
    Ok(pictures.collect())
}

/// The words of each output that lies there.
fn read(driver: &Driver, issued: &Issued) -> Result<Vec<Vec<u32>>, Error> {
    match issued {
        Issued::Buffer { buffer, bytes } => {
            Ok(vec![bytemuck::pod_collect_to_vec(&driver.read_bytes(buffer)?[bytes.clone()])])
        }
        Issued::Texture { texture, stencil, level, layers } => {
            let (part, mut words) = (Part::of(texture).mip(*level), Vec::new());
            let part = if *stencil { part.stencil() } else { part };
            for layer in layers.clone() {
                words.extend(driver.read_part(part.layer(layer))?.0.words);
            }
            let length = words.len() / texture.sample_count() as usize;
            Ok(words.chunks(length).map(<[u32]>::to_vec).collect())
        }
    }
}
