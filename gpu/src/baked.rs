//! A frame's baked light, on the device.

use bytemuck::cast_slice;
use twinpass_frame::{BakedMaps, Format, Lightmap, Probes, SunMap};

use crate::Error;
use crate::context::Context;
use crate::textures::Shape;

/// One of the three pictures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    Lightmap,
    Probes,
    SunMap,
}

/// Indexed by [`Part`].
pub(crate) type Views = [wgpu::TextureView; 3];

pub(crate) fn upload(context: &Context, maps: &BakedMaps) -> Result<Views, Error> {
    let BakedMaps { lightmap, probes, sun_map } = maps;
    let view = |what, size, layers: u32, format, bytes: &[u8]| {
        let shape = Shape { size, layers: layers as usize, levels: 1, format };
        shape.check(context, [what, "the probes' number of layers"])?;
        shape.upload(context, bytes).map(|texture| context.hook.view(&texture))
    };
    let (halves, floats) = (BakedMaps::FORMAT, Format::R32Float);
    let (texels, lobes) = (cast_slice(&lightmap.texels), cast_slice(&probes.texels));
    Ok([
        view("a lightmap's longer side", lightmap.size, 1, halves, texels)?,
        view(
            "the longer side of the probes' texture",
            probes.size(),
            Probes::LAYERS,
            halves,
            lobes,
        )?,
        view("a sun map's side", [sun_map.side; 2], 1, floats, cast_slice(&sun_map.heights_m))?,
    ])
}

/// What fills the bindings in a frame with no baked light, where no shader reads them.
pub(crate) fn blank() -> BakedMaps {
    BakedMaps {
        lightmap: Lightmap { size: [1; 2], texels: vec![[0; 2]] },
        probes: Probes { counts: [1; 3], texels: vec![[0; 2]; Probes::LAYERS as usize] },
        sun_map: SunMap { side: 1, heights_m: vec![SunMap::NOTHING] },
    }
}
