//! Spreads a list of jobs over threads, keeping their order.

use std::ops::Range;

/// Cuts jobs of these `costs` into neighbouring runs of about equal cost: at most `threads` of
/// them, and no more than there are multiples of `least_cost`.
pub(crate) fn runs(costs: &[usize], threads: usize, least_cost: usize) -> Vec<Range<usize>> {
    let total: usize = costs.iter().sum();
    let (count, mut before) = ((total / least_cost).min(threads).max(1), 0);
    // A job goes to the run that its middle falls in.
    let run_of = |&cost: &usize| {
        before += cost;
        ((2 * before - cost) * count / (2 * total).max(1)).min(count - 1)
    };
    let mut end = 0;
    let next_run = |run: &[usize]| {
        end += run.len();
        end - run.len()..end
    };
    Vec::from_iter(costs.iter().map(run_of)).chunk_by(usize::eq).map(next_run).collect()
}

/// What `work` makes of each run. The first is done on this thread, and each other on one of its
/// own. They are no pool's: wgpu's locks must not be held by a worker that steals another job.
pub(crate) fn map<T: Send>(
    runs: &[Range<usize>],
    work: impl Fn(Range<usize>) -> T + Sync,
) -> Vec<T> {
    let Some((first, rest)) = runs.split_first() else { return Vec::new() };
    let work = &work;
    std::thread::scope(|scope| {
        let start = |run: &Range<usize>| {
            let own = run.clone();
            (run.clone(), std::thread::Builder::new().spawn_scoped(scope, move || work(own)))
        };
        let started: Vec<_> = rest.iter().map(start).collect();
        let finished = started.into_iter().map(|(run, thread)| match thread {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            // The system has no thread to spare.
            Err(_) => work(run),
        });
        [work(first.clone())].into_iter().chain(finished).collect()
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn runs_are_even_and_small_work_stays_on_one_thread() {
        assert_eq!(runs(&[10; 6], 3, 1), [0..2, 2..4, 4..6]);
        assert_eq!(runs(&[1, 90, 1, 30, 30, 30], 2, 1), [0..2, 2..6]);
        assert_eq!(runs(&[10; 6], 8, 30), [0..3, 3..6]);
        assert_eq!(runs(&[10; 6], 8, 31).len(), 1);
        assert_eq!(runs(&[0; 3], 0, 1).len(), 1);
        assert_eq!(runs(&[], 4, 1), []);
    }

    #[test]
    fn each_run_has_a_thread_of_its_own_and_keeps_its_place() {
        let runs = [0..2, 2..3, 3..7];
        let (done, threads): (Vec<_>, HashSet<_>) =
            map(&runs, |run| (run, std::thread::current().id())).into_iter().unzip();
        assert_eq!((done, threads.len()), (runs.into(), 3));
    }
}
