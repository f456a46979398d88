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
fn a_patient_counts_once_and_by_a_tumour_of_any_kind() {
    let sheet = "patient,OS.time,OS\nTCGA-ZZ-0001,100,1\n";
    for tumour in ["01A", "03A", "06A"] {
        let loaded = with_sheet(&format!("TCGA-ZZ-0001-11A,TCGA-ZZ-0001-{tumour}"), sheet, &[]);
        assert_endpoint(&loaded, &[100.0, 100.0], &[NAN, 1.0]);
        assert_eq!(
            loaded.notes(&["Left out of survival", "11A"]).labels("tcga_tissue"),
            "normal,tumour"
        );
    }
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
