//! Fields of records, and the elements that a compute pass writes.

use twinpass_maths::lanes::{Simd, Word};
use twinpass_maths::vector::Vec4;
use twinpass_raster::{Compute, Dispatch, Field, Index, Lane, Rasterizer, Rules};

/// Reads the last four floats of a record: its own, one that many share, and one far past the end.
struct Reader<'a>(&'a [[f32; 7]]);

impl Compute for Reader<'_> {
    #[inline(always)]
    fn compute<F: Lane>(&self, invocation: Index<F>) -> [Vec4<F>; 3] {
        let field = Field::<4>::new(self.0, 12);
        // Seven times this wraps round to 3.
        let far = Word::splat(u32::MAX / 7 + 1);
        [
            F::floats(field.gather::<F::Stored>(invocation)).into(),
            F::floats(field.broadcast::<F::Stored>((invocation + 3) >> 6)).into(),
            F::floats(field.broadcast::<F::Stored>(far)).into(),
        ]
    }
}

#[test]
fn each_invocation_writes_its_own_element_and_the_rest_are_zeros() {
    let records = Vec::from_iter(
        (0..2000).map(|it| [0, 1, 2, 3, 4, 5, 6].map(|part| (7 * it + part) as f32)),
    );
    let field = |record: u32| {
        records.get(record as usize).map_or([0.0; 4], |it| [it[3], it[4], it[5], it[6]])
    };
    let dispatches =
        [2..7, 7..7, 10..2101].map(|elements| Dispatch { program: Reader(&records), elements });
    for simd in Simd::available() {
        let mut outputs = [(); 3].map(|()| vec![[9.0; 4]; 2110]);
        let buffers = outputs.each_mut().map(|it| &mut it[..]);
        Rasterizer::new(simd, Rules::default()).compute(buffers, &dispatches);
        for element in 0..2110 {
            let dispatch = dispatches.iter().find(|it| it.elements.contains(&element));
            let expected = dispatch.map_or([[0.0; 4]; 3], |it| {
                let invocation = element - it.elements.start;
                [field(invocation), field((invocation + 3) / 64), [0.0; 4]]
            });
            let actual = outputs.each_ref().map(|it| it[element as usize]);
            assert_eq!(actual, expected, "{simd}, element {element}");
        }
    }
}
