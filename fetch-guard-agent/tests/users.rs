//! Who guarded code may run as.

use fetch_guard_agent::guard::User;

#[test]
fn root_is_refused_in_every_spelling() {
    for root in ["root", "0", "00", "+0", "0:100", "4294967295"] {
        assert!(root.parse::<User>().unwrap_err().contains("root"), "{root}");
    }
}

#[test]
fn a_uid_needs_no_account() {
    let user: User = "43210:77".parse().unwrap();
    assert_eq!((user.uid(), user.account), (43210, None));
}
