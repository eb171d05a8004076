//! What the API server says of this node: its labelled pods, and its addresses.

use std::collections::BTreeMap;
use std::error::Error;
use std::net::IpAddr;
use std::time::Duration;

use futures_util::StreamExt;
use k8s_openapi::api::core::v1;
use kube::api::{Api, ApiResource, DynamicObject};
use kube::runtime::watcher::{self, Event, watcher};
use kube::{Client, Config};
use tokio::sync::watch;

use crate::error::{NodeError, could_not};

/// Any value but `false` asks for the guard, so that a slip of the pen fails safe. The chart's
/// admission policy selects the same pods.
const LABELLED: &str = "fetch-guard/guard,fetch-guard/guard!=false";

/// The server ends each watch after this long, so a longer silence means a dead connection.
const WATCH_SECONDS: u32 = 60;
const SILENCE: Duration = Duration::from_secs(WATCH_SECONDS as u64 + 15);
const FIRST_RETRY: Duration = Duration::from_millis(500);
const LAST_RETRY: Duration = Duration::from_secs(8);

/// By UID. They are untyped, as the few fields read here do not repay the code for a whole Pod.
type Objects = BTreeMap<String, DynamicObject>;

pub struct Pod {
    pub uid: String,
    /// `namespace/name`.
    pub name: String,
}

pub struct Cluster {
    pods: watch::Receiver<Objects>,
    nodes: watch::Receiver<Objects>,
}

impl Cluster {
    /// Returns once both are known, and follows them from then on.
    pub async fn watch(node: &str) -> Result<Self, NodeError> {
        let mut config = Config::incluster().map_err(could_not("find the API server"))?;
        config.read_timeout = Some(SILENCE);
        let client = Client::try_from(config).map_err(could_not("set up the API client"))?;
        let pods = selection()
            .fields(&format!("spec.nodeName={node}"))
            .labels(LABELLED);
        let nodes = selection().fields(&format!("metadata.name={node}"));
        let mut cluster = Self {
            pods: follow(&client, &ApiResource::erase::<v1::Pod>(&()), pods),
            nodes: follow(&client, &ApiResource::erase::<v1::Node>(&()), nodes),
        };
        tokio::try_join!(cluster.pods.changed(), cluster.nodes.changed())
            .map_err(could_not("follow the API server"))?;
        if cluster.nodes.borrow().is_empty() {
            return Err(NodeError::NoSuchNode(node.into()));
        }
        Ok(cluster)
    }

    pub async fn changed(&mut self) {
        tokio::select! {
            changed = self.pods.changed() => changed,
            changed = self.nodes.changed() => changed,
        }
        .expect("a follower never ends");
    }

    /// The labelled pods that have yet to finish.
    pub fn pods(&self) -> Vec<Pod> {
        let unfinished = |(uid, pod): (&String, &DynamicObject)| {
            let phase = pod.data["status"]["phase"].as_str();
            let (namespace, name) = (&pod.metadata.namespace, &pod.metadata.name);
            (!matches!(phase, Some("Succeeded" | "Failed"))).then_some(Pod {
                uid: uid.clone(),
                name: format!("{}/{}", namespace.as_ref()?, name.as_ref()?),
            })
        };
        self.pods.borrow().iter().filter_map(unfinished).collect()
    }

    /// They include a cloud's external address, which is on no interface.
    pub fn node_addresses(&self) -> Vec<IpAddr> {
        let nodes = self.nodes.borrow();
        nodes
            .values()
            .filter_map(|node| node.data["status"]["addresses"].as_array())
            .flatten()
            .filter_map(|entry| entry["address"].as_str()?.parse().ok())
            .collect()
    }
}

fn selection() -> watcher::Config {
    watcher::Config::default().timeout(WATCH_SECONDS)
}

/// The selected objects, kept current through outages of the API server.
fn follow(
    client: &Client,
    kind: &ApiResource,
    selection: watcher::Config,
) -> watch::Receiver<Objects> {
    let events = watcher(
        Api::<DynamicObject>::all_with(client.clone(), kind),
        selection,
    );
    let resource = kind.plural.clone();
    let (objects, receiver) = watch::channel(Objects::new());
    tokio::spawn(async move {
        let uid = |object: &DynamicObject| object.metadata.uid.clone().unwrap_or_default();
        let (mut events, mut listed, mut pause) =
            (std::pin::pin!(events), Objects::new(), FIRST_RETRY);
        while let Some(event) = events.next().await {
            match event {
                Ok(Event::Init) => listed.clear(),
                Ok(Event::InitApply(object)) => drop(listed.insert(uid(&object), object)),
                Ok(Event::InitDone) => drop(objects.send_replace(std::mem::take(&mut listed))),
                Ok(Event::Apply(object)) => {
                    pause = FIRST_RETRY;
                    objects.send_modify(|all| drop(all.insert(uid(&object), object)));
                }
                Ok(Event::Delete(object)) => {
                    objects.send_modify(|all| drop(all.remove(&uid(&object))))
                }
                Err(error) => {
                    let cause = std::iter::successors(Some(&error as &dyn Error), |&e| e.source())
                        .last()
                        .map(ToString::to_string);
                    tracing::warn!(resource, %error, cause, "could not watch; trying again");
                    // kube's own back-off grows to a minute, for which new pods would wait at their gate.
                    tokio::time::sleep(pause).await;
                    pause = LAST_RETRY.min(pause * 2);
                }
            }
        }
    });
    receiver
}
