//! Calls over a link with a round trip of 50 ms, which DNS crosses too.

use std::time::Duration;

use anyhow::Result;
use fetch_guard_tests::Authority;
use fetch_guard_tests::layout::NAMESERVER;
use fetch_guard_tests::process::tool;

use crate::inputs::{Input, SMALL_PAGE};
use crate::link::SlowLink;
use crate::mcp::Session;
use crate::site::{SCHEMES, Site};
use crate::table::{Row, Table, milliseconds};
use crate::timing::{percentile, take_turns, timed};
use crate::tools::{Tool, curl};

const ROUND_TRIP: Duration = Duration::from_millis(50);
const ROUNDS: usize = 3;

struct Cost {
    seconds: f64,
    round_trips: f64,
}

pub fn measure(site: &Site, table: &mut Table) -> Result<()> {
    let page = Input::publish(site, SMALL_PAGE)?;
    let link = SlowLink::to(&[site.address, NAMESERVER])?;
    for scheme in SCHEMES {
        let first = cost(&link, || {
            Session::start(Tool::Ours)?.fetch(site, scheme, &page)
        })?;
        let curl = cost(&link, || {
            let url = site.fresh_url(scheme, &page.name);
            let mut curl = curl();
            // Reading all the system's roots takes curl about as long as a round trip.
            curl.arg("--cacert").arg(Authority::Lab.certificate());
            let (text, seconds) = timed(|| tool(curl.arg(&url)))?;
            page.check(&text).map(|()| seconds)
        })?;
        let case = format!("50 ms away, first call, {scheme}");
        let most = curl.round_trips + 1.0;
        table.row(row(case, &first, ("curl", &curl), most));

        let known_site = |tool| {
            let mut session = Session::start(tool)?;
            session.fetch(site, scheme, &page)?;
            cost(&link, || session.fetch(site, scheme, &page))
        };
        let (ours, theirs) = (known_site(Tool::Ours)?, known_site(Tool::FetchkitText)?);
        let case = format!("50 ms away, known site, {scheme}");
        table.row(row(case, &ours, (Tool::FetchkitText.name(), &theirs), 1.0));
    }
    Ok(())
}

/// Counts round trips by how much longer a call takes when each is doubled, so CPU time drops out.
fn cost(link: &SlowLink, mut call: impl FnMut() -> Result<f64>) -> Result<Cost> {
    let mut delays = [ROUND_TRIP, 2 * ROUND_TRIP];
    let samples = take_turns(ROUNDS, &mut delays, |&mut delay| {
        link.set_round_trip(delay);
        call()
    })?;
    // A busy machine only ever adds time.
    let [seconds, doubled] = samples.map(|mut samples| percentile(&mut samples, 0));
    let round_trip = ROUND_TRIP.as_secs_f64();
    let most_that_fit = (seconds / round_trip).floor();
    Ok(Cost {
        round_trips: ((doubled - seconds) / round_trip)
            .round()
            .min(most_that_fit),
        seconds,
    })
}

fn row(case: String, ours: &Cost, (peer, theirs): (&str, &Cost), most: f64) -> Row {
    let show = |cost: &Cost| format!("{}, {} RTT", milliseconds(cost.seconds), cost.round_trips);
    Row {
        case,
        ours: show(ours),
        against: format!("{peer} {}", show(theirs)),
        ratio: Some(theirs.seconds / ours.seconds),
        target: Some((format!("≤ {most} RTT"), ours.round_trips <= most)),
    }
}
