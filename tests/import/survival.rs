//! Survival times and statuses in their usual codings.

use super::files::*;
use crate::support::assert_close;

const NAN: f64 = f64::NAN;

#[track_caller]
fn assert_endpoint(loaded: &Loaded, times: &[f64], events: &[f64]) {
    let endpoint = &loaded.data().sheet.endpoints[0];
    assert_close(loaded.column(&endpoint.time).as_numbers().unwrap(), times, 0.0);
    assert_close(&loaded.column(&endpoint.event).as_events().unwrap(), events, 0.0);
}

#[test]
fn status_words_are_mapped_and_shown() {
    for (outcome, event, censored) in [
        ("OS", "1:DECEASED", "0:LIVING"),
        ("OS", "Dead", "alive"),
        ("OS", "TRUE", "FALSE"),
        ("DFS", "Recurred", "DiseaseFree"),
        ("DSS", "DEAD WITH TUMOR", "ALIVE OR DEAD TUMOR FREE"),
    ] {
        let sheet = format!("id,{outcome}_MONTHS,{outcome}_STATUS\nA,5,{event}\nB,9,{censored}\n");
        let loaded = with_sheet("A,B", &sheet, &[]);
        assert_endpoint(&loaded, &[5.0, 9.0], &[1.0, 0.0]);
        loaded.notes(&[&format!("{event} = event (1)"), &format!("{censored} = censored (1)")]);
    }
}

#[test]
fn a_coding_that_could_be_inverted_is_asked_about() {
    for (name, [no, yes]) in [("status", ["1", "2"]), ("censored", ["1", "0"])] {
        let sheet = format!("id,time,{name}\nA,1,{no}\nB,2,{yes}\nC,3,{yes}\nD,4,{no}\n");
        let key = format!("event:{name}");
        assert_refused(with_sheet("A,B,C,D", &sheet, &[]).column(name).as_events(), &[&key]);
        let answered = with_sheet("A,B,C,D", &sheet, &[(&key, yes)]);
        assert_endpoint(&answered, &[1.0, 2.0, 3.0, 4.0], &[0.0, 1.0, 1.0, 0.0]);
    }
}

#[test]
fn the_day_of_death_comes_before_the_last_contact() {
    let sheet = "id,days_to_death,days_to_last_followup\nA,400,250\nB,[Not Applicable],600\n";
    assert_endpoint(&with_sheet("A,B", sheet, &[]), &[400.0, 600.0], &[1.0, 0.0]);
}

#[test]
fn blank_and_negative_times_are_listed() {
    let loaded = with_sheet("A,B,C,D", "id,time,status\nA,5,1\nB,,1\nC,-2,0\nD,7,0\n", &[]);
    assert_endpoint(&loaded, &[5.0, NAN, -2.0, 7.0], &[1.0, 1.0, 0.0, 0.0]);
    loaded.notes(&["no usable time", "1 sample. B"]).notes(&["negative time", "1 sample. C"]);
}

#[test]
fn times_come_from_dates_once_their_order_is_clear() {
    let sheet = |end: &str| {
        format!(
            "id,Diagnosis date,Last contact date,Status\nA,01/02/2020,01/03/2020,Dead\n\
             B,01/02/2020,{end},Alive\n"
        )
    };
    assert_endpoint(&with_sheet("A,B", &sheet("21/02/2020"), &[]), &[29.0, 20.0], &[1.0, 0.0]);
    let open = with_sheet("A,B", &sheet("02/02/2020"), &[]);
    assert_refused(open.column("survival_time").as_numbers(), &["01/02/2020", "day or the month"]);
    let answered =
        with_sheet("A,B", &sheet("02/02/2020"), &[("dates:Diagnosis date", "month-first")]);
    assert_endpoint(&answered, &[1.0, 31.0], &[1.0, 0.0]);
}

#[test]
fn a_key_in_the_name_of_the_status_is_followed() {
    for (name, events) in [
        ("Death (1=yes)", [1.0, 0.0]),
        ("status (0=alive; 1=dead)", [1.0, 0.0]),
        ("status (alive = 1 / dead = 0)", [0.0, 1.0]),
        ("status (0=dead)", [0.0, 1.0]),
        ("status 1=censored", [0.0, 1.0]),
    ] {
        let sheet = format!("id,Survival (months),{name}\nA,5,1\nB,9,0\n");
        assert_endpoint(&with_sheet("A,B", &sheet, &[]), &[5.0, 9.0], &events);
    }
}

#[test]
fn a_death_without_a_usable_date_is_not_censored() {
    let sheet = "id,Diagnosis date,Date of death,Last contact\nA,2020-01-01,2020-01-11,2020-01-05\n\
        B,2020-01-01,03/2020,2020-01-05\nC,2020-01-01,unknown,2020-01-05\n\
        D,2020-01-01,,2020-01-05\nE,2020-01-01,-,2020-01-05\nF,2020-01-01,2020-01-21,2020-01-05\n";
    let loaded = with_sheet("A,B,C,D,E,F", sheet, &[]);
    assert_endpoint(&loaded, &[10., NAN, NAN, 4., 4., 20.], &[1., NAN, NAN, 0., 0., 1.]);
    loaded.notes(&["does not say when", "B (03/2020); C (unknown)"]);

    let sheet = "id,days_to_death,days_to_last_followup\nA,400,250\nB,unknown,600\nC,,70\n";
    assert_endpoint(&with_sheet("A,B,C", sheet, &[]), &[400., NAN, 70.], &[1., NAN, 0.]);
}

#[test]
fn a_relapse_is_not_taken_for_a_death() {
    let sheet = "id,OS months,Status\nA,5,Dead\nB,6,Relapsed\nC,9,Alive\n";
    let open = with_sheet("A,B,C", sheet, &[]);
    assert_refused(open.column("Status").as_events(), &["Relapsed", "event:Status"]);
    for (choice, relapsed) in [("Dead", 0.0), ("by-meaning", NAN)] {
        let answered = with_sheet("A,B,C", sheet, &[("event:Status", choice)]);
        assert_endpoint(&answered, &[5.0, 6.0, 9.0], &[1.0, relapsed, 0.0]);
    }
    let sheet = sheet.replace("OS months,Status", "DFS months,DFS status");
    assert_endpoint(&with_sheet("A,B,C", &sheet, &[]), &[5.0, 6.0, 9.0], &[1.0, 1.0, 0.0]);
}

#[test]
fn a_status_that_speaks_of_death_comes_before_a_bare_one() {
    for name in ["Vital status", "Outcome"] {
        let sheet = format!("id,OS months,Status,{name}\nA,5,0,Dead\nB,9,1,Alive\n");
        assert_endpoint(&with_sheet("A,B", &sheet, &[]), &[5.0, 9.0], &[1.0, 0.0]);
    }
}

#[test]
fn the_last_of_something_else_is_no_last_contact() {
    for (name, is_contact) in [
        ("Date of last relapse", false),
        ("End of radiotherapy", false),
        ("Date last known alive", true),
        ("Last seen in clinic", true),
    ] {
        let sheet = format!(
            "id,Diagnosis date,{name},Date of death\nA,2020-01-01,2020-01-05,2020-01-11\n\
             B,2020-01-01,2020-01-05,\n"
        );
        let loaded = with_sheet("A,B", &sheet, &[]);
        assert_eq!(loaded.data().sheet.endpoints.len(), usize::from(is_contact), "{name}");
    }
}

#[test]
fn dates_may_be_written_as_sas_does() {
    let sheet = "id,Diagnosis date,Last contact,Status\nA,05JAN2018,7feb18,Dead\n\
        B,2018-01-05,15JAN2018:10:30:00,Alive\n";
    assert_endpoint(&with_sheet("A,B", sheet, &[]), &[33.0, 10.0], &[1.0, 0.0]);
}

#[test]
fn an_unknown_stage_is_missing_unless_it_is_kept() {
    let sheet = "id,Stage,ER\nA,I,+\nB,Unknown,-\nC,I,ND\nD,Stage X,+\nE,II,-\n";
    let loaded = with_sheet("A,B,C,D,E", sheet, &[]);
    assert_eq!(loaded.notes(&["\"Unknown\"", "missing: 2 samples"]).labels("Stage"), "I,,I,,II");
    assert_eq!(loaded.labels("ER"), "+,-,ND,+,-");
    let kept = with_sheet("A,B,C,D,E", sheet, &[("unknown:Stage", "keep")]);
    assert_eq!(kept.labels("Stage"), "I,Unknown,I,Stage X,II");
}
