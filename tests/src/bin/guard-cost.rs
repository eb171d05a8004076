//! `guard-cost ROUNDS` measures the kernel guard against an unguarded control, inside the lab.
//!
//! A probe under `fetch-guard run` and one outside take short turns on one CPU, so that a change in
//! the machine's load touches both. Each figure is the median of the paired differences in CPU time.
//! Throughput counts the sender's time and the receiver's, so it is what one core can carry.

use std::io::{Read, Write};
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::process::ExitCode;

use anyhow::{Context, Result};
use fetch_guard_tests::layout::CLIENT_LINK;
use fetch_guard_tests::*;
use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};

const CONNECT_TARGET_NS: f64 = 500.0;
const THROUGHPUT_TARGET_PERCENT: f64 = 3.0;

fn main() -> Result<ExitCode> {
    let rounds = std::env::args()
        .nth(1)
        .context("usage: guard-cost ROUNDS")?
        .parse()?;
    let mut one_cpu = CpuSet::new();
    one_cpu.set(sched_getcpu());
    sched_setaffinity(None, &one_cpu)?;

    let host = Host::fresh();
    let [v4, v6] = [IpAddr::from(host.public_v4), host.public_v6.into()]
        .map(|address| SocketAddr::new(address, 9));
    sink(v4)?;
    let mut pair = Pair {
        guarded: Probe::guarded(&[]),
        control: Probe::start(&mut as_user(&command("probe"))),
        rounds,
    };

    println!(
        "{:44} {:>14}  {:>9}  {:20} target",
        "", "unguarded", "guard", "95% interval"
    );
    let mut met = true;
    for (name, order, judged) in [
        ("UDP connect, IPv4", format!("udp-connect {v4} 2000"), true),
        ("UDP connect, IPv6", format!("udp-connect {v6} 2000"), true),
        (
            "TCP connect, with its handshake",
            format!("tcp-connect {v4} 100"),
            true,
        ),
        (
            "making and closing a socket",
            format!("socket {v4} 500"),
            false,
        ),
    ] {
        let (base, cost) = pair.measure(&order, |guarded, control| guarded - control)?;
        met &= cost.print(
            name,
            &format!("{base:.0} ns"),
            "ns",
            judged.then_some(CONNECT_TARGET_NS),
        );
    }

    for (name, segments, mebibytes) in [
        ("bulk TCP", "65535", 16),
        ("bulk TCP, offload off (1,500-byte packets)", "1", 2),
    ] {
        command("ip")
            .args(["link", "set", CLIENT_LINK, "gso_max_segs", segments])
            .finish()
            .succeeds();
        let order = format!("send-mebibyte {v4} {mebibytes}");
        let (base, cost) =
            pair.measure(&order, |guarded, control| (1.0 - control / guarded) * 100.0)?;
        let gigabits = f64::from(8 << 20) / base;
        met &= cost.print(
            name,
            &format!("{gigabits:.1} Gbit/s"),
            "%",
            Some(THROUGHPUT_TARGET_PERCENT),
        );
    }
    Ok(if met {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// Reads each connection to its end, on the servers' host.
fn sink(address: SocketAddr) -> Result<()> {
    let listener = on_servers(|| TcpListener::bind(address))?;
    rustix::net::listen(&listener, 4096)?;
    std::thread::spawn(move || {
        let mut buffer = vec![0; 1 << 20];
        for mut stream in listener.incoming().flatten() {
            let reading = probe::cpu_time(|| {
                while stream.read(&mut buffer)? > 0 {}
                Ok(())
            });
            // The connect benchmark resets its connections, and wants no answer.
            if let Ok(taken) = reading {
                let _ = write!(stream, "{}", taken.as_nanos());
            }
        }
    });
    Ok(())
}

struct Pair {
    guarded: Probe,
    control: Probe,
    rounds: usize,
}

impl Pair {
    /// The control's median time, and the guard's `cost` given each round's two times.
    fn measure(&mut self, order: &str, cost: impl Fn(f64, f64) -> f64) -> Result<(f64, Estimate)> {
        let time = |probe: &mut Probe| {
            let answer = probe.ask(format!("time {order}"));
            answer
                .parse::<f64>()
                .with_context(|| format!("{order}: {answer}"))
        };
        let (mut bases, mut costs) = (Vec::new(), Vec::new());
        for round in 0..self.rounds {
            // Going first is worth something, so they take turns at it.
            let (guarded, control) = if round % 2 == 0 {
                (time(&mut self.guarded)?, time(&mut self.control)?)
            } else {
                let control = time(&mut self.control)?;
                (time(&mut self.guarded)?, control)
            };
            bases.push(control);
            costs.push(cost(guarded, control));
        }
        Ok((Estimate::of(bases).median, Estimate::of(costs)))
    }
}

/// A median, with its 95% confidence interval by the sign test.
struct Estimate {
    median: f64,
    low: f64,
    high: f64,
}

impl Estimate {
    fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let middle = (samples.len() - 1) / 2;
        let reach = ((0.98 * (samples.len() as f64).sqrt()).ceil() as usize).min(middle);
        Self {
            median: samples[middle],
            low: samples[middle - reach],
            high: samples[middle + reach],
        }
    }

    /// Prints a row of the table, and says whether the target is met.
    fn print(&self, name: &str, base: &str, unit: &str, target: Option<f64>) -> bool {
        let met = target.is_none_or(|target| self.median <= target);
        let verdict =
            target.map(|target| format!("{target} {unit}: {}", if met { "met" } else { "MISSED" }));
        let cost = format!("{:.1} {unit}", self.median);
        let interval = format!("{:.1} to {:.1}", self.low, self.high);
        println!(
            "{name:44} {base:>14}  {cost:>9}  {interval:20} {}",
            verdict.unwrap_or_default()
        );
        met
    }
}
