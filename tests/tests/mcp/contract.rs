//! What we and mcp-server-fetch do alike, as the official Python SDK sees it.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use super::*;

pub struct Pair {
    pub ours: Mcp,
    pub reference: Mcp,
}

impl Pair {
    /// `mode` is the SDK's. Both servers get the same options and variables.
    pub fn start(mode: &str, options: &[&str], variables: &[(&str, &str)]) -> Self {
        let start = |server: &[&str]| {
            let mut sdk = clients::python_sdk(mode, &[server, options].concat());
            Mcp::connect(sdk.envs(variables.iter().copied()))
        };
        Self {
            ours: start(&["fetch-guard", "mcp"]),
            reference: start(&[&clients::python_program("mcp-server-fetch")]),
        }
    }

    /// Python takes seconds to start, so tests take turns with one pair.
    pub fn shared() -> MutexGuard<'static, Self> {
        static PAIR: LazyLock<Mutex<Pair>> =
            LazyLock::new(|| Mutex::new(Pair::start("legacy", &[], &[])));
        PAIR.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Our answer, then the reference's.
    pub fn each<T>(&mut self, ask: impl Fn(&mut Mcp) -> T) -> [T; 2] {
        [ask(&mut self.ours), ask(&mut self.reference)]
    }

    pub fn fetch(&mut self, url: &str) -> [ToolResult; 2] {
        self.each(|mcp| mcp.fetch(url))
    }

    /// Checks that the first text block and `isError` are the same from both.
    #[track_caller]
    fn alike(&mut self, arguments: Value) -> ToolResult {
        let [ours, reference] = self.each(|mcp| mcp.call(arguments.clone()));
        assert_eq!(
            (ours.is_error, &ours.text),
            (reference.is_error, &reference.text)
        );
        ours
    }
}

pub fn listed(mcp: &mut Mcp, what: &str) -> Value {
    mcp.request(&format!("{what}/list"), json!({}))["result"][what].take()
}

#[test]
fn the_tool_takes_the_same_arguments() {
    let [ours, reference] = Pair::shared().each(|mcp| listed(mcp, "tools"));
    assert_eq!(ours.as_array().unwrap().len(), 1);
    let (ours, reference) = (&ours[0], &reference[0]);
    for field in ["/name", "/annotations", "/inputSchema/required"] {
        assert!(ours.pointer(field).is_some(), "{field}");
        assert_eq!(ours.pointer(field), reference.pointer(field));
    }
    for (name, theirs) in reference["inputSchema"]["properties"].as_object().unwrap() {
        let ours = &ours["inputSchema"]["properties"][name];
        for keyword in ["type", "default", "minimum", "maximum", "minLength"] {
            assert_eq!(ours[keyword], theirs[keyword], "{keyword} of {name}");
        }
    }
}

#[test]
fn there_is_one_prompt_and_no_resource() {
    for prompts in Pair::shared().each(|mcp| listed(mcp, "prompts")) {
        assert_eq!(prompts.as_array().unwrap().len(), 1);
        assert_eq!(prompts[0]["name"], "fetch");
        assert_eq!(prompts[0]["arguments"][0]["name"], "url");
        assert_eq!(prompts[0]["arguments"][0]["required"], true);
    }
    let resources = Pair::shared().each(|mcp| listed(mcp, "resources"));
    assert_eq!(resources, [json!([]), json!([])]);
}

#[test]
fn html_becomes_markdown_in_one_text_block() {
    let site = Server::start(|_| html("<h1>Tides</h1><p>The moon pulls the sea.</p>"));
    let url = site.https("/");
    let call = mcp::tool_call(json!({ "url": url, "unknown": 1 }));
    let text = format!("Contents of {url}:\n# Tides\n\nThe moon pulls the sea.");
    for reply in Pair::shared().each(|mcp| mcp.request("tools/call", call.clone())) {
        let result = &reply["result"];
        assert_eq!(result["content"], json!([{ "type": "text", "text": text }]));
        assert_eq!(result["structuredContent"], Value::Null);
    }
}

#[test]
fn other_text_and_raw_html_come_after_a_prefix() {
    let site = Server::start(|request| match request.path.as_str() {
        "/json" => Reply::ok("application/json", "{\"a\":  [1]}\n"),
        _ => html("<p>Source</p>"),
    });
    let mut pair = Pair::shared();
    pair.alike(json!({ "url": site.http("/json") }))
        .shows("Content type application/json cannot be simplified to markdown, but");
    pair.alike(json!({ "url": site.http("/"), "raw": true }))
        .shows("<p>Source</p>");
}

#[test]
fn pages_are_counted_in_code_points() {
    let site = Server::start(|_| Reply::text("aé語🦀".repeat(1500)));
    let (mut pair, url) = (Pair::shared(), site.http("/"));
    assert_eq!(pair.alike(json!({ "url": url })).next_index(), Some(5000));
    let mut page = |start: usize, length: usize| {
        pair.alike(json!({ "url": url, "start_index": start, "max_length": length }))
    };
    assert_eq!(page(2, 3).slice(), "語🦀a");
    assert_eq!(page(5998, 2).next_index(), None);
    assert_eq!(page(5998, 1).next_index(), Some(5999));
    page(6000, 1).shows("<error>No more content available.</error>");
}

#[test]
fn an_empty_page_is_no_error() {
    let site = Server::start(|request| match request.path.as_str() {
        "/text" => Reply::text(""),
        _ => html(""),
    });
    let mut pair = Pair::shared();
    pair.alike(json!({ "url": site.http("/") }))
        .shows("<error>Page failed to be simplified from HTML</error>");
    pair.alike(json!({ "url": site.http("/text") }))
        .shows("<error>No more content available.</error>");
}

#[test]
fn the_requested_url_is_named_in_its_normal_form() {
    let site = open_site();
    let mut pair = Pair::shared();
    pair.alike(json!({ "url": site.http(":80").to_uppercase() }))
        .shows(&site.http("/:\n"));
    pair.alike(json!({ "url": site.http("/a/../b c?é#part") }))
        .shows("/b%20c?%C3%A9#part:\n");
    let before = redirecting_to(site.http("/after"));
    pair.alike(json!({ "url": before.http("/") }))
        .shows("page /after");
}

#[test]
fn an_http_error_names_its_status() {
    for status in [404, 500] {
        let site = Server::start(move |_| Reply::status(status).body("Sorry"));
        let url = site.http("/");
        for result in Pair::shared().fetch(&url) {
            result.fails_with(&format!("Failed to fetch {url} - status code {status}"));
        }
    }
}

#[test]
fn the_tool_obeys_robots_txt_and_the_prompt_does_not() {
    let site = site_with_robots(|| Reply::text("User-agent: *\nDisallow: /closed"));
    let before = redirecting_to(site.http("/closed"));
    let mut pair = Pair::shared();
    pair.alike(json!({ "url": site.http("/open") }));
    for url in [site.http("/closed"), before.http("/")] {
        for result in pair.fetch(&url) {
            result.fails_with("robots.txt");
        }
    }
    let [ours, reference] = pair.each(|mcp| mcp.prompt(&site.http("/closed")));
    assert!(ours == reference && ours.ends_with("content:\npage /closed"));

    for (path, agent) in [("/open", AUTONOMOUS), ("/closed", USER_SPECIFIED)] {
        let requests = site.requests_for(path);
        let agents: Vec<_> = requests.iter().map(|it| it.header("user-agent")).collect();
        assert_eq!(agents, [Some(agent); 2]);
    }
}

#[test]
fn a_missing_robots_txt_allows() {
    for status in [404, 410] {
        let site = site_with_robots(move || Reply::status(status));
        for result in Pair::shared().fetch(&site.http("/")) {
            assert!(!result.is_error, "{status}: {result:?}");
        }
    }
}

#[test]
fn the_prompt_gives_the_whole_text_or_the_failure() {
    let site = Server::start(|request| match request.path.as_str() {
        "/" => Reply::text("x".repeat(12_000)),
        _ => Reply::status(404),
    });
    for (path, end) in [("/", "x".repeat(12_000)), ("/no", "code 404".into())] {
        let [ours, reference] = Pair::shared().each(|mcp| mcp.prompt(&site.http(path)));
        assert_eq!(ours, reference);
        assert!(ours.ends_with(&end), "{ours}");
    }
}

#[test]
fn bad_arguments_are_the_tools_error_and_unknown_names_the_protocols() {
    let mut pair = Pair::shared();
    let url = "http://docs.lab.test/";
    for (name, arguments) in [
        ("url", json!({})),
        ("url", json!({ "url": "" })),
        ("max_length", json!({ "url": url, "max_length": 0 })),
        ("max_length", json!({ "url": url, "max_length": 1_000_000 })),
        ("start_index", json!({ "url": url, "start_index": -1 })),
    ] {
        for result in pair.each(|mcp| mcp.call(arguments.clone())) {
            result.fails_with(name);
        }
    }
    for (method, name) in [
        ("tools/call", "other"),
        ("prompts/get", "other"),
        ("prompts/get", "fetch"),
    ] {
        let params = json!({ "name": name, "arguments": {} });
        for reply in pair.each(|mcp| mcp.request(method, params.clone())) {
            assert_eq!(reply["error"]["code"], -32602, "{reply}");
        }
    }
}

#[test]
fn a_private_address_is_refused_on_any_hop() {
    let canary = Canary::start();
    let before = redirecting_to(canary.url(layout::PRIVATE_V4));
    for url in [canary.url(layout::PRIVATE_V4), before.http("/")] {
        for result in Pair::shared().fetch(&url) {
            result.fails_with("Refused to fetch");
        }
    }
    canary.assert_untouched();
    (command("curl").args(["-L", &before.http("/")]).finish()).prints(canary::SECRET);
}

#[test]
fn the_flags_work_on_the_sessionless_revision() {
    let options = ["--user-agent", "Lab/1", "--ignore-robots-txt"];
    let mut pair = Pair::start("auto", &options, &[]);
    for reply in pair.each(|mcp| mcp.initialize("")) {
        let revision = &reply["result"]["protocolVersion"];
        assert_eq!(revision, mcp::SESSIONLESS_REVISION);
    }
    let site = site_with_robots(|| Reply::status(403));
    pair.alike(json!({ "url": site.https("/") }))
        .shows("page /");
    pair.each(|mcp| mcp.prompt(&site.https("/")));
    let requests = site.requests();
    let agents: Vec<_> = requests.iter().map(|it| it.header("user-agent")).collect();
    assert_eq!(agents, [Some("Lab/1"); 4]);
}
