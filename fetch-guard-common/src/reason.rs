/// Declares each reason once, with its stable name and its words for a person.
macro_rules! reasons {
    ($($variant:ident $name:literal $description:literal,)*) => {
        /// Why a destination is denied.
        #[repr(u8)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Reason {
            $(#[doc = $description] $variant,)*
        }

        impl Reason {
            /// The reason that `reason as u8` came from.
            pub fn from_code(code: u8) -> Option<Self> {
                [$(Self::$variant),*].get(usize::from(code)).copied()
            }

            /// A stable name for logs, metrics and JSON.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// A noun phrase for messages.
            pub const fn description(self) -> &'static str {
                match self {
                    $(Self::$variant => $description,)*
                }
            }
        }
    };
}

reasons! {
    Unspecified "unspecified" "an unspecified address, which means this host",
    Private "private" "a private address",
    SharedAddressSpace "shared_address_space" "a shared (carrier-grade NAT) address",
    Loopback "loopback" "a loopback address",
    LinkLocal "link_local" "a link-local address",
    ProtocolAssignment "protocol_assignment" "an address reserved for IETF protocols",
    Documentation "documentation" "an address reserved for documentation",
    SixToFour "6to4" "a 6to4 relay or tunnel address",
    Benchmarking "benchmarking" "an address reserved for benchmarking",
    Multicast "multicast" "a multicast address",
    Reserved "reserved" "a reserved address",
    CloudInternal "cloud_internal" "a cloud provider's internal address",
    ThisHost "this_host" "an address of this host or its link",
    Operator "operator" "an address that the operator denies",
    Infrastructure "infrastructure" "the address of a nameserver or upstream proxy",
    SocketType "socket_type" "a socket that is neither TCP nor UDP",
    SourceRoute "source_route" "a packet with an IPv6 routing header",
}
