//! Builds, tests, measures and packages fetch-guard. Each command is a module.

mod artifacts;
mod bench;
mod debian_vm;
mod dist;
mod ebpf;
mod fuzz;
mod install;
mod install_check;
mod k8s;
mod lab;
mod layout;
mod lint;
mod needs;
mod paths;
mod prepare;
mod report;
mod run;
mod shell;
mod spec;
mod systemd;
mod test;
mod train;
mod vm;

use clap::Parser;

/// Builds, tests, measures and packages fetch-guard
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
enum Task {
    /// Build fetch-guard, gain privilege and run it
    Run(run::Args),
    /// Install what is missing, then run the unit, black-box and kernel tests
    Test(test::Args),
    /// Install now what `test`, `k8s`, `systemd` and `ebpf` would install on their first run
    Prepare,
    /// Run a command in the sealed lab
    Lab(lab::Args),
    /// Run a command in the lab, inside a virtual machine with no network device
    Vm(vm::Args),
    /// Install the Helm chart on a real cluster, and check it
    K8s(k8s::Args),
    /// Install the Debian package in a virtual machine with systemd, and check it
    Systemd(systemd::Args),
    /// Make the Debian package, the tarball and the container image, in target/dist
    Dist(dist::Args),
    /// Check formatting, and run each language's linter
    Lint(lint::Args),
    /// Rebuild the committed BPF object
    Ebpf(ebpf::Args),
    /// Run the published test cases for URLs and robots.txt
    Spec(spec::Args),
    /// Measure
    Bench(bench::Args),
    /// Fuzz the converter and the parser framing for a bounded time
    Fuzz(fuzz::Args),
    /// Train the HTML block scorer on a corpus
    Train(train::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Run(args) => run::run(args),
        Task::Test(args) => test::run(args),
        Task::Prepare => prepare::run(),
        Task::Lab(args) => lab::run(args),
        Task::Vm(args) => vm::run(args),
        Task::K8s(args) => k8s::run(args),
        Task::Systemd(args) => systemd::run(args),
        Task::Dist(args) => dist::run(args),
        Task::Lint(args) => lint::run(args),
        Task::Ebpf(args) => ebpf::run(args),
        Task::Spec(args) => spec::run(args),
        Task::Bench(args) => bench::run(args),
        Task::Fuzz(args) => fuzz::run(args),
        Task::Train(args) => train::run(args),
    }
}
