//! Reports, tables, workbooks and images for print.

mod support;

mod exports {
    mod cohort;
    mod command;
    mod report;
    mod tables;
    mod workbook;
}
