//! Runs the commands of `docs/proxy.md`, in order, in one shell.

use super::*;

const PAGE: &str = include_str!("../../../docs/proxy.md");

#[test]
fn each_command_prints_what_the_page_shows() {
    let _site = Server::builder()
        .name("example.com")
        .start(|_| Reply::text("page"));
    let (mut script, mut expected) = (String::new(), String::new());
    let blocks = PAGE.split("```console\n").skip(1);
    for line in blocks.flat_map(|block| block.split("```").next().unwrap().lines()) {
        match line.strip_prefix("$ ").or(line.strip_prefix("> ")) {
            Some(code) => script += &format!("{}\n", code.trim_start_matches("sudo ")),
            None => expected += &format!("{line}\n"),
        }
        if line.ends_with('&') {
            script += "timeout 60 sh -c 'until grep -qs ready audit.log; do sleep 0.1; done'\n";
        }
    }

    let (folder, cgroup) = (scratch(), Cgroup::create().unwrap());
    let mut shell = command("sh");
    shell.args(["-c", &format!("{script}kill $!; wait")]);
    let outcome = clients::equip(&mut cgroup.around(&shell), folder.path()).finish();
    assert!(
        !expected.is_empty() && outcome.stdout == expected,
        "{outcome}"
    );
}
