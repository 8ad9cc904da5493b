//! The program with PostgreSQL.

#[allow(dead_code)]
#[path = "../../../hbsig/tests/postgres/server.rs"]
mod server;

use server::Server;

use crate::{Folder, STATEFUL};

const SIGN: &str = "hbsig sign --key k.key --database-env DATABASE";

#[test]
fn a_root_hands_out_blocks_and_a_replica_needs_only_the_key() {
    let (server, folder) = (Server::new(""), Folder::with_key(STATEFUL));
    let run = |status, script: &str| {
        folder.script(status, &format!("export DATABASE='{}'\n{script}", server.address("test")))
    };
    let deposit = |count| {
        run(0, &format!("hbsig deposit --key k.key --count {count} --database-env DATABASE"))
    };
    assert!(run(2, &format!("{SIGN} m")).contains("no valid state"));
    deposit(2);
    let report = run(0, &format!("mkdir replica; cp k.key m replica; cd replica; {SIGN} m m"));
    assert!(report.contains("only 0 signatures remain"), "{report}");
    assert!(run(2, &format!("{SIGN} m")).contains("no signatures left"));
    deposit(50);
    run(2, &format!("{SIGN} --reserve 9 --journal j . m"));
    run(
        0,
        "cat k.key | hbsig sign --key - --database-env DATABASE m; hbsig verify --pub k.pub m replica/m",
    );
    for file in ["replica/k.key", "k.pub"] {
        run(
            0,
            &format!(
                "hbsig inspect {file} --json --database-env DATABASE | grep '\"remaining\": 48'"
            ),
        );
    }
    assert_eq!(folder.gone(), 52);

    assert!(server.crash());
    assert_eq!(run(2, &format!("{SIGN} m m m")).lines().count(), 1);
    run(2, "hbsig deposit --key k.key --count 9 --database-env DATABASE");
    assert_eq!(folder.gone(), 52);
}

#[test]
fn no_password_is_shown() {
    let folder = Folder::with_key(STATEFUL);
    let socket = folder.path("absent").display().to_string();
    for script in [
        format!("DATABASE='host={socket} user=a password=hunter2' {SIGN} m"),
        format!("DATABASE='host={socket} user=a password=two hunter2=words' {SIGN} m"),
        format!("hbsig sign --key k.key m --database-env 'host={socket} password=hunter2'"),
        format!("hbsig sign --key k.key m --database 'host={socket} password=hunter2'"),
    ] {
        let report = folder.script(2, &script);
        assert!(!report.contains("hunter2"), "{report}");
    }
}

#[test]
fn required_tls_verifies_the_server() {
    let (server, folder) = (Server::new(""), Folder::with_key(STATEFUL));
    let certify = "for name in server other; do openssl req -x509 -newkey rsa:2048 -nodes -days 2 \
        -subj /CN=$name -addext subjectAltName=DNS:localhost -keyout data/$name.key -out $name.crt; done";
    assert!(server.command("sh").args(["-ec", certify]).output().unwrap().status.success());
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let roots = server.path().display();
    assert!(server.crash());
    server.configure(&format!(
        "listen_addresses = '127.0.0.1'\nport = {port}\nssl = on\nssl_cert_file = '{roots}/server.crt'"
    ));
    std::fs::write(server.path().join("data/pg_hba.conf"), "hostssl all all all trust\n").unwrap();
    server.start();
    for (status, host, mode, root) in [
        (0, "localhost", "require", "server"),
        (0, "localhost", "verify-full", "server"),
        (0, "127.0.0.1", "prefer", "other"),
        (2, "localhost", "require", "other"),
        (2, "127.0.0.1", "require", "server"),
        (2, "localhost", "disable", "server"),
    ] {
        folder.script(
            status,
            &format!(
                "PGSSLROOTCERT={roots}/{root}.crt DATABASE='postgres://test@{host}:{port}/postgres?sslmode={mode}' \
                 hbsig deposit --key k.key --count 1 --database-env DATABASE"
            ),
        );
    }
    assert_eq!(folder.gone(), 3);
}
