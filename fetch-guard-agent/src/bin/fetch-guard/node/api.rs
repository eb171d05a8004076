//! What the API server says of this node: its labelled pods, and its addresses.

use std::collections::BTreeMap;
use std::error::Error;
use std::net::IpAddr;
use std::time::Duration;

use fetch_guard_agent::FetchError;
use futures_util::TryStreamExt;
use k8s_openapi::api::core::v1;
use kube::api::{Api, ApiResource, DynamicObject, ListParams, WatchEvent, WatchParams};
use kube::{Client, Config};
use tokio::sync::watch;

use crate::could_not;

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
    pub async fn watch(node: &str) -> Result<Self, FetchError> {
        let mut config = Config::incluster().map_err(could_not("find the API server"))?;
        config.read_timeout = Some(SILENCE);
        let client = Client::try_from(config).map_err(could_not("set up the API client"))?;
        let pods = ListParams::default()
            .fields(&format!("spec.nodeName={node}"))
            .labels(LABELLED);
        let nodes = ListParams::default().fields(&format!("metadata.name={node}"));
        let mut cluster = Self {
            pods: follow(&client, &ApiResource::erase::<v1::Pod>(&()), pods),
            nodes: follow(&client, &ApiResource::erase::<v1::Node>(&()), nodes),
        };
        tokio::try_join!(cluster.pods.changed(), cluster.nodes.changed())
            .map_err(could_not("follow the API server"))?;
        if cluster.nodes.borrow().is_empty() {
            return Err(crate::usage(format!("The cluster has no node {node}")));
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

/// The selected objects, kept current through outages of the API server.
fn follow(client: &Client, kind: &ApiResource, selection: ListParams) -> watch::Receiver<Objects> {
    let api = Api::all_with(client.clone(), kind);
    let resource = kind.plural.clone();
    let (objects, receiver) = watch::channel(Objects::new());
    tokio::spawn(async move {
        let mut pause = FIRST_RETRY;
        loop {
            let started = tokio::time::Instant::now();
            if let Err(error) = list_and_watch(&api, &selection, &objects).await {
                let causes = std::iter::successors(Some(&error as &dyn Error), |&e| e.source());
                let cause = causes.last().map(tracing::field::display);
                tracing::warn!(resource, %error, cause, "could not watch; trying again");
            }
            if started.elapsed() > SILENCE {
                pause = FIRST_RETRY;
            }
            tokio::time::sleep(pause).await;
            pause = LAST_RETRY.min(pause * 2);
        }
    });
    receiver
}

/// Returns `Ok` when the server no longer has the history that the watch needs.
async fn list_and_watch(
    api: &Api<DynamicObject>,
    selection: &ListParams,
    objects: &watch::Sender<Objects>,
) -> kube::Result<()> {
    let uid = |object: &DynamicObject| object.metadata.uid.clone().unwrap_or_default();
    let list = api.list(selection).await?;
    let mut version = list.metadata.resource_version.unwrap_or_default();
    let listed = list.items.into_iter().map(|object| (uid(&object), object));
    objects.send_replace(listed.collect());

    let params = WatchParams {
        label_selector: selection.label_selector.clone(),
        field_selector: selection.field_selector.clone(),
        ..WatchParams::default().timeout(WATCH_SECONDS)
    };
    loop {
        let mut events = std::pin::pin!(api.watch(&params, &version).await?);
        while let Some(event) = events.try_next().await? {
            let (object, exists) = match event {
                WatchEvent::Added(object) | WatchEvent::Modified(object) => (object, true),
                WatchEvent::Deleted(object) => (object, false),
                WatchEvent::Bookmark(bookmark) => {
                    version = bookmark.metadata.resource_version;
                    continue;
                }
                WatchEvent::Error(status) if status.code == 410 => return Ok(()),
                WatchEvent::Error(status) => return Err(kube::Error::Api(status)),
            };
            version = object.metadata.resource_version.clone().unwrap_or(version);
            objects.send_modify(|objects| {
                match exists {
                    true => objects.insert(uid(&object), object),
                    false => objects.remove(&uid(&object)),
                };
            });
        }
        // A server that ends each watch at once must not be asked again at once.
        tokio::time::sleep(FIRST_RETRY).await;
    }
}
