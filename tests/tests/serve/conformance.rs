//! The official MCP conformance suite.

use std::collections::BTreeSet;

use super::*;

/// The scenarios that call tools, prompts or resources which only the suite's own server has.
const NEED_FIXTURES: [&str; 13] = [
    "elicitation-",
    "http-custom-header-server-validation",
    "input-required-result-",
    "json-schema-2020-12",
    "prompts-get-",
    "resources-read-",
    "resources-subscribe",
    "resources-templates-read",
    "resources-unsubscribe",
    "sep-2640-skills-",
    "server-sse-polling",
    "tasks-",
    "tools-call-",
];

/// They warn of a server that keeps no sessions.
const NEED_SESSIONS: [&str; 2] = ["server-session-lifecycle", "server-sse-multiple-streams"];

const PASSED: [&str; 14] = [
    "caching",
    "completion-complete",
    "dns-rebinding-protection",
    "http-header-validation",
    "logging-set-level",
    "ping",
    "prompts-list",
    "resources-list",
    "sep-2164-resource-not-found",
    "server-initialize",
    "server-session-lifecycle",
    "server-sse-multiple-streams",
    "server-stateless",
    "tools-list",
];

/// The suite gives some streams only half a second, and no option changes that.
const OUT_OF_TIME: [&str; 5] = [
    "Failed to open or receive frames",
    "Failed to open stream line",
    "Failed to receive progressive stream chunk",
    "Logging target endpoint context dropped",
    "Strict subscription filtering line failed",
];

#[test]
fn each_scenario_that_needs_no_fixture_passes() {
    let service = Service::start(&[]);
    let ran_out = |fault: &String| OUT_OF_TIME.iter().any(|words| fault.contains(words));
    let (mut passed, mut faults) = run_suite(&service);
    for _ in 0..2 {
        if !faults.is_empty() && faults.iter().all(ran_out) {
            (passed, faults) = run_suite(&service);
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    assert_eq!(passed, PASSED.map(String::from).into());
}

/// The scenarios with a check that passed, and the checks that did not.
fn run_suite(service: &Service) -> (BTreeSet<String>, Vec<String>) {
    let results = scratch();
    let mut suite = clients::node_program("conformance");
    suite.args(["server", "--suite", "all", "--url"]);
    suite.arg(format!("http://localhost:{}/mcp", service.api.port()));
    suite.arg("--output-dir").arg(results.path()).finish();

    let (mut passed, mut faults) = (BTreeSet::new(), Vec::new());
    for folder in results.path().read_dir().unwrap().flatten() {
        // It is named server-SCENARIO-TIME.
        let name = folder.file_name().into_string().unwrap();
        let scenario = &name["server-".len()..name.len() - "-2000-01-01T00-00-00-000Z".len()];
        if NEED_FIXTURES
            .iter()
            .any(|start| scenario.starts_with(start))
        {
            continue;
        }
        let checks = std::fs::read(folder.path().join("checks.json")).unwrap();
        for check in serde_json::from_slice::<Vec<Value>>(&checks).unwrap() {
            let message = check["errorMessage"].as_str().unwrap_or_default();
            match check["status"].as_str().unwrap() {
                "SUCCESS" => drop(passed.insert(scenario.to_owned())),
                "INFO" | "SKIPPED" => {}
                "WARNING" if NEED_SESSIONS.contains(&scenario) => {}
                _ if message.contains("does not list the diagnostic tool") => {}
                status => faults.push(format!("{scenario}: {status} {}: {message}", check["id"])),
            }
        }
    }
    (passed, faults)
}
