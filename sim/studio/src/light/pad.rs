//! Fills the places of a grid that have no value of their own from those that have.

use std::ops::{Add, Div, Mul};

use glam::{IVec3, UVec3};

/// Gives each gap that touches a value the mean of those that it touches, `rounds` times over or
/// until there are none. In `values`, x runs fastest and z slowest.
pub fn spread<T>(values: &mut [Option<T>], size: UVec3, rounds: u32, weight: impl Fn(T) -> f32)
where
    T: Copy + Add<Output = T> + Mul<f32, Output = T> + Div<f32, Output = T>,
{
    let size = size.as_ivec3();
    let strides = IVec3::new(1, size.x, size.x * size.y);
    let depths = if size.z > 1 { -1..=1 } else { 0..=0 };
    let steps = depths.flat_map(|z| (0..9).map(move |it| IVec3::new(it % 3 - 1, it / 3 - 1, z)));
    let steps = Vec::from_iter(steps.filter(|&it| it != IVec3::ZERO));
    for _ in 0..rounds {
        let gaps = (0..values.len()).filter(|&at| values[at].is_none());
        let filled = Vec::from_iter(gaps.filter_map(|at| {
            let place = IVec3::splat(at as i32) / strides % size;
            let touched = steps.iter().filter_map(|&step| {
                let other = place + step;
                let is_within = other.cmpge(IVec3::ZERO).all() && other.cmplt(size).all();
                let value = is_within.then(|| values[other.dot(strides) as usize])??;
                let weight = weight(value) / step.length_squared() as f32;
                Some((value * weight, weight))
            });
            let (sum, weight) = touched.reduce(|a, b| (a.0 + b.0, a.1 + b.1))?;
            Some((at, sum / weight))
        }));
        if filled.is_empty() {
            break;
        }
        filled.into_iter().for_each(|(at, value)| values[at] = Some(value));
    }
}
