//! The lit pass of `scene.wgsl`, in Rust. It reads the scene itself, and not the GPU's copy.

use courtyard::scene::{PAVING_SAMPLER, PAVING_SIDE, Scene};
use courtyard::{Camera, SHADOW_SIZE};
use twinpass::twin::maths::*;
use twinpass::twin::{Fragment, Interpolation, Output, Texture, Twin, Vertex};
use twinpass::{Error, Texels};

pub struct Lit {
    scene: Scene,
    camera: Camera,
    shadow_map: Texture,
    paving: Texture,
}

impl Lit {
    pub fn new(scene: Scene, camera: Camera, shadow_map: Texels) -> Result<Self, Error> {
        let level = |(number, bytes): (usize, &Vec<u8>)| {
            Texels::from_bytes(wgpu::TextureFormat::Rgba8Unorm, [PAVING_SIDE >> number; 2], bytes)
        };
        let levels: Vec<_> =
            scene.paving.iter().enumerate().map(level).collect::<Result<_, _>>()?;
        let paving = Texture::new(&levels, &PAVING_SAMPLER)?;
        Ok(Self {
            scene,
            camera,
            paving,
            shadow_map: Texture::new(&[shadow_map], &Default::default())?,
        })
    }

    fn sunlight(&self, position: Vec3) -> f32 {
        let seen = transform(&self.camera.shadow_from_world, position.extend(1.0));
        let at = (vec2(seen.x, seen.y) * vec2(0.5, -0.5) + 0.5) * SHADOW_SIZE[0] as f32 - 0.5;
        let share = [0, 1, 2, 3].map(|tap| {
            let texel = [at.x.floor() as i32 + (tap & 1), at.y.floor() as i32 + (tap >> 1)];
            saturate((self.shadow_map.load(texel, 0).x - seen.z) * 200.0 + 1.2)
        });
        let rows = vec2(share[0], share[2]).mix(vec2(share[1], share[3]), fract(at.x));
        mix(rows.x, rows.y, fract(at.y))
    }
}

/// The varyings are the position, the normal, the colour and the id.
impl Twin<11> for Lit {
    fn vertex(&self, Vertex { index, instance, .. }: Vertex) -> (Vec4, [f32; 11]) {
        let vertex = self.scene.vertices[index as usize];
        let clip = transform(&self.camera.clip_from_world, Vec3::from(vertex.position).extend(1.0));
        let varyings =
            [&vertex.position[..], &vertex.normal, &vertex.colour, &[f32::from_bits(instance)]];
        (clip, varyings.concat().try_into().unwrap())
    }

    fn interpolation(&self, varying: usize) -> Interpolation {
        if varying < 6 { Interpolation::Perspective } else { Interpolation::Flat }
    }

    fn fragment(&self, fragment: &Fragment<11>, output: &mut Output) {
        let [x, y, z, across, up, along, red, green, blue, paved, id] = fragment.varyings;
        let (position, normal) = (vec3(x, y, z), vec3(across, up, along).normalize());
        let slab = fragment.sample(&self.paving, |it| vec2(it.varyings[0], it.varyings[2]) * 0.5).x;
        let albedo = vec3(red, green, blue) * mix(1.0, slab, paved);

        let [eye, to_sun] = [self.camera.eye, self.camera.to_sun].map(|it| Vec4::from(it).xyz());
        let halfway = ((eye - position).normalize() + to_sun).normalize();
        let gloss = pow(max(normal.dot(halfway), 0.001), 48.0) * (1.0 - paved);
        let sun = max(normal.dot(to_sun), 0.0) * self.sunlight(position + normal * 0.04);
        let sky = vec3(0.22, 0.16, 0.12).mix(vec3(0.2, 0.28, 0.45), normal.y * 0.5 + 0.5);
        let light = (albedo + gloss) * vec3(2.4, 2.0, 1.5) * sun + albedo * sky;
        output.colours[0] = light.extend(1.0);
        output.colours[1].x = id;
    }
}
