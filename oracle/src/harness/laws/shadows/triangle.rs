//! A triangle in the sun's space, and how it lies to the ray that runs up from the origin.

use glam::{DVec2, DVec3};

/// Its corners.
#[derive(Clone, Copy)]
pub(super) struct Triangle(pub [DVec3; 3]);

impl Triangle {
    /// The same triangle, measured from `origin`.
    pub fn seen_from(self, origin: DVec3) -> Self {
        let [a, b, c] = self.0;
        Self([a - origin, b - origin, c - origin])
    }

    /// Each corner's weight where the ray's line meets its plane. Two triangles get opposite values
    /// from an edge that they share, so no ray slips between them. NaN or infinite if it is edge-on.
    pub fn weights(self) -> DVec3 {
        let [[b, c], _, [a, _]] = self.edges();
        let areas = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        areas / areas.element_sum()
    }

    /// The weights, if the ray hits it.
    pub fn hit(self) -> Option<DVec3> {
        let weights = self.weights();
        (weights.cmpge(DVec3::ZERO).all() && self.height_m(weights) > 0.0).then_some(weights)
    }

    pub fn height_m(self, weights: DVec3) -> f64 {
        weights.dot(self.0.map(|corner| corner.z).into())
    }

    /// How much a value that is given at each corner changes in a metre along each axis.
    pub fn gradient(self, values: DVec3) -> DVec2 {
        let [a, b, c] = self.edges().map(|[from, to]| (to - from).perp());
        (a * values.x + b * values.y + c * values.z) / a.perp_dot(b)
    }

    /// How much it rises in a metre, where it is steepest.
    pub fn steepness(self) -> f64 {
        self.gradient(self.0.map(|corner| corner.z).into()).length()
    }

    /// How far the ray's line passes from its nearest edge.
    pub fn margin_m(self) -> f64 {
        self.edges().into_iter().map(distance_m).fold(f64::INFINITY, f64::min)
    }

    /// Whether the ray's line passes through it, or within `radius_m` of it.
    pub fn is_within(self, radius_m: f64) -> bool {
        self.weights().cmpge(DVec3::ZERO).all() || self.margin_m() <= radius_m
    }

    /// Those of its edges that pass within `radius_m` of the ray, each running counter-clockwise.
    pub fn edges_within(self, radius_m: f64) -> impl Iterator<Item = [DVec3; 2]> {
        let [a, b, c] = self.0;
        let is_clockwise = (b - a).truncate().perp_dot((c - a).truncate()) < 0.0;
        let edges = if is_clockwise { [[b, a], [c, b], [a, c]] } else { [[a, b], [b, c], [c, a]] };
        edges.into_iter().filter(move |edge| distance_m(edge.map(DVec3::truncate)) <= radius_m)
    }

    /// Its longest edge and its width across that, from above.
    pub fn size_m(self) -> [f64; 2] {
        let [a, b, c] = self.edges().map(|[from, to]| to - from);
        let length_m = a.length().max(b.length()).max(c.length());
        [length_m, a.perp_dot(b).abs() / length_m.max(f64::MIN_POSITIVE)]
    }

    /// Its length over its width. The products that make its area cancel by this much, and a plane
    /// equation divides by the area, so that is what multiplies the rounding of a height on it.
    pub fn slenderness(self) -> f64 {
        let [length_m, width_m] = self.size_m();
        length_m / width_m
    }

    /// Whether any part of it that is above the origin's level is within `radius_m` of the ray.
    pub fn rises_within(self, radius_m: f64) -> bool {
        let mut corners = self.0;
        let [a, b, c] = corners;
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        if high.z <= 0.0 || low.max(-high).truncate().max_element() > radius_m {
            return false;
        }
        corners.sort_by(|a, b| b.z.total_cmp(&a.z));
        let [top, middle, bottom] = corners;
        let cut = |above: DVec3, below: DVec3| above.lerp(below, above.z / (above.z - below.z));
        let is_near = |corners| Self(corners).is_within(radius_m);
        match corners.iter().filter(|corner| corner.z > 0.0).count() {
            0 => false,
            1 => is_near([top, cut(top, middle), cut(top, bottom)]),
            2 => {
                let across = cut(middle, bottom);
                is_near([top, middle, across]) || is_near([top, across, cut(top, bottom)])
            }
            _ => is_near(corners),
        }
    }

    /// The same triangle, with its heights measured from a plane of this slope through the origin.
    pub fn over(self, slope: DVec2) -> Self {
        Self(self.0.map(|corner| corner - DVec3::Z * slope.dot(corner.truncate())))
    }

    /// What clipping and `f32` may do to a point of it, which grows with its size.
    pub fn rounding_m(self) -> f64 {
        let farthest = self.0.iter().map(|corner| corner.abs().max_element()).fold(0.0, f64::max);
        farthest * 4.0 * f64::from(f32::EPSILON)
    }

    /// The edge opposite each corner, from above.
    fn edges(self) -> [[DVec2; 2]; 3] {
        let [a, b, c] = [self.0[0].truncate(), self.0[1].truncate(), self.0[2].truncate()];
        [[b, c], [c, a], [a, b]]
    }
}

/// From the origin to a segment.
fn distance_m([from, to]: [DVec2; 2]) -> f64 {
    let along = to - from;
    let share = -from.dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
    from.lerp(to, share.clamp(0.0, 1.0)).length()
}
