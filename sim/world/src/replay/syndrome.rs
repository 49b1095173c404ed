//! Finds the places at which two long lists differ, from a few sums of one of them.
//!
//! The sums are Reed–Solomon syndromes, modulo a prime: the `j`th is Σ valueᵢ · (i + 1)ʲ. They are
//! linear, so one list's less the other's are those of a list that is zero wherever the two agree.

/// The most places that can be found.
pub const MOST_PLACES: usize = 12;

/// The largest below 2¹⁶, so that a sum takes two bytes and a product fits in four.
const PRIME: u32 = 65_521;

/// Two sums for each place that can be found: one pays for where, and one for by how much.
pub type Sums = [u16; 2 * MOST_PLACES];

/// The sums of a list of well-mixed values.
pub fn sums(values: &[u32]) -> Sums {
    let locators = Vec::from_iter((0..values.len()).map(locator));
    let mut terms = Vec::from_iter(values.iter().map(|value| value % PRIME));
    std::array::from_fn(|_| {
        let sum: u64 = terms.iter().copied().map(u64::from).sum();
        terms.iter_mut().zip(&locators).for_each(|(term, x)| *term = *term * x % PRIME);
        (sum % u64::from(PRIME)) as u16
    })
}

/// Where `values` differ from the list of the same length that gave `theirs`. With more than
/// [`MOST_PLACES`] such places, there is no answer.
pub fn differing(theirs: &Sums, values: &[u32]) -> Option<Vec<usize>> {
    let gaps = theirs.iter().zip(sums(values)).map(|(&a, b)| subtract(a.into(), b.into()));
    let polynomial = shortest_recurrence(&Vec::from_iter(gaps));
    let at = |x| polynomial.iter().fold(0, |sum, coefficient| (sum * x + coefficient) % PRIME);
    let roots = Vec::from_iter((0..values.len()).filter(|&place| at(locator(place)) == 0));
    // Too many differences leave a random polynomial, whose roots are almost never all in the list.
    (roots.len() == polynomial.len() - 1 && roots.len() <= MOST_PLACES).then_some(roots)
}

/// Berlekamp–Massey. The coefficients, highest power first, of the polynomial whose roots are the
/// locators of the differences.
fn shortest_recurrence(sequence: &[u32]) -> Vec<u32> {
    let mut current = vec![0; sequence.len() + 1];
    current[0] = 1;
    let (mut earlier, mut earlier_miss) = (current.clone(), 1);
    let (mut degree, mut shift) = (0, 1);
    for n in 0..sequence.len() {
        let miss = (0..=degree).fold(0, |sum, k| (sum + current[k] * sequence[n - k]) % PRIME);
        let (before, scale) = (current.clone(), miss * inverse(earlier_miss) % PRIME);
        for (coefficient, term) in current[shift..].iter_mut().zip(&earlier) {
            *coefficient = subtract(*coefficient, scale * term % PRIME);
        }
        if miss != 0 && 2 * degree <= n {
            (earlier, earlier_miss, degree, shift) = (before, miss, n + 1 - degree, 1);
        } else {
            shift += 1;
        }
    }
    current.truncate(degree + 1);
    current
}

/// Never zero. In a list longer than the prime, places share them, which gives too many roots.
fn locator(place: usize) -> u32 {
    (place % (PRIME as usize - 1)) as u32 + 1
}

fn subtract(a: u32, b: u32) -> u32 {
    (a + PRIME - b) % PRIME
}

/// By Fermat's little theorem.
fn inverse(value: u32) -> u32 {
    (0..16).rev().fold(1, |power, bit| {
        let square = power * power % PRIME;
        if (PRIME - 2) >> bit & 1 == 1 { square * value % PRIME } else { square }
    })
}
