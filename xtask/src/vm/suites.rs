//! The suites that run on each supported kernel.

use std::io::Write;

use anyhow::Result;

use super::guest::{Cgroups, Guest, quoted};
use super::kernel::{Kernel, Series};
use crate::artifacts::Executable;
use crate::lab::Lab;

/// It needs a machine with no network device at all, so the lab alone will not do.
pub const VM_ONLY: &str = "kernel";
pub const SUITES: [&str; 2] = ["guard", VM_ONLY];

/// The oldest kernel meets the older layout, as it would in the field.
pub const MATRIX: [(Series, Cgroups); 3] = [
    (Series::V5_10, Cgroups::Hybrid),
    (Series::V6_1, Cgroups::Unified),
    (Series::V6_12, Cgroups::Unified),
];

/// Boots one guest, and runs each of `suites` in it with these arguments.
pub fn run(
    lab: &Lab,
    (series, cgroups): (Series, Cgroups),
    suites: &[Executable],
    arguments: &[String],
    output: &mut impl Write,
) -> Result<()> {
    let guest = Guest::new(Kernel::get(series)?, lab)?;
    let mut script = String::from("status=0; uname -r; ");
    for suite in suites {
        let path = format!("/tests/{}", suite.name);
        guest.files.program(&suite.path, &path)?;
        // A second thread works while the first waits out a dropped packet.
        script += &format!("RUST_TEST_THREADS=2 {} \"$@\" || status=1; ", quoted(&path));
    }
    let command = [
        "sh".into(),
        "-c".into(),
        script + "exit $status",
        "sh".into(),
    ];
    guest.run(cgroups, &[&command[..], arguments].concat(), output)
}
