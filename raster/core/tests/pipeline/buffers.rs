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

/// Reads records of three floats: in order, in order but for one lane, and far past the end.
struct Triples<'a>(&'a [[f32; 3]]);

impl Compute for Triples<'_> {
    #[inline(always)]
    fn compute<F: Lane>(&self, invocation: Index<F>) -> [Vec4<F>; 3] {
        let astray = Word::select(invocation.eq(Word::splat(19)), invocation + 1, invocation);
        // Three times this wraps round to 2.
        [invocation, astray, invocation + (u32::MAX / 3 + 1)].map(|index| {
            let [x, y, z] = F::fetch(self.0, index);
            [x, y, z, F::splat(1.0)].into()
        })
    }
}

#[test]
fn records_of_three_words_read_the_same_in_order_or_out_of_it() {
    for count in [0, 15, 16, 47, 48, 49] {
        let records =
            Vec::from_iter((0..count).map(|it| [1, 2, 3].map(|part| (3 * it + part) as f32)));
        let read = |record: usize| {
            let [x, y, z] = records.get(record).copied().unwrap_or_default();
            [x, y, z, 1.0]
        };
        let expected = [
            Vec::from_iter((0..64).map(read)),
            Vec::from_iter((0..64).map(|it| read(it + usize::from(it == 19)))),
            vec![read(usize::MAX); 64],
        ];
        for simd in Simd::available() {
            let mut outputs = [(); 3].map(|()| vec![[9.0; 4]; 64]);
            let buffers = outputs.each_mut().map(|it| &mut it[..]);
            let dispatch = Dispatch { program: Triples(&records), elements: 0..64 };
            Rasterizer::new(simd, Rules::default()).compute(buffers, &[dispatch]);
            assert_eq!(outputs, expected, "{simd}, {count} records");
        }
    }
}
