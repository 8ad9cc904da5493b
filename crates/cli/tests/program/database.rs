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
    assert!(run(2, &format!("{SIGN} m")).contains("no signatures left; deposit more"));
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

    server.sql("CREATE TABLE dump AS TABLE hbsig_state_v1; TRUNCATE hbsig_state_v1; INSERT INTO hbsig_state_v1 TABLE dump");
    assert!(run(2, &format!("{SIGN} m")).contains("hbsig claim"));
    run(0, &format!("hbsig claim --key replica/k.key --from 0 --database-env DATABASE; {SIGN} m"));

    assert!(server.crash());
    assert_eq!(run(2, &format!("{SIGN} m m m")).lines().count(), 1);
    run(2, "hbsig deposit --key k.key --count 9 --database-env DATABASE");
    assert_eq!(folder.gone(), 52);
}

#[test]
fn no_history_with_deposits_repeats_an_index() {
    crate::histories::live(4, Some(&Server::new("").address("test")));
}

#[test]
fn no_password_is_shown() {
    let (server, folder) = (Server::new(""), Folder::with_key(STATEFUL));
    let (address, socket) = (server.address("test"), server.path().display());
    for (string, cause) in [
        (format!("{address} password=two hunter2=words"), "cannot read"),
        (format!("{address} password=two hunter=words"), "cannot read"),
        (format!("{address} password=two hunter2"), "cannot read"),
        (format!("{address} dbname= password=hunter2"), "dbname has swallowed password"),
        (format!("{address} dbname=hunter2 password=hunter2"), "does not exist"),
        (
            format!("postgres:///d?host={socket}&password=hunter2&sslmode=require&user=me@host"),
            "me@host",
        ),
        (
            "postgres://localhost?password=hunter2&user=me@localhost".into(),
            "user has swallowed password",
        ),
        ("postgres://me:a@hunter2@localhost/d".into(), "%40"),
        ("postgres://localhost:hunter2/b@localhost/d".into(), "%40"),
        ("postgres://me:hunter2%zz@localhost/d".into(), "cannot read"),
        ("postgres://me:hunter2@[::1/d".into(), "cannot read"),
    ] {
        let report = folder.script(2, &format!("DATABASE='{string}' {SIGN} m"));
        assert!(!report.contains("hunter") && report.contains(cause), "{string}: {report}");
    }
    for option in ["--database-env", "--database"] {
        let script = format!("hbsig sign --key k.key m {option} '{address} password=hunter2'");
        assert!(!folder.script(2, &script).contains("hunter2"));
    }
}

/// A server on a port of the loopback, which asks the role `clerk` for its password in clear.
fn on_a_port(settings: &str) -> (Server, u16) {
    let server = Server::new("");
    let certify = "for name in server other clerk; do openssl req -x509 -newkey rsa:2048 -nodes -days 2 \
        -subj /CN=$name -addext subjectAltName=DNS:localhost -keyout data/$name.key -out $name.crt; done";
    assert!(server.command("sh").args(["-ec", certify]).output().unwrap().status.success());
    server.sql("CREATE ROLE clerk LOGIN SUPERUSER PASSWORD 'hunter2'");
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    assert!(server.run("pg_ctl", &["stop", "-w"]));
    server.configure(&format!("listen_addresses = '127.0.0.1'\nport = {port}\n{settings}"));
    let rules = "host template1 clerk all password\nhostssl postgres clerk all cert\n\
                 host all test all trust\nlocal all all trust\n";
    std::fs::write(server.path().join("data/pg_hba.conf"), rules).unwrap();
    server.start();
    (server, port)
}

/// Tries a deposit with each of these variables and strings, which is refused with the cause if one
/// is given.
fn connect(server: &Server, port: u16, cases: &[(&str, &str, &str)]) {
    let folder = Folder::with_key(STATEFUL);
    folder.script(0, &format!("cp {0}/*.crt {0}/data/clerk.key .; echo '*:*:*:clerk:hunter2' > pass; chmod 600 pass clerk.key", server.path().display()));
    for (variables, string, cause) in cases {
        let report = folder.script(
            if cause.is_empty() { 0 } else { 2 },
            &format!(
                "PGPORT={port} PGUSER=test PGDATABASE=postgres {variables} DATABASE=\"{string}\" \
                 hbsig deposit --key k.key --count 1 --database-env DATABASE"
            ),
        );
        assert!(report.contains(cause), "{variables} {string}: {report}");
    }
    assert_eq!(folder.gone(), cases.iter().filter(|case| case.2.is_empty()).count() as u64);
}

#[test]
fn nothing_that_asks_for_safety_is_ignored() {
    let (server, port) = on_a_port("");
    let clerk = "host=localhost user=clerk dbname=template1";
    connect(
        &server,
        port,
        &[
            ("", "host=localhost", ""),
            ("", "host=localhost connect_timeout=0 application_name=superuser=1", ""),
            ("", "host=localhost ssl_mode=require", "ssl_mode"),
            ("", "hostaddr=127.0.0.1 target_session_attrs=primary", ""),
            ("", "host=localhost target_session_attrs=standby", "standby"),
            ("PGPASSWORD=hunter2", clerk, ""),
            ("", &format!("{clerk} passfile=pass"), ""),
            ("PGPASSWORD=hunter2 PGSSLMODE=verify-full", clerk, "SSL"),
            ("PGPASSWORD=hunter2 PGREQUIRESSL=1", clerk, "SSL"),
            ("PGPASSWORD=hunter2 PGCHANNELBINDING=require", clerk, "channel binding"),
            ("PGPASSWORD=hunter2 PGREQUIREAUTH=scram-sha-256", clerk, "AUTH"),
            ("", "host=localhost application_name='x'= sslmode=require", "cannot read"),
            ("", "host=localhost application_name= sslmode=require", "swallowed sslmode"),
            ("", "host=localhost sslmod=require", "sslmod"),
            ("PGSERVICE=db", "host=localhost", "PGSERVICE"),
            // This spelling reaches the loopback, and is not known to.
            ("", "host=127.1", "with no sslmode"),
            ("PGHOST=localhost,127.1", "user=test", "with no sslmode"),
            ("PGSSLMODE=disable", "host=127.1", ""),
        ],
    );
}

#[test]
fn tls_verifies_the_server() {
    let (server, port) =
        on_a_port("ssl = on\nssl_cert_file = '../server.crt'\nssl_ca_file = '../clerk.crt'");
    let (right, wrong) = ("PGSSLROOTCERT=server.crt", "PGSSLROOTCERT=other.crt");
    connect(
        &server,
        port,
        &[
            (right, "postgres://localhost?sslmode=require", ""),
            (right, "host=localhost sslmode='verify-full'", ""),
            ("", "host=127.0.0.1 sslmode=verify-ca sslrootcert=server.crt", ""),
            ("", "host=127.0.0.1 sslmode=prefer", ""),
            (right, "host=localhost hostaddr=127.1", ""),
            ("SSL_CERT_FILE=server.crt", "host=localhost sslrootcert=system", ""),
            ("SSL_CERT_FILE=server.crt", "host=localhost sslmode=verify-full", ""),
            ("SSL_CERT_FILE=other.crt", "host=localhost sslrootcert=system", "verify failed"),
            (right, "host=localhost user=clerk sslcert=clerk.crt sslkey=clerk.key", ""),
            (wrong, "host=localhost sslmode=require", "verify failed"),
            ("", "host=localhost sslmode=require", "sslmode=require verifies"),
            ("", "host=localhost hostaddr=127.1", "verify failed"),
            (right, "host=127.0.0.1 sslmode=require", "does not match"),
            ("", "host=localhost sslmode=prefer sslrootcert=system", "needs sslmode=verify-full"),
        ],
    );
}

#[test]
fn a_warning_at_login_costs_no_index() {
    let (server, folder) = (Server::new(""), Folder::with_key(STATEFUL));
    server.sql("UPDATE pg_database SET datcollversion = '0' WHERE datname = 'postgres'");
    let report = folder.script(0, &format!(
        "export DATABASE='{}'; hbsig deposit -k k.key --count 99 --database-env DATABASE; {SIGN} m", server.address("test")));
    assert!(report.contains("collation"), "{report}");
    assert_eq!(folder.json("inspect m.sig")["index"], (1 << 20) - 99);
}
