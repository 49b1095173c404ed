//! Colour grading: a curve for each channel, then a cube. The table holds what each point of a
//! lattice adds to its own input, so an identity is zeros, and changes no bit.

use twinpass_frame::uniforms::{Display, Lattice};
use twinpass_maths::portable::mix;
use twinpass_maths::vector::{Vec3, Vec4, vec3};
use twinpass_raster::{Index, Lane, outlined};

use crate::componentwise;

/// One pane's lattices, and their entries.
pub(crate) struct Grade<'a> {
    shaper: Lattice,
    cube: Lattice,
    table: &'a [[f32; 4]],
}

struct Place<F: Lane> {
    /// The colour, within the lattice's domain.
    held: Vec3<F>,
    /// The cell that holds it, and how far into that it lies.
    cell: Vec3<Index<F>>,
    part: Vec3<F>,
}

#[inline(always)]
fn placed<F: Lane>(lattice: &Lattice, colour: Vec3<F>) -> Place<F> {
    let (low, high) = (Vec3::splat(lattice.low), Vec3::splat(lattice.high));
    let held = vec3(
        colour.x.clamp(low.x, high.x),
        colour.y.clamp(low.y, high.y),
        colour.z.clamp(low.z, high.z),
    );
    let place = (held - low) * Vec3::splat(lattice.density);
    let cell = componentwise!(place, |it| it.min(F::splat(lattice.last_cell)).whole());
    Place { held, cell: componentwise!(cell, |it| it.texel_number()), part: place - cell }
}

impl<'a> Grade<'a> {
    pub fn new(&Display { shaper, cube, .. }: &Display, table: &'a [[f32; 4]]) -> Self {
        Self { shaper, cube, table }
    }

    #[inline(always)]
    pub fn graded<F: Lane>(&self, colour: Vec3<F>) -> Vec3<F> {
        let mut result = colour;
        if self.shaper.size != 0 {
            result = outlined!(F, self.shaped(result));
        }
        if self.cube.size != 0 {
            result = outlined!(F, self.cubed(result));
        }
        componentwise!(result, |it| it.saturate())
    }

    #[inline(always)]
    fn shaped<F: Lane>(&self, colour: Vec3<F>) -> Vec3<F> {
        let Place { held, cell, part } = placed(&self.shaper, colour);
        let (before, after) = (self.curves::<F>(cell, 0), self.curves::<F>(cell, 1));
        let (red, green) = (mix(before.x, after.x, part.x), mix(before.y, after.y, part.y));
        held + vec3(red, green, mix(before.z, after.z, part.z))
    }

    /// Tetrahedral interpolation: the walk along a cell's edges that takes the greatest part first.
    /// It reads four points where trilinear reads eight, and a grey depends only on greys.
    #[inline(always)]
    fn cubed<F: Lane>(&self, colour: Vec3<F>) -> Vec3<F> {
        let size = self.cube.size;
        let strides = Vec3::<F>::splat([1.0, size as f32, (size * size) as f32]);
        let Place { held, cell, part } = placed(&self.cube, colour);

        let (more, less) = (part.y.max(part.z), part.y.min(part.z));
        let green_leads = part.y.gt(part.z);
        let lead = F::select(green_leads, strides.y, strides.z);
        let lead = F::select(part.x.gt(more), strides.x, lead).texel_number();
        let lag = F::select(green_leads, strides.z, strides.y);
        let lag = F::select(part.x.lt(less), strides.x, lag).texel_number();
        let (most, middle, least) = (part.x.max(more), part.x.clamp(less, more), part.x.min(less));

        let first = cell.x + cell.y * size + cell.z * (size * size) + self.cube.first;
        let last = first + (1 + size + size * size);
        let near = self.entry::<F>(first) * (F::splat(1.0) - most)
            + self.entry::<F>(first + lead) * (most - middle);
        let far = self.entry::<F>(last - lag) * (middle - least) + self.entry::<F>(last) * least;
        held + (near + far)
    }

    /// Each channel's curve, this many points past the start of that channel's cell.
    #[inline(always)]
    fn curves<F: Lane>(&self, cell: Vec3<Index<F>>, points: u32) -> Vec3<F> {
        let (red, green, blue) = (cell.x + points, cell.y + points, cell.z + points);
        vec3(self.entry::<F>(red).x, self.entry::<F>(green).y, self.entry::<F>(blue).z)
    }

    #[inline(always)]
    fn entry<F: Lane>(&self, index: Index<F>) -> Vec3<F> {
        Vec4::from(F::fetch(self.table, index)).xyz()
    }
}
