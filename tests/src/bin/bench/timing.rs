//! Measuring contestants in turns, so that a change in the machine's load touches them all.

use std::time::Instant;

use anyhow::Result;

/// What `work` gives, and the seconds that it took.
pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let started = Instant::now();
    let result = work()?;
    Ok((result, started.elapsed().as_secs_f64()))
}

/// Each contestant's median figure over `rounds`.
pub fn race<T, const N: usize>(
    rounds: usize,
    contestants: &mut [T; N],
    measure: impl FnMut(&mut T) -> Result<f64>,
) -> Result<[f64; N]> {
    let samples = take_turns(rounds, contestants, measure)?;
    Ok(samples.map(|mut samples| percentile(&mut samples, 50)))
}

/// Each contestant's figures over `rounds`. They take turns at going first.
pub fn take_turns<T, const N: usize>(
    rounds: usize,
    contestants: &mut [T; N],
    mut measure: impl FnMut(&mut T) -> Result<f64>,
) -> Result<[Vec<f64>; N]> {
    let mut samples = [const { Vec::new() }; N];
    for round in 0..rounds {
        for index in (0..N).map(|turn| (round + turn) % N) {
            samples[index].push(measure(&mut contestants[index])?);
        }
    }
    Ok(samples)
}

pub fn percentile(samples: &mut [f64], percent: usize) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() * percent / 100]
}
