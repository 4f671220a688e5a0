use std::collections::BTreeSet;

use planlab_bench::catalogue::{self, Click, Kind, RereRun, Shape, ShapeRow, TableRow};
use planlab_bench::native::cases;
use planlab_bench::random::Random;

fn ids(patterns: &[&str]) -> Vec<String> {
    catalogue::select(patterns)
        .unwrap()
        .into_iter()
        .map(|row| row.id)
        .collect()
}

fn refusal(pattern: &str) -> String {
    catalogue::select(&[pattern]).unwrap_err().to_string()
}

fn kind(id: &str) -> Kind {
    catalogue::select(&[id]).unwrap().remove(0).kind
}

fn rere(id: &str) -> RereRun {
    let Kind::Rere(row) = kind(id) else {
        panic!("{id} is no rere row")
    };
    row.run
}

fn table(id: &str) -> TableRow {
    let Kind::Table(row) = kind(id) else {
        panic!("{id} is no table row")
    };
    row
}

#[test]
fn each_group_has_all_its_rows() {
    let sizes = ["rere/*", "table/*", "memory/*", "load/*", "shape/*", "page"]
        .map(|glob| ids(&[glob]).len());
    assert_eq!(sizes, [15, 9, 3, 2, 8, 1]);
    assert_eq!(ids(&["*"]).len(), catalogue::all().len());
    assert_eq!(ids(&catalogue::QUICK_SET), catalogue::QUICK_SET);
}

#[test]
fn rows_come_once_each_in_the_order_asked_for() {
    assert_eq!(
        ids(&[
            "table/swap",
            "table/s*",
            "shape/counter@1000",
            "shape/counter"
        ]),
        ["table/swap", "table/select", "shape/counter"]
    );
}

#[test]
fn a_shape_takes_a_size() {
    let Kind::Shape(row) = kind("shape/shuffle@37") else {
        panic!("not a shape")
    };
    assert_eq!(
        row,
        ShapeRow {
            shape: Shape::named("shuffle").unwrap(),
            size: 37
        }
    );
    assert_eq!(ids(&["shape/*@7"]).len(), 8);
    for bad in [
        "shape/shuffle@0",
        "shape/shuffle@-1",
        "shape/shuffle@many",
        "shape/deep-tree@100000",
    ] {
        assert!(refusal(bad).contains("a whole number from 1 to"), "{bad}");
    }
    assert!(refusal("table/swap@5").contains("only shape/ rows"));
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    assert!(refusal("table/swop").contains("did you mean `table/swap`?"));
    assert!(refusal("update-10th").contains("did you mean `table/update-10th`?"));
    assert!(refusal("rere").contains("did you mean `rere/*`?"));
    assert!(!refusal("zzz").contains("did you mean"));
    assert!(refusal("zzz").contains("planlab list"));
    assert!(refusal("rere/[").contains("not a valid glob"));
}

#[test]
fn the_generator_is_mulberry32() {
    let mut random = Random::new(1);
    let first = [(); 3].map(|()| random.fraction());
    assert_eq!(
        first,
        [0.6270739405881613, 0.002735721180215478, 0.5274470399599522]
    );
}

#[test]
fn random_lists_get_upstreams_writes() {
    assert_eq!(
        rere("rere/list-5pct").writes()[..5],
        [627, 2, 527, 981, 968]
    );
    assert_eq!(
        rere("rere/list-5pct-async").writes()[..5],
        [2, 981, 281, 720, 994]
    );
    let rows = [
        "rere/list-5pct",
        "rere/list-5pct-async",
        "rere/list-25pct",
        "rere/list-25pct-async",
    ];
    let distinct = rows.map(|id| BTreeSet::from_iter(rere(id).writes()).len());
    assert_eq!(distinct, [48, 48, 223, 222]);
}

#[test]
fn rere_rows_have_upstreams_queries_and_results() {
    assert_eq!(rere("rere/dbmon").query(), "");
    assert_eq!(
        rere("rere/one-100k").query(),
        "&updates=100000&percentRandomAwait=0"
    );
    assert_eq!(
        rere("rere/list-25pct-async").query(),
        "&items=1000&updates=250&random=true&percentRandomAwait=100"
    );
    assert_eq!(
        rere("rere/fanout-100").query(),
        "&consumers=1000&updates=10000&burstSize=100"
    );
    assert_eq!(rere("rere/one-1k").expected_text().unwrap(), "[999]");
    assert_eq!(rere("rere/render-effect").writes().len(), 100_001);
    assert!(
        rere("rere/list-5pct")
            .expected_text()
            .unwrap()
            .starts_with("[undefined][undefined][2]")
    );
}

#[test]
fn table_rows_have_upstreams_throttles_and_warm_ups() {
    let rows: Vec<TableRow> = ids(&["table/*"]).iter().map(|id| table(id)).collect();
    assert!(
        rows.iter()
            .map(|row| row.throttle)
            .eq([1, 1, 4, 4, 4, 2, 1, 1, 4])
    );
    assert!(
        rows.iter()
            .map(|row| row.warm_up.len())
            .eq([10, 5, 4, 2, 7, 7, 10, 11, 11])
    );
    assert!(
        rows.iter()
            .zip(1..)
            .all(|(row, nth)| row.upstream_id.starts_with(&format!("0{nth}_")))
    );
    assert_eq!(table("table/remove").timed.click, Click::Remove(4));
    assert_eq!(
        Click::Remove(4).selector(),
        "tbody>tr:nth-of-type(4)>td:nth-of-type(3)>a>span:nth-of-type(1)"
    );
}

#[test]
fn cargo_bench_filters_by_part_glob_or_size() {
    let ids = |filter: &str| -> Vec<String> {
        cases::select(&[filter])
            .unwrap()
            .into_iter()
            .map(|case| case.id)
            .collect()
    };
    assert_eq!(ids("compile"), ["compile/counter", "compile/table"]);
    assert_eq!(
        ids("update/one-*"),
        ["update/one-of-1k", "update/one-of-100k"]
    );
    assert_eq!(ids("memory/run"), ["memory/run"]);
    assert_eq!(ids("shape/shuffle@9"), ["shape/shuffle@9"]);
    assert!(cases::select(&["nothing-like-it"]).is_err());
    for case in cases::all() {
        assert_eq!(cases::find(&case.filter, &case.id).unwrap().id, case.id);
    }
}
