//! One copy of the programs for each guarded pod, so that a denial names its pod.

use std::collections::HashMap;
use std::error::Error;
use std::fs::File;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, Instant};

use fetch_guard_kernel::{DenialLog, Programs, Rules};

use crate::api::Pod;
use crate::cgroups::{PodCgroup, PodTree};

const RETRY: Duration = Duration::from_secs(5);

pub struct Guards {
    tree: PodTree,
    /// By the pod's UID.
    standing: HashMap<String, Guard>,
    last_failures: HashMap<String, Instant>,
}

struct Guard {
    pod: String,
    cgroup_id: u64,
    programs: Programs,
    rules: Rules,
    log: DenialLog,
}

impl Guards {
    pub fn new(tree: PodTree) -> Self {
        Self {
            tree,
            standing: HashMap::new(),
            last_failures: HashMap::new(),
        }
    }

    /// Guards each of `pods` by `rules`, and says whether some have no cgroup yet.
    ///
    /// A guard ends only with its cgroup, whatever becomes of the pod's label.
    pub fn reconcile(&mut self, pods: &[Pod], rules: &Rules) -> bool {
        if pods.is_empty() && self.standing.is_empty() {
            return false;
        }
        let cgroups = match self.tree.scan() {
            Ok(cgroups) => cgroups,
            Err(error) => {
                tracing::error!(%error, "could not list the pods' cgroups");
                return false;
            }
        };
        self.standing.retain(|uid, guard| {
            let lives = cgroups.get(uid).map(|cgroup| cgroup.id) == Some(guard.cgroup_id);
            if lives {
                guard.enforce(rules);
            } else {
                guard.report_denials();
                guard.log.end_window();
                tracing::info!(pod = guard.pod, "gone");
            }
            lives
        });
        self.last_failures.retain(|_, when| when.elapsed() < RETRY);

        for pod in pods {
            if let Some(cgroup) = cgroups.get(&pod.uid)
                && !self.standing.contains_key(&pod.uid)
                && !self.last_failures.contains_key(&pod.uid)
            {
                match Guard::attach(pod, cgroup, rules) {
                    Ok(guard) => {
                        tracing::info!(pod = pod.name, cgroup = %cgroup.path.display(), "guarded");
                        self.standing.insert(pod.uid.clone(), guard);
                    }
                    Err(error) => {
                        tracing::error!(pod = pod.name, %error, "could not guard; trying again");
                        self.last_failures.insert(pod.uid.clone(), Instant::now());
                    }
                }
            }
        }
        pods.iter().any(|pod| !cgroups.contains_key(&pod.uid))
    }

    pub fn report_denials(&mut self) {
        self.standing.values_mut().for_each(Guard::report_denials);
    }
}

impl Guard {
    fn attach(pod: &Pod, cgroup: &PodCgroup, rules: &Rules) -> Result<Self, Box<dyn Error>> {
        let folder = File::open(&cgroup.path)?;
        let programs = Programs::load(rules)?;
        programs.attach(folder.as_fd())?;
        Ok(Self {
            pod: pod.name.clone(),
            cgroup_id: folder.metadata()?.ino(),
            programs,
            rules: rules.clone(),
            log: DenialLog::of_pod(pod.name.clone()),
        })
    }

    fn enforce(&mut self, rules: &Rules) {
        if self.rules != *rules {
            match self.programs.update(rules) {
                Ok(()) => self.rules = rules.clone(),
                Err(error) => tracing::error!(pod = self.pod, %error, "could not update the rules"),
            }
        }
    }

    fn report_denials(&mut self) {
        let lost = self.programs.drain(|denial| self.log.record(&denial));
        self.log.end_batch(lost);
    }
}
