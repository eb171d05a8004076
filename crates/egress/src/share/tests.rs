use std::future::pending;
use std::pin::pin;

use futures_util::FutureExt;

use super::*;

const A: Caller = Caller::User(1);
const B: Caller = Caller::User(2);

fn all_that_fits(pool: &Arc<Pool>, caller: &Caller) -> Vec<Lease> {
    std::iter::from_fn(|| pool.try_take(caller, 1)).collect()
}

#[test]
fn one_caller_gets_nearly_all_and_the_next_finds_room() {
    for capacity in 1..200 {
        let pool = Pool::new(capacity);
        let first = all_that_fits(&pool, &A);
        assert!(
            first.len() == pool.max_share() && first.len() >= capacity * 7 / 8,
            "{capacity}"
        );
        assert_eq!(
            all_that_fits(&pool, &B).is_empty(),
            capacity < 8,
            "{capacity}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn what_is_freed_goes_to_the_caller_with_least() {
    let pool = Pool::new(4);
    let mut held = all_that_fits(&pool, &A);
    let (mut early, mut late) = (pin!(pool.take(&A, 1)), pin!(pool.take(&B, 1)));
    assert!(early.as_mut().now_or_never().is_none() && late.as_mut().now_or_never().is_none());
    held.pop();
    assert!(early.as_mut().now_or_never().is_none());
    drop(late.await);
    early.await;
}

#[tokio::test(start_paused = true)]
async fn a_caller_above_its_share_gives_back_and_one_within_it_does_not() {
    for (held, gives_back) in [(80, true), (45, false)] {
        let pool = Pool::new(90);
        let stalled = pool.take(&A, held).await;
        tokio::spawn(async move { stalled.unless_wanted(pending::<()>()).await });
        let wait = tokio::time::timeout(Duration::from_secs(9), pool.take(&B, 44));
        assert_eq!(wait.await.is_ok(), gives_back, "{held}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_wait_and_a_reclaimed_spare_leave_the_pool_whole() {
    let pool = Pool::new(4);
    let mut spares = all_that_fits(&pool, &A);
    assert!(pool.take(&B, 2).now_or_never().is_none());
    let lease = pool.take_or_reclaim(&B, 2, || spares.pop().is_some()).await;
    assert_eq!(
        (spares.len(), lease.resize(3), lease.resize(1)),
        (2, false, true)
    );
    drop((spares, lease));
    assert_eq!(all_that_fits(&pool, &B).len(), 4);
}
