//! The downloader against scripted sites. Each URL names an address, so no packet is sent.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use ::http::{HeaderMap, HeaderValue};
use fetch_guard_egress::{Caller, Config, ErrorKind, FetchError, Gate, Target, Tracker};
use fetch_guard_sandbox::Budget;
use futures_util::FutureExt;

use super::http::Transport;
use super::*;

type Script = fn(&str, &HeaderMap) -> (u16, Vec<(&'static str, &'static str)>, Vec<u8>);

struct Sites {
    script: Script,
    requested: Mutex<Vec<String>>,
}

impl Transport for Sites {
    async fn get(
        &self,
        target: &Target,
        headers: &HeaderMap,
        _: &Tracker,
    ) -> Result<reqwest::Response, FetchError> {
        self.requested
            .lock()
            .unwrap()
            .push(target.url().to_string());
        let (status, headers, body) = (self.script)(target.url().path(), headers);
        let head = ::http::Response::builder().status(status);
        let head = headers.iter().fold(head, |head, (name, value)| {
            head.header(*name, value.as_bytes())
        });
        Ok(head.body(body).unwrap().into())
    }
}

fn downloader(script: Script, budget: Arc<Budget>) -> Downloader<Sites> {
    let sites = Sites {
        script,
        requested: Mutex::default(),
    };
    Downloader::new(
        Arc::new(Gate::new(&Config::default()).unwrap()),
        sites,
        budget,
    )
}

async fn get(
    downloader: &Downloader<Sites>,
    earlier: Option<&Download>,
) -> Result<Outcome, ErrorKind> {
    let request = Request {
        policy: &downloader.gate.policy(&Caller::User(1)),
        user_agent: &HeaderValue::from_static("test"),
        accept: ["text/markdown", "text/html"],
        reading: Reading::Whole(4 << 20),
        explanation_time: Duration::from_secs(60),
        precondition: None,
        earlier: earlier.map(|copy| Earlier {
            final_url: &copy.final_url,
            freshness: &copy.freshness,
        }),
        phase: None,
        tracker: &Tracker::default(),
    };
    let mut redirects = Redirects::new("http://11.0.0.1/".parse().unwrap());
    downloader
        .download(&mut redirects, request)
        .await
        .map_err(|error| error.kind)
}

async fn fetched(script: Script) -> (Result<Download, ErrorKind>, usize) {
    let downloader = downloader(script, Budget::new(None));
    let download = get(&downloader, None).await.map(|outcome| match outcome {
        Outcome::Fetched(download) => *download,
        Outcome::Unchanged(_) => panic!("there was no copy"),
    });
    (
        download,
        downloader.transport.requested.lock().unwrap().len(),
    )
}

#[tokio::test]
async fn each_hop_passes_the_gate_and_hops_are_bounded() {
    let (inward, requests) =
        fetched(|_, _| (302, vec![("location", "http://10.7.7.7/")], vec![])).await;
    assert_eq!(
        (inward.err(), requests),
        (Some(ErrorKind::BlockedAddress), 1)
    );
    let (endless, requests) = fetched(|_, _| (302, vec![("location", "/")], vec![])).await;
    assert_eq!(
        (endless.err(), requests),
        (Some(ErrorKind::TooManyRedirects), 21)
    );
}

#[tokio::test]
async fn a_cookie_in_utf8_and_a_refusal_of_markdown_are_followed_up() {
    let (download, requests) = fetched(|path, headers| match path {
        "/" => (
            302,
            vec![("location", "/b"), ("set-cookie", "town=Zürich")],
            vec![],
        ),
        _ if headers["accept"] != "text/html" => (406, vec![], vec![]),
        _ => (200, vec![], headers["cookie"].as_bytes().into()),
    })
    .await;
    assert_eq!(
        (&download.unwrap().body.bytes[..], requests),
        ("town=Zürich".as_bytes(), 3)
    );
}

#[tokio::test]
async fn a_failure_keeps_the_start_of_its_body_and_a_page_must_fit() {
    let (failure, _) = fetched(|_, _| (403, vec![], vec![b'x'; 5 << 20])).await;
    assert_eq!(failure.unwrap().body.bytes.len(), 256 << 10);
    let (page, _) = fetched(|_, _| (200, vec![], vec![b'x'; 5 << 20])).await;
    assert_eq!(page.err(), Some(ErrorKind::TooLarge));
}

#[tokio::test]
async fn a_stale_copy_is_revalidated() {
    let script: Script = |_, headers| {
        (
            if headers.contains_key("if-none-match") {
                304
            } else {
                200
            },
            vec![("etag", "\"a\"")],
            vec![],
        )
    };
    let copy = fetched(script).await.0.unwrap();
    let again = get(&downloader(script, Budget::new(None)), Some(&copy)).await;
    assert!(matches!(again, Ok(Outcome::Unchanged(Some(_)))));
}

#[tokio::test]
async fn a_body_that_does_not_fit_waits_with_nothing_in_hand() {
    let (budget, caller) = (Budget::new(None), Caller::User(1));
    let downloader = downloader(|_, _| (200, vec![], vec![b'x'; 3 << 20]), budget.clone());
    let all = budget.bodies.take(&caller, usize::MAX).await;
    let mut download = std::pin::pin!(get(&downloader, None));
    assert!(download.as_mut().now_or_never().is_none());
    assert_eq!(
        (
            budget.bodies.held_by(&caller),
            budget.sockets.held_by(&caller)
        ),
        (all.amount(), 0)
    );
    drop(all);
    assert!(
        matches!(download.await, Ok(Outcome::Fetched(whole)) if whole.body.bytes.len() == 3 << 20)
    );
}
