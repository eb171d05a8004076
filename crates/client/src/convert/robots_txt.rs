//! Reading the group of a robots.txt that applies to us.

use robotxt::{Agent, Robots};

/// One byte past the 500 KiB that count, so that the parser knows to drop a line cut in two.
pub(crate) const READ_LIMIT: usize = robotxt::BYTE_LIMIT + 1;

/// The rules for `user_agent`.
pub(super) fn parse(file: &[u8], user_agent: &str) -> Robots {
    // A crawler that passes for a browser gives its own name after this word.
    let own = user_agent
        .split_once("compatible;")
        .map(|(_, own)| own.trim_start());
    let named = own
        .map(|own| group_of(file, own))
        .filter(|rules| rules.user_agent() != "*");
    named.unwrap_or_else(|| group_of(file, user_agent))
}

fn group_of(file: &[u8], product: &str) -> Robots {
    let name = product
        .split(['/', ' ', ';', '(', ')'])
        .next()
        .unwrap_or_default();
    // The RFC wants the bare name, and sites also write it with its version. A part of it is no match.
    let rules = Robots::parse(file, Agent::Prefix(product));
    match rules.user_agent() {
        group if group == "*" || group.len() >= name.len() => rules,
        _ => Robots::parse(file, Agent::Exact(name)),
    }
}

#[cfg(test)]
mod tests {
    use fetch_guard_egress::UA_AUTONOMOUS;

    use super::*;

    fn bars(group: &str, user_agent: &str) -> bool {
        !parse(
            format!("User-agent: {group}\nDisallow: /").as_bytes(),
            user_agent,
        )
        .is_allowed("/")
    }

    #[test]
    fn a_group_names_us_with_or_without_a_version() {
        let groups = [
            "ModelContextProtocol/1.0",
            "ModelContextProtocol",
            "Model",
            "ModelContextProtocolX",
        ];
        assert_eq!(
            groups.map(|group| bars(group, UA_AUTONOMOUS)),
            [true, true, false, false]
        );
    }

    #[test]
    fn a_crawler_in_a_browsers_clothes_is_known_by_its_own_name() {
        for agent in [
            "Mozilla/5.0 (compatible; ExampleBot/1.0)",
            "Mozilla/5.0 (KHTML, like Gecko; compatible; ExampleBot) Chrome/1",
        ] {
            assert_eq!(
                ["examplebot", "*", "Example"].map(|group| bars(group, agent)),
                [true, true, false]
            );
        }
    }
}
