//! The geometric built-ins against closed forms.

use twinpass_maths::portable::{determinant2, determinant3, determinant4};
use twinpass_maths::vector::{Vec2, Vec4, transform3, transform4, vec2, vec3, vec4};

use crate::values::Random;

#[test]
fn small_integers_give_exact_answers() {
    let (a, b) = (vec3(2.0, 3.0, 6.0), vec3(1.0, -4.0, 8.0));
    assert_eq!((a.dot(b), a.length(), (a + b).distance(a)), (38.0, 7.0, 9.0));
    assert_eq!(a.cross(b), vec3(48.0, -10.0, -11.0));
    assert_eq!(a.reflect(vec3(0.0, 1.0, 0.0)), vec3(2.0, -3.0, 6.0));
    assert_eq!([a.face_forward(b, a), a.face_forward(-b, a)], [-a, a]);
    assert_eq!(vec4(2.0, -2.0, 2.0, 2.0).normalize(), vec4(0.5, -0.5, 0.5, 0.5));
}

#[test]
fn matrices_are_given_by_columns() {
    let columns @ [x, y, z, _] = [1.0, 2.0, 3.0, 4.0].map(|digit| [digit, 0.0, -digit, 1.0]);
    let powers = vec3(1000.0, 100.0, 10.0);
    assert_eq!(transform4(&columns, powers.extend(1.0)), vec4(1234.0, 0.0, -1234.0, 1111.0));
    assert_eq!(transform3(&[x, y, z], powers), vec3(1230.0, 0.0, -1230.0));
}

#[test]
fn refraction_obeys_snells_law() {
    let (incident, normal) = (vec2(0.8f32, -0.6), vec2(0.0, 1.0));
    assert!(incident.refract(normal, 0.75).distance(vec2(0.6, -0.8)) < 2e-7);
    assert_eq!(incident.refract(normal, 1.5), Vec2::all(0.0), "total internal reflection");
}

#[test]
fn determinants_match_cofactor_expansion() {
    let mut random = Random(3);
    for _ in 0..100 {
        let m = [[(); 4]; 4].map(|column| column.map(|()| random.between(-9.0, 9.0).round()));
        let [a, b, c, d] = m.map(Vec4::from);
        assert_eq!(determinant4([a, b, c, d]), expand(&m, &[0, 1, 2, 3]));
        assert_eq!(determinant3([a, b, c].map(Vec4::xyz)), expand(&m, &[0, 1, 2]));
        assert_eq!(determinant2([a, b].map(|v| vec2(v.x, v.y))), expand(&m, &[0, 1]));
    }
}

/// The determinant of these `rows` of the first few `columns`.
fn expand(columns: &[[f32; 4]], rows: &[usize]) -> f32 {
    let term = |(index, sign): (usize, f32)| {
        let others = [&rows[..index], &rows[index + 1..]].concat();
        sign * columns[0][rows[index]] * expand(&columns[1..], &others)
    };
    let signs = [1.0, -1.0].into_iter().cycle();
    if rows.is_empty() { 1.0 } else { (0..rows.len()).zip(signs).map(term).sum() }
}
