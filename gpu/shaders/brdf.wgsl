// How a surface reflects light: Lambert beneath a GGX microfacet layer.

struct Surface {
    normal: vec3f,
    // The albedo of the diffuse layer, which a metal lacks.
    diffuse: vec3f,
    // The specular reflectance head-on.
    f0: vec3f,
    // Perceptual: the square root of GGX's alpha.
    roughness: f32,
}

fn surface(normal: vec3f, albedo: vec3f, metal: f32, roughness: f32) -> Surface {
    let f0 = mix(vec3(DIELECTRIC_F0), albedo, metal);
    return Surface(normal, albedo * (1.0 - metal), f0, max(roughness, MIN_ROUGHNESS));
}

// The density of facets that face halfway between the light and the eye (Walter et al. 2007).
fn distribution(n_dot_h: f32, alpha: f32) -> f32 {
    let spread = n_dot_h * n_dot_h * (alpha * alpha - 1.0) + 1.0;
    return alpha * alpha / (spread * spread * PI);
}

// Schlick's geometry term with k = alpha / 2, over the BRDF's 4 (n.l)(n.v).
fn visibility(n_dot_l: f32, n_dot_v: f32, alpha: f32) -> f32 {
    let k = alpha * 0.5;
    return 0.25 / (mix(n_dot_l, 1.0, k) * mix(n_dot_v, 1.0, k));
}

// Schlick's Fresnel term, from `f0` head-on to `f90` at a graze.
fn fresnel(f0: vec3f, f90: vec3f, cosine: f32) -> vec3f {
    let graze = 1.0 - cosine;
    return mix(f0, f90, (graze * graze) * (graze * graze) * graze);
}

// The radiance towards the eye for each unit of irradiance from a distant light.
fn reflectance(surface: Surface, to_light: vec3f, to_eye: vec3f) -> vec3f {
    let halfway = unit(to_light + to_eye);
    let n_dot_l = saturate(dot(surface.normal, to_light));
    let n_dot_v = saturate(dot(surface.normal, to_eye));
    let n_dot_h = saturate(dot(surface.normal, halfway));
    let alpha = surface.roughness * surface.roughness;

    let reflected = fresnel(surface.f0, vec3(1.0), saturate(dot(to_eye, halfway)));
    let specular = distribution(n_dot_h, alpha) * visibility(n_dot_l, n_dot_v, alpha);
    return (surface.diffuse * (1.0 / PI) * (1.0 - reflected) + reflected * specular) * n_dot_l;
}

// `radiance`, or `most` where it is more. A NaN stays one, for the `finite` check; `min` would hide it.
fn capped(radiance: vec3f, most: f32) -> vec3f {
    return select(radiance, vec3(most), radiance > vec3(most));
}
