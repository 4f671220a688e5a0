//! Nothing that planlab writes holds the credentials of a URL.

use std::net::TcpListener;

use crate::support::Desk;

#[test]
fn credentials_reach_no_file_and_no_message() {
    // Each load fails, and the failure names its URL.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let host = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let desk = Desk::new();
    let targets = format!("http://ann:s3cret%40@{host}/a http://s3cret-token@{host}/b");
    let ran = desk
        .run(&format!("planlab compare {targets} --out out"))
        .exits(3);
    assert!(!(ran.stdout + &ran.stderr).contains("s3cret"));
    desk.run("grep -rl CREDENTIALS@ out")
        .exits(0)
        .says("run.json");
    desk.run("grep -r s3cret out").exits(1);
}
