//! Linear algebra: matrix products and the geometric built-ins.

use naga::{BinaryOperator, MathFunction};
use twinpass_maths::lanes::Exact;
use twinpass_maths::portable::{determinant2, determinant3, determinant4};
use twinpass_maths::vector::{Vec2, Vec3, Vec4};

use super::{Operation, Part, Value};

/// Evaluates `$result` with each named slice turned into the vector type of its length.
macro_rules! as_vectors {
    ($first:ident $(, $rest:ident)* => $result:expr) => {
        match $first.len() {
            2 => as_vectors!(@each Vec2: $first $($rest)* => $result),
            3 => as_vectors!(@each Vec3: $first $($rest)* => $result),
            _ => as_vectors!(@each Vec4: $first $($rest)* => $result),
        }
    };
    (@each $vector:ident: $($name:ident)* => $result:expr) => {{
        $(let $name = $vector::from(array($name)?);)*
        $result
    }};
}

/// `None` for an operation of another kind.
pub(super) fn lower<F: Exact>(operation: Operation, operands: &[Value<F>]) -> Option<Vec<Part<F>>> {
    let floats: Vec<Vec<F>> = operands.iter().map(Value::floats).collect::<Option<_>>()?;
    let floats: Vec<&[F]> = floats.iter().map(Vec::as_slice).collect();
    let result = match (operation, operands, &floats[..]) {
        (Operation::Binary(BinaryOperator::Multiply), [left, right], &[a, b])
            if left.columns.max(right.columns) > 1 && a.len().min(b.len()) > 1 =>
        {
            product(a, b, b.len() / right.columns)?
        }
        (Operation::Math(function), _, floats) => geometric(function, floats)?,
        _ => return None,
    };
    Some(result.into_iter().map(Part::Float).collect())
}

/// Each row of `left` dotted with each column of `right`, both `inner` long. That adds the same
/// products in the same order as summing scaled columns. A vector on the left is one row.
fn product<F: Exact>(left: &[F], right: &[F], inner: usize) -> Option<Vec<F>> {
    let rows = left.len() / inner;
    let entry = |row: usize, column: &[F]| {
        let row = &left[row..].iter().step_by(rows).copied().collect::<Vec<_>>()[..];
        Some(as_vectors!(row, column => row.dot(column)))
    };
    right.chunks(inner).flat_map(|column| (0..rows).map(move |row| entry(row, column))).collect()
}

fn geometric<F: Exact>(function: MathFunction, operands: &[&[F]]) -> Option<Vec<F>> {
    Some(match (function, operands) {
        (MathFunction::Length, &[&[x]]) => vec![x.abs()],
        (MathFunction::Length, &[v]) => vec![as_vectors!(v => v.length())],
        (MathFunction::Distance, &[&[a], &[b]]) => vec![(a - b).abs()],
        (MathFunction::Distance, &[a, b]) => vec![as_vectors!(a, b => a.distance(b))],
        (MathFunction::Dot, &[a, b]) => vec![as_vectors!(a, b => a.dot(b))],
        (MathFunction::Normalize, &[v]) => as_vectors!(v => v.normalize().to_array().to_vec()),
        (MathFunction::Cross, &[a, b]) => {
            Vec3::from(array(a)?).cross(array(b)?.into()).to_array().to_vec()
        }
        (MathFunction::Reflect, &[incident, normal]) => {
            as_vectors!(incident, normal => incident.reflect(normal).to_array().to_vec())
        }
        (MathFunction::Refract, &[incident, normal, &[ratio]]) => {
            as_vectors!(incident, normal => incident.refract(normal, ratio).to_array().to_vec())
        }
        (MathFunction::FaceForward, &[v, incident, normal]) => {
            as_vectors!(v, incident, normal => v.face_forward(incident, normal).to_array().to_vec())
        }
        (MathFunction::Determinant, &[matrix]) => vec![match matrix.len() {
            4 => determinant2(array(matrix.as_chunks().0)?.map(Vec2::from)),
            9 => determinant3(array(matrix.as_chunks().0)?.map(Vec3::from)),
            _ => determinant4(array(matrix.as_chunks().0)?.map(Vec4::from)),
        }],
        _ => return None,
    })
}

fn array<F: Copy, const N: usize>(parts: &[F]) -> Option<[F; N]> {
    parts.try_into().ok()
}
